"""The results in sentences, tables and figures, on one HTML page."""
