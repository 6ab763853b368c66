"""A typed table and labels to scores."""
