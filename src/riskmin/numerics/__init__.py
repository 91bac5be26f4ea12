"""Linear algebra that knows no model.

Start at ``design``, which prepares X for every solver. ``spectrum``, ``row_space`` and
``orthonormal`` put a design into other coordinates, and the rest are their tools.
"""
