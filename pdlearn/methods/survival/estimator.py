"""A forest for the probability of survival to a chosen time."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score

from ...base.arrays import Floats
from ...base.design import Design
from ...base.table import Data, encode
from ...base.wording import check_choice, warn
from ...forest.estimators import BaseForest, MaxFeatures
from ...seeds import RandomState
from .dropout import fit_dropout
from .follow_up import check_events, check_reach, check_time, fates, read_follow_up
from .horizon import Horizon

_FEW_AT_RISK = 10


class SurvivalForest(RegressorMixin, BaseForest):
    """An exact random forest for the probability of being free of an event at one time.

    ``y`` has two columns: each row's time, and its event (1 if that happened then, 0 if the row
    was censored). The trees are grown on pseudo-values, which stand in for each row's 1 or 0.
    Every method takes this forest, with the same two-column ``y``. The other parameters are those
    of `ForestRegressor`.

    Parameters
    ----------
    time : float
        In the units of ``y``. It must lie after the first event, and within follow-up.
    time_unit : str, optional
        Such as "days", for titles and notes.
    censoring : "auto" or "independent"
        By default the fit looks for dropout that depends on the features, and corrects for what
        it finds. If it finds none, or with "independent", it uses the `pseudo_values` of the
        Kaplan–Meier estimate.
    node_size : int
        Larger by default than for a numeric outcome, as pseudo-values are noisy.

    Attributes
    ----------
    pseudo_values_ : ndarray
        What the trees were grown on.
    dropout_features_ : tuple
        The features that dropout was found to depend on.
    n_events_, n_censored_, n_survivors_ : int
        The rows that had the event by ``time``, were censored before it, and came through.
    oob_prediction_, oob_error_ : ndarray, float
        Out-of-bag predictions, and their mean squared error against the pseudo-values. That
        exceeds the Brier score by an amount that is the same for any model.
    """

    derived_outcome_: Horizon

    def __init__(
        self,
        n_estimators: int = 300,
        *,
        time: float,
        time_unit: str | None = None,
        censoring: Literal["auto", "independent"] = "auto",
        max_features: MaxFeatures = None,
        node_size: int = 15,
        max_depth: int | None = None,
        bootstrap: bool = True,
        n_jobs: int | None = -1,
        random_state: RandomState = None,
    ) -> None:
        super().__init__(
            n_estimators,
            max_features=max_features,
            node_size=node_size,
            max_depth=max_depth,
            bootstrap=bootstrap,
            n_jobs=n_jobs,
            random_state=random_state,
        )
        self.time = time
        self.time_unit = time_unit
        self.censoring = censoring

    def predict(self, X: Data) -> Floats:
        """The mean of the trees' predictions, which is what curves and effects average.

        Like the pseudo-values, it can stray outside 0 to 1. Cutting it off would bias averages;
        for one row's probability, use `predict_survival`.
        """
        return self._mean(X)

    def predict_survival(self, X: Data) -> Floats:
        """Each row's probability of being free of the event at ``time``, within 0 to 1."""
        return np.clip(self._mean(X), 0, 1)

    def score(self, X: Data, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R² against the pseudo-values of these rows."""
        predicted = self.predict(X)
        horizon = self.derived_outcome_
        target = horizon.target(horizon.read(y, X, len(predicted)))
        return r2_score(target, predicted, sample_weight=sample_weight)

    def _target(
        self, y: ArrayLike, X: Data, n_rows: int, design: Design
    ) -> tuple[Floats, dict[str, Any]]:
        follow_up = read_follow_up(y, X, n_rows)
        horizon = self._horizon(follow_up, X, design)
        target = horizon.target(horizon.read(y, X, n_rows))
        n_events, n_censored, n_survivors = fates(follow_up, horizon.time)
        if n_censored and n_survivors < _FEW_AT_RISK:
            warn(
                f"Only {n_survivors} of {n_rows:,} rows are still followed at time={self.time:g}, "
                "so the estimates rest on very few. Choose an earlier time."
            )
        return target, {
            "derived_outcome_": horizon,
            "outcome_name_": horizon.name,
            "pseudo_values_": target,
            "dropout_features_": () if horizon.dropout is None else horizon.dropout.drivers,
            "n_events_": n_events,
            "n_censored_": n_censored,
            "n_survivors_": n_survivors,
        }

    def _horizon(self, follow_up: Floats, X: Data, design: Design) -> Horizon:
        """Model dropout only where the plain pseudo-values would be wrong."""
        time = check_time(self.time)
        check_choice("censoring", self.censoring, ("auto", "independent"))
        weights = design.row_weights(len(follow_up))
        check_reach(follow_up[weights > 0], time)
        check_events(follow_up[weights > 0], time)

        search = self.censoring == "auto"
        weighted = design.weights is not None
        _, n_censored, _ = fates(follow_up, time)
        if n_censored and (search or weighted):
            dropout = fit_dropout(follow_up, encode(X), weights, time, search=search)
            if dropout.drivers or weighted:
                return Horizon(time, self.time_unit, dropout, search)
        return Horizon(time, self.time_unit, None, search)
