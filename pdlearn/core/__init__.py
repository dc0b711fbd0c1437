"""The methods of the two sources: the curve, the effect size, its bootstrap, and importance."""

import lazy_loader

# `pdl.intervals` is looked up here, on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submodules=["intervals"])
