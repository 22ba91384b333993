"""A simulated experiment with known true effects, shared by the offer tests."""

import liftlab as ll

ARM_OPTIONS = {"offer": "offer", "control": "no offer"}
COSTS = {"catalogue": 2, "voucher": 1.5}
POPULATION = ll.datasets.offer_test(truth=True)
TRAIN = POPULATION.head(20_000)
HOLDOUT = POPULATION.tail(40_000)
# The column of POPULATION with each customer's true expected earnings in each arm.
TRUE_EARNINGS_COLUMNS = {
    "no offer": "if_left_alone",
    "catalogue": "if_catalogue",
    "voucher": "if_voucher",
}


def fit_offer_model(customers, predictors=("orders", "visits"), **options):
    return ll.OfferModel.from_frame(customers, "earned", predictors, **ARM_OPTIONS, **options)
