import pytest

from tests.calc.models.offers.support import TRAIN, fit_offer_model


@pytest.fixture(scope="session")
def model():
    return fit_offer_model(TRAIN)
