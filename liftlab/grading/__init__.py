"""Grading of a class, from submitted notebooks to a gradebook. Start at `pipeline`."""
