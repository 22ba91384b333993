import pytest

import liftlab as ll
from liftlab.course import case_studies


@pytest.fixture(scope="session")
def recency_curve():
    """Mason's recency deciles for BookBinders: 4,522 buyers among 50,000 customers."""
    return case_studies.load_recency_decile_curve()


@pytest.fixture(scope="session")
def bookbinders_campaign(recency_curve):
    return ll.Campaign(recency_curve, cost=0.5, margin=6)


@pytest.fixture(scope="session")
def targeting_campaign():
    """10,000 buyers among 200,000 customers, at $1 a contact and $20 a sale."""
    return case_studies.load_targeting_campaign()


@pytest.fixture(scope="session")
def uplift_curve():
    """Two groups of eight, with half of each treated.

    In the first, 3 treated and 1 control customer buy: 2 incremental buyers. In the second, 1
    treated and 2 control customers buy: -1.
    """
    return ll.UpliftCurve.from_scores(
        bought=[1, 1, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0],
        score=[2] * 8 + [1] * 8,
        treated=([1] * 4 + [0] * 4) * 2,
    )
