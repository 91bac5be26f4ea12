"""Testing for a relation, and fitting and comparing models."""
