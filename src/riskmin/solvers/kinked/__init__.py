"""Losses made of straight pieces: linear programming."""
