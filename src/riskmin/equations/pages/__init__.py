"""Whole pages: finding their displays, reporting on them, and corrupting them."""
