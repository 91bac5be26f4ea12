"""What the symbols of a page stand for, and the values that they may take."""
