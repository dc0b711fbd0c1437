"""The bundled data sets. Each loader returns fresh copies of ``X`` and ``y``.

The MIT licence does not cover them: ``docs/data_licences.md`` gives the terms of each.
"""

from importlib.resources import files

import pandas as pd

from ..base.wording import check_choice

__all__ = [
    "load_abalone",
    "load_birthwt",
    "load_electricity",
    "load_gbsg2",
    "load_job_training",
    "load_mtcars",
    "load_nhefs",
    "load_schools",
]


def _read(name: str, index: str | None = None) -> pd.DataFrame:
    with (files(__name__) / f"{name}.csv").open("rb") as file:
        return pd.read_csv(file, index_col=index)


def load_abalone() -> tuple[pd.DataFrame, pd.Series]:
    """Sex and seven measurements of 4,177 abalone, and the number of ``rings`` in each shell.

    Rings plus 1.5 is the age in years. As distributed, lengths are millimetres divided by 200
    and weights are grams divided by 200. ``sex`` is F, M or I (infant).

    Source: Nash, Sellers, Talbot, Cawthorn and Ford (1994), UCI Machine Learning Repository,
    CC BY 4.0; the copy in scikit-lego 0.9.10.
    """
    table = _read("abalone")
    return table.drop(columns="rings"), table["rings"]


def load_mtcars() -> tuple[pd.DataFrame, pd.Series]:
    """Design and speed of 32 cars, indexed by model, and their miles per US gallon, ``mpg``.

    Source: Motor Trend (1974), via Henderson and Velleman (1981); the copy in R's datasets.
    """
    table = _read("mtcars", index="model")
    return table.drop(columns="mpg"), table["mpg"]


def load_birthwt(*, target: str = "low") -> tuple[pd.DataFrame, pd.Series]:
    """Eight risk factors in 189 pregnancies, and the birth weight.

    ``target`` is ``"low"`` (1 if under 2,500 g) or ``"bwt"`` (grams). One is derived from the
    other, so neither is ever among the features.

    Source: Baystate Medical Center (1986), via Hosmer and Lemeshow (1989); the copy in R's MASS.
    """
    outcomes = ["low", "bwt"]
    check_choice("target", target, outcomes)
    table = _read("birthwt")
    return table.drop(columns=outcomes), table[target]


def load_gbsg2() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Eight features of 686 women with breast cancer, and their recurrence-free survival.

    ``y`` has the columns ``time`` (days) and ``event`` (1 for recurrence or death, 0 if censored).

    Source: German Breast Cancer Study Group, Schumacher et al. (1994); the copy in
    scikit-survival 0.28.
    """
    table = _read("gbsg2")
    outcome = ["time", "event"]
    return table.drop(columns=outcome), table[outcome]


def load_schools() -> tuple[pd.DataFrame, pd.Series]:
    """7,185 pupils in 160 American high schools, and their scores in a ``maths`` test.

    ``school`` is a label, to be passed as ``groups``. ``ses`` is the family's socio-economic
    status, with a mean of 0; ``minority`` and ``female`` are 0 or 1.

    Source: High School and Beyond, a public survey by the US National Center for Education
    Statistics; the copy in R's nlme (MathAchieve).
    """
    table = _read("schools")
    return table.drop(columns="maths"), table["maths"]


def load_job_training(*, controls: str = "survey") -> tuple[pd.DataFrame, pd.Series]:
    """185 men in a job-training programme and men who were not, and their earnings in 1978.

    ``controls`` is ``"survey"``, for 15,992 men from the Current Population Survey, or
    ``"experiment"``, for the 260 applicants who were turned away at random. ``trained`` is 0 or 1.
    ``age`` and ``schooling`` are in years, and earnings are rounded to whole dollars.

    Source: the National Supported Work Demonstration; LaLonde (1986), and Dehejia and Wahba (1999,
    2002), who share it for non-commercial use only (CC BY-NC); the copy in causaldata 0.1.5.
    """
    check_choice("controls", controls, ["survey", "experiment"])
    table = _read("job_training")
    from_survey = table.pop("survey") == 1
    is_control = from_survey if controls == "survey" else ~from_survey
    table = table[is_control | (table["trained"] == 1)].reset_index(drop=True)
    return table.drop(columns="earnings_78"), table["earnings_78"]


def load_electricity() -> tuple[pd.DataFrame, pd.Series]:
    """The 365 days of 2014 in Victoria, Australia, and each day's ``demand`` for electricity.

    ``day`` counts from 1 January, ``workday`` is 0 or 1, and ``temperature`` is Melbourne's
    highest, in °C. Demand is in gigawatt-hours.

    Source: the Australian Energy Market Operator (AEMO) and the Australian Bureau of Meteorology;
    the copy in R's fpp2 (elecdaily).
    """
    table = _read("electricity")
    return table.drop(columns="demand"), table["demand"]


def load_nhefs() -> tuple[pd.DataFrame, pd.Series]:
    """1,566 Americans who smoked in 1971, and their ``gain`` in weight by 1982, in kilograms.

    ``quit`` is 1 for those who gave up in between. The rest describes them in 1971: ``cigarettes``
    a day, ``weight`` in kilograms, ``education`` from 1 to 5, and ``exercise`` (for recreation)
    and daily ``activity`` from 0 (least) to 2.

    Source: the NHANES I Epidemiologic Follow-up Study, a public survey by the US National Center
    for Health Statistics; the complete cases in causaldata 0.1.5.
    """
    table = _read("nhefs")
    return table.drop(columns="gain"), table["gain"]
