"""The critical value and the significance check that all confidence intervals share."""

from statistics import NormalDist

from liftlab.validation import arguments


def compute_z_value(level: float) -> float:
    """Return the two-sided normal critical value for a confidence `level`: 1.96 for 0.95."""
    level = arguments.check_open_fraction(level, "level")
    return NormalDist().inv_cdf((1 + level) / 2)


class DifferenceMixin:
    """Mixin for an estimated difference whose confidence interval runs from `low` to `high`."""

    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        """True if the interval excludes 0, so sampling error is unlikely to be the only cause."""
        return self.low > 0 or self.high < 0
