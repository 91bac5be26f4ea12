"""Losses made of two straight lines: absolute, pinball and hinge.

``kinks`` puts all three in one form. With no penalty or L1 that is a linear program,
whose minimum is a ``vertex``, and with L2 a ``quadratic`` one. An ``interior_point``
method comes close, an exact method finishes, and ``solvers`` applies them to data.
"""
