"""Gain and uplift curves, and their bins, cut-offs and confusion matrices."""
