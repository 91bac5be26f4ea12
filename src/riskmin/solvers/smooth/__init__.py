"""Any smooth convex loss: Newton's method."""
