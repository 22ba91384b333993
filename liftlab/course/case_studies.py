"""Gain curves and campaigns of the BookBinders and targeting case studies."""

from liftlab import datasets
from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.curves.gain import GainCurve


def load_bookbinders_curve(model: str) -> GainCurve:
    """Load the BookBinders gain curve of `model`: "recency", "frequency" or "monetary"."""
    counts = datasets.bookbinders_tally(model)
    return GainCurve.from_counts(counts["customers"], counts["buyers"])


def load_recency_decile_curve() -> GainCurve:
    """Load the BookBinders gain curve with one point for each recency decile."""
    deciles = datasets.recency_deciles()
    return GainCurve.from_counts(deciles["customers"], deciles["buyers"])


def load_targeting_campaign() -> Campaign:
    """Load the targeting case's test mailing, scaled to its database."""
    groups = datasets.targeting_groups()
    curve = GainCurve.from_counts(groups["customers"], groups["buyers"])
    return Campaign(curve, customers=200_000, cost=1, margin=20)
