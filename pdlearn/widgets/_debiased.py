"""For explorers that show a debiased effect."""

from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from ..methods.debiased.effects import debiased_effects


def debiased_row(
    forest: Any, X: pd.DataFrame, y: ArrayLike, feature: str, *, seed: int = 0, **more: Any
) -> pd.Series:
    """A feature's row in the table of `debiased_effects`: seeded, silent and on one thread."""
    effects = debiased_effects(
        forest, X, y, feature, random_state=seed, n_jobs=1, progress=False, **more
    )
    return effects.to_frame().iloc[0]
