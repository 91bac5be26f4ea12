"""The squared loss, alone or with an ℓ2 penalty: linear systems."""
