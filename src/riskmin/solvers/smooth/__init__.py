"""Any smooth convex loss: Newton's method.

Read ``risk`` and ``objective`` for what is minimised, and then ``newton`` for how. Its
steps come from ``curvature``, or under an ℓ1 penalty from ``proximal``. The solvers
that the table names are in ``dense`` and ``sparse``.
"""
