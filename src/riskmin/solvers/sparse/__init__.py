"""The squared loss with an ℓ1 penalty, alone or beside ℓ2: active sets.

``unit_problem`` says when a fit is optimal, and every fit is tested on that. Those of
the lasso come from ``homotopy`` or ``search``, and the others from ``elastic_net``.
``screening`` keeps to the likeliest columns, and ``lasso`` chooses among the methods.
"""
