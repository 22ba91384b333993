"""Models fitted on past customers, and the preparation of their training data."""
