"""The cut-offs that several methods share. Each method names its own beside it.

None has units: each is a ratio of two sizes measured in the same ones.
"""

# Forming XᵀX squares the condition number. That matrix is used only if, with the
# columns at unit length, its eigenvalues exceed this: a cost of 5 digits out of 16.
WELL_CONDITIONED = 1e-5

# Above this, those eigenvalues still show that no column depends on the others.
INDEPENDENT = 1e-10

# A difference is trusted while it keeps this share of its terms: all but two digits.
CANCELLATION = 1e-2

# The rounding error of a long sum stays below this share of its terms' size. It is
# about 500 times that of one operation.
ROUNDING = 1e-13

# A penalty this many times the loss holds a coefficient at zero, and one as many times
# less changes nothing. Capping it there keeps its products clear of overflow.
OVERWHELMING = 1e300
