"""The numbers that others found.

``table2_in_r.csv`` is the first three columns of Table 2 computed again, with R's randomForest
4.7-1.2 and 100 trees. The other files hold the figures printed in:

Cafri, G. and Bailey, B. A. (2016). Understanding variable effects from black box prediction:
quantifying effects in tree ensembles using partial dependence. Journal of Data Science, 14.
"""

from pathlib import Path

import pandas as pd

from ....base.wording import check_choice

FILES = {file.stem: file for file in sorted(Path(__file__).parent.glob("*.csv"))}


def load_published(name: str) -> pd.DataFrame:
    """The figures of Cafri and Bailey (2016), or R's rerun of them.

    Parameters
    ----------
    name : str
        ``"table1"`` to ``"table4"``, ``"table_a1"`` or ``"table2_in_r"``, with one row per value;
        or ``"abalone"``, with one row per term and columns as in a bootstrap's ``to_frame()``.
    """
    check_choice("name", name, list(FILES))
    return pd.read_csv(FILES[name], index_col="term" if name == "abalone" else None)
