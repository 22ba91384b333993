"""Formula graph nodes that lessons and assignments share."""
