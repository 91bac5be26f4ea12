"""Readable, accurate linear models, for the course Risk Minimization.

Examples
--------
>>> import riskmin as rm
>>> X, y = rm.datasets.engel()
>>> rm.least_absolute(X, y).coef.round(5)
array([0.56018])
"""

import lazy_loader

# Each name of __init__.pyi is imported on first use, and costs nothing until then.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
