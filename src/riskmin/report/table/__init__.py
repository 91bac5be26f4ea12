"""From the cells of a table to the numbers that can be fitted."""
