"""Experiments with several offers and one control group: effects, a model, and its valuation."""
