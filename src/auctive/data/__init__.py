"""Files to a typed table, and a table to features."""
