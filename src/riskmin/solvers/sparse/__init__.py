"""The squared loss with an ℓ1 penalty: active sets."""
