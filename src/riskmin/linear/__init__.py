"""The fitters: one model per file, over one input check and one result type."""

import lazy_loader

# The modules whose names the manual shows.
__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, ["huber", "logistic", "result"]
)
