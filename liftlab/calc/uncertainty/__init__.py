"""Sampling uncertainty: confidence intervals, prediction intervals and optimism."""
