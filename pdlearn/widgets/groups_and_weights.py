"""Explorers for the lesson on groups, sampling weights and the population of an effect."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import expit

from ..base.arrays import Floats
from ..base.wording import counted
from ..core.importance.per_tree import oob_importance
from ..datasets import load_schools
from ..plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED, SILVER
from ..seeds import task_rng
from ._data import grow
from ._debiased import debiased_row
from ._sample import OneSample
from .base import Choice, Explorer, Partial, Slider, Steps

_ENDS = ["estimate", "lower", "upper"]
_FEW_TREES = 20  # a debiased interval does not depend on the size of the forest


def _effect(X: pd.DataFrame, y: Any, population: str = "all", **design: Any) -> pd.Series:
    """The debiased effect of ``treated``. ``design`` is the weights or the groups."""
    return debiased_row(grow(X, y, _FEW_TREES, **design), X, y, "treated", population=population)


def _interval(effect: pd.Series) -> str:
    return "{:z.2f} ({:z.2f} to {:z.2f})".format(*effect[_ENDS])


class Placebo(Explorer):
    """A treatment that does nothing, given to real pupils, with both kinds of interval."""

    title = "A placebo, given at random"
    panels = 2
    size = (8.4, 4.0)
    TRIALS = 40
    SCHOOLS = 30
    WAYS = ("Pupils as independent", "Schools as groups")

    by_school = Choice("The coin is tossed for", {"Each school": True, "Each pupil": False})
    pupils = Steps("Most pupils per school", [2, 5, 15, 40], value=40)

    def __init__(self, **settings: Any) -> None:
        X, y = load_schools()
        self.table = X.assign(maths=y)
        super().__init__(**settings)

    def trial(self, number: int) -> list[Floats]:
        """The estimate and its two ends, by each of the `WAYS`."""
        rng = task_rng(0, "placebo", number)
        chosen = rng.choice(self.table["school"].unique(), self.SCHOOLS, replace=False)
        rows = self.table[self.table["school"].isin(chosen)].sample(frac=1, random_state=rng)
        rows = rows.groupby("school").head(self.pupils)
        unit = pd.factorize(rows["school"])[0] if self.by_school else np.arange(len(rows))
        treated = rng.permutation(unit.max() + 1)[unit] % 2
        X = rows[["ses", "female"]].assign(treated=treated)
        y = rows["maths"]
        effects = [_effect(X, y), _effect(X, y, groups=rows["school"])]
        return [effect[_ENDS].to_numpy(float) for effect in effects]

    def compute(self) -> Iterator[Partial]:
        trials = []
        for done in range(1, self.TRIALS + 1):
            trials.append(self.trial(done))
            yield Partial(np.array(trials), done, self.TRIALS)

    def draw(self, trials: Floats, *panels: Axes) -> None:
        number = np.arange(1, len(trials) + 1)
        reach = max(5, 1.05 * np.abs(trials).max())
        for way, (ax, name) in enumerate(zip(panels, self.WAYS, strict=True)):
            estimate, lower, upper = trials[:, way].T
            alarm = (lower > 0) | (upper < 0)
            for rows, colour, label in [(~alarm, BLUE, "Holds 0"), (alarm, RED, "False alarm")]:
                ax.hlines(number[rows], lower[rows], upper[rows], colour, lw=2.5, label=label)
            ax.plot(estimate, number, "o", color=INK, markersize=3)
            ax.vlines(0, 0, self.TRIALS + 1, color=GREEN, linestyle="--")
            ax.set(title=name, xlabel="Effect on the maths score", ylabel="Trial")
            ax.set(xlim=(-reach, reach), ylim=(self.TRIALS + 1, -5), yticks=[1, 10, 20, 30, 40])
            ax.legend(loc="upper center", ncols=2, frameon=False, borderaxespad=0)

    def describe(self, trials: Floats) -> str:
        sentences = []
        for way, name in enumerate(self.WAYS):
            _, lower, upper = trials[:, way].T
            alarms = counted(int(np.sum((lower > 0) | (upper < 0))), "false alarm")
            width = np.mean(upper - lower)
            sentences.append(
                f"{name}: {alarms} in {len(trials)}, with a mean width of {width:.1f}."
            )
        return " ".join(sentences)


class _Leaked(NamedTuple):
    r_squared: pd.Series
    importance: pd.DataFrame


class Leak(Explorer):
    """Repeated visits, where a forest can recognise a patient by features that mean nothing."""

    title = "Out of bag, but not a stranger"
    panels = 2
    PATIENTS = 300

    visits = Slider("Visits per patient", 1, 8, value=5)
    spread = Slider("Patients differ (mmHg)", 0, 15, step=3, value=12)

    def clinic(self, patients: int, visits: int, name: str) -> tuple[pd.DataFrame, Floats, Any]:
        """The features, the blood pressure and the patient of each visit."""
        rng = task_rng(0, name)
        patient = np.arange(patients).repeat(visits)
        shoe, house, own_level = rng.normal(size=(3, patients))[:, patient]
        salt, noise = rng.normal(size=(2, len(patient)))
        X = pd.DataFrame({"Salt": salt, "Shoe size": shoe, "House number": house})
        return X, 130 + 8 * salt + self.spread * own_level + 4 * noise, patient

    def compute(self) -> _Leaked:
        X, y, patient = self.clinic(self.PATIENTS, self.visits, "clinic")
        X_new, y_new, _ = self.clinic(3000, 1, "new patients")
        forests = {
            "Visits drawn": grow(X, y, 50),
            "Patients drawn": grow(X, y, 50, groups=patient),
        }
        r_squared = {name: 1 - forest.oob_error_ / y.var() for name, forest in forests.items()}
        r_squared["New patients"] = forests["Visits drawn"].score(X_new, y_new)
        importance = {
            name: oob_importance(forest, X, y, random_state=0).per_tree.mean()
            for name, forest in forests.items()
        }
        return _Leaked(pd.Series(r_squared), pd.DataFrame(importance))

    def draw(self, result: _Leaked, left: Axes, right: Axes) -> None:
        bars = left.bar(range(3), result.r_squared, 0.6, color=[RED, BLUE, GREEN])
        left.bar_label(bars, fmt="{:z.2f}", padding=2)
        left.axhline(0, color=GREY, linewidth=1)
        names = ["Out of bag,\nvisits drawn", "Out of bag,\npatients drawn", "On new\npatients"]
        left.set_xticks(range(3), names)
        left.set(title="How well does it predict?", ylabel="R²")
        left.set_ylim(min(-0.2, result.r_squared.min() - 0.15), 1)

        for shift, colour, name in zip((-0.18, 0.18), (RED, BLUE), result.importance, strict=True):
            right.bar(np.arange(3) + shift, result.importance[name], 0.34, color=colour, label=name)
        right.axhline(0, color=GREY, linewidth=1)
        right.set_xticks(range(3), result.importance.index)
        right.set(title="Importance", ylabel="Rise in mean squared error")
        right.set_ylim(top=1.25 * result.importance.max(axis=None))
        right.legend(loc="upper center", ncols=2, frameon=False, columnspacing=1, handlelength=1)

    def describe(self, result: _Leaked) -> str:
        visits, patients, new = result.r_squared
        return (
            f"Out-of-bag R² is {visits:z.2f} when trees draw visits, and {patients:z.2f} when they "
            f"draw patients. On new patients, the first forest scores {new:z.2f}."
        )


def _draw_intervals(ax: Axes, effects: pd.DataFrame, truths: Any, colours: list[str]) -> None:
    """A bar for each row of ``effects``, crossed by a dashed line at its truth."""
    rows = np.arange(len(effects))
    ax.hlines(rows, effects["lower"], effects["upper"], colours, linewidth=5)
    ax.plot(effects["estimate"], rows, "o", color=INK)
    ax.vlines(truths, rows - 0.35, rows + 0.35, GREEN, "--", linewidth=2, label="Truth")
    ax.set_yticks(rows, effects.index)
    ax.set(title="95% intervals", xlabel="Effect of the treatment", ylim=(len(rows) - 0.5, -0.9))
    ax.legend(loc="upper right", frameon=False, borderaxespad=0)


class _Survey(NamedTuple):
    weights: Floats
    effects: pd.DataFrame


class Oversampled(OneSample):
    """A survey with more old people than its town, of a treatment that helps the old most."""

    title = "A sample that is not a small copy of the town"
    panels = 2
    ROWS = 600
    OLD_IN_TOWN = 0.2
    EFFECT_ON_YOUNG = 1
    EFFECT_ON_OLD = 3
    TRUTH = OLD_IN_TOWN * EFFECT_ON_OLD + (1 - OLD_IN_TOWN) * EFFECT_ON_YOUNG

    percent_old = Slider("Old in the sample (%)", 10, 90, step=10, value=60)

    def compute(self) -> _Survey:
        rng = task_rng(self.seed, "survey")
        share = self.percent_old / 100
        old = np.arange(self.ROWS) < round(share * self.ROWS)
        treated = rng.integers(2, size=self.ROWS)
        fitness, noise = rng.normal(size=(2, self.ROWS))
        effect = np.where(old, self.EFFECT_ON_OLD, self.EFFECT_ON_YOUNG)
        X = pd.DataFrame({"treated": treated, "old": old.astype(int), "fitness": fitness})
        y = effect * treated - old + fitness + noise
        weights = np.where(old, self.OLD_IN_TOWN / share, (1 - self.OLD_IN_TOWN) / (1 - share))
        effects = {
            "Unweighted": _effect(X, y),
            "Weighted": _effect(X, y, sample_weight=weights),
        }
        return _Survey(weights, pd.DataFrame(effects).T)

    def draw(self, survey: _Survey, left: Axes, right: Axes) -> None:
        old = np.array([100 * self.OLD_IN_TOWN, self.percent_old])
        left.bar([0, 1], old, 0.6, color=ORANGE, label="Old")
        left.bar([0, 1], 100 - old, 0.6, bottom=old, color=SILVER, label="Young")
        middles = self.percent_old / 2, (100 + self.percent_old) / 2
        for height, weight in zip(middles, survey.weights[[0, -1]], strict=True):
            left.text(1, height, f"weight {weight:.2f}", ha="center", va="center", color=INK)
        left.set_xticks([0, 1], ["The town", "The sample"])
        left.set(title="Who is there", ylabel="Share (%)", ylim=(0, 116), yticks=range(0, 101, 20))
        left.legend(loc="upper center", ncols=2, frameon=False, borderaxespad=0)
        _draw_intervals(right, survey.effects, [self.TRUTH] * 2, [GREY, BLUE])
        right.set_xlim(0.3, 3.3)

    def describe(self, survey: _Survey) -> str:
        worth = survey.weights.sum() ** 2 / np.sum(survey.weights**2)
        return (
            f"The town's average effect is {self.TRUTH:.1f}. Unweighted: "
            f"{_interval(survey.effects.loc['Unweighted'])}. Weighted: "
            f"{_interval(survey.effects.loc['Weighted'])}. The {self.ROWS} weighted rows are "
            f"worth {worth:.0f}."
        )


class _Programme(NamedTuple):
    X: pd.DataFrame
    effects: pd.DataFrame


class WhoseEffect(OneSample):
    """A programme that helps the needy most, and is mostly given to them."""

    title = "Three averages of the same effects"
    panels = 2
    ROWS = 1000
    POPULATIONS = (("Everyone", "all"), ("The treated", "treated"), ("The overlap", "overlap"))

    selection = Slider("Need decides who joins", 0, 12, step=2, value=4)
    variation = Slider("Need raises the effect", 0, 4, value=3)

    def propensity(self, need: Floats) -> Floats:
        return expit(self.selection * (need - 0.7))

    def effect(self, need: Floats) -> Floats:
        return 2 + self.variation * (need - 0.5)

    def truths(self) -> list[float]:
        """The mean effect in each of the `POPULATIONS`."""
        need = np.linspace(0, 1, 1001)
        chance = self.propensity(need)
        weights = [np.ones_like(need), chance, chance * (1 - chance)]
        return [np.average(self.effect(need), weights=weight) for weight in weights]

    def compute(self) -> _Programme:
        rng = task_rng(self.seed, "programme")
        need = rng.random(self.ROWS)
        treated = (rng.random(self.ROWS) < self.propensity(need)).astype(int)
        X = pd.DataFrame({"treated": treated, "need": need})
        y = self.effect(need) * treated - 3 * need + rng.normal(size=self.ROWS)
        effects = {name: _effect(X, y, population=key) for name, key in self.POPULATIONS}
        return _Programme(X, pd.DataFrame(effects).T)

    def draw(self, programme: _Programme, left: Axes, right: Axes) -> None:
        X, effects = programme
        for value, colour, label in [(0, BLUE, "Untreated"), (1, ORANGE, "Treated")]:
            people, edges = np.histogram(X["need"][X["treated"] == value], 10, (0, 1))
            left.stairs(people, edges, fill=True, color=colour, alpha=0.25)
            left.stairs(people, edges, color=colour, lw=2, ls=("-", "--")[value], label=label)
        left.set(title="Who joins", xlabel="Need", ylabel="People", xlim=(0, 1), ylim=(0, 145))
        left.legend(loc="upper center", ncols=2, frameon=False, borderaxespad=0)
        colours = np.where(effects["trusted"], BLUE, RED).tolist()
        _draw_intervals(right, effects, self.truths(), colours)
        right.set_xlim(min(0.5, effects["lower"].min() - 0.1), max(4, effects["upper"].max() + 0.1))

    def describe(self, programme: _Programme) -> str:
        sentences = []
        for (name, effect), truth in zip(programme.effects.iterrows(), self.truths(), strict=True):
            caution = "" if effect["trusted"] else ", not to be trusted"
            sentences.append(f"{name}: {_interval(effect)}{caution}; the truth is {truth:.2f}.")
        return " ".join(sentences)
