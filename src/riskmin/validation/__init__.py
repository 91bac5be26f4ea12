"""Estimates of test error from held-out rows."""

import lazy_loader

# The modules whose names the manual shows.
__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, ["cross_validation", "curve", "folds"]
)
