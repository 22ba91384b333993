"""The balance check and `strata=`, in `UpliftCurve`, `OfferTest` and `OfferModel`."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import liftlab as ll
from liftlab.calc.rng import make_rng

OFFER_OPTIONS = {"offer": "mailed", "control": 0, "margin": 20}
IMBALANCE_MESSAGE = "not comparable"

# Mailing has no effect in either segment, but A buys more and was mailed more.
SEGMENTS = pd.DataFrame(
    [
        (segment, score, mailed, int(index < buyer_count))
        for segment, score, mailed, row_count, buyer_count in [
            ("A", 2, 1, 900, 180),
            ("A", 2, 0, 100, 20),
            ("B", 1, 1, 500, 10),
            ("B", 1, 0, 500, 10),
        ]
        for index in range(row_count)
    ],
    columns=["segment", "score", "mailed", "buyer"],
)


def build_curve(rows, **options):
    return ll.UpliftCurve.from_frame(rows, "buyer", "score", "mailed", **options)


def simulate_stratified_test(rng, row_count=2_000):
    """Return a test whose score is noise, and whose true uplift is 0.05 at every depth."""
    in_a = rng.rand(row_count) < 0.5
    mailed = rng.rand(row_count) < np.where(in_a, 0.9, 0.5)
    buyer = rng.rand(row_count) < np.where(in_a, 0.2 + 0.1 * mailed, 0.02)
    return pd.DataFrame(
        {
            "segment": np.where(in_a, "A", "B"),
            "score": rng.rand(row_count),
            "mailed": mailed.astype(int),
            "buyer": buyer.astype(int),
            "spent": buyer * rng.exponential(40, row_count),
        }
    )


def measure_coverage(test_count):
    """Return the share of 95% intervals that hold the truth: in buyers, in money, for offers."""
    rng = make_rng("stratified coverage")
    is_covered = []
    for _ in range(test_count):
        rows = simulate_stratified_test(rng)
        curve = build_curve(rows, strata="segment", value="spent")
        offer_test = ll.OfferTest.from_frame(rows, "buyer", **OFFER_OPTIONS, strata="segment")
        difference = offer_test.difference(1, 0)
        intervals = [
            (0.05, *ll.uplift_interval(curve, 0.5)),
            (0.05 * 40, *ll.uplift_interval(curve, 1, count="value")),
            (0.05 * 20, difference.low, difference.high),
        ]
        is_covered.append([low <= truth <= high for truth, low, high in intervals])
    return np.mean(is_covered, axis=0)


@pytest.mark.parametrize(
    "analyze",
    [
        build_curve,
        lambda rows: build_curve(rows.assign(score=0)),
        lambda rows: ll.UpliftCurve.from_scores(rows["buyer"], rows["score"], rows["mailed"]),
        lambda rows: ll.OfferTest.from_frame(rows, "buyer", **OFFER_OPTIONS),
        lambda rows: ll.OfferTest.from_frame(
            rows.drop(columns="segment"), "buyer", **OFFER_OPTIONS
        ),
        lambda rows: ll.OfferModel.from_frame(rows, "buyer", ["segment"], **OFFER_OPTIONS),
        lambda rows: ll.OfferModel.from_frame(rows, "buyer", ["score"], **OFFER_OPTIONS),
    ],
)
def test_unequal_treated_shares_are_rejected(analyze):
    with pytest.raises(ll.InputError, match=IMBALANCE_MESSAGE) as raised:
        analyze(SEGMENTS)
    assert "strata=" in raised.value.hint


def test_strata_remove_spurious_uplift():
    curve = build_curve(SEGMENTS, strata="segment")
    assert curve.uplift_at([0.25, 0.5, 0.75, 1]) == approx(0, abs=1e-12)
    assert curve.profit_at(1, customers=100_000, cost=0.5, margin=20) == approx(-50_000)
    assert curve.best_depth(cost=0.5, margin=20) == 0

    table = ll.OfferTest.from_frame(SEGMENTS, "buyer", **OFFER_OPTIONS, strata="segment").table()
    assert table["earned"].tolist() == approx([20 * 0.11] * 2)
    assert table["customers"].tolist() == [600, 1_400]
    assert table.loc[1, "effect"] == 0
    # The textbook variance of a stratified difference of proportions.
    variance = 0.5**2 * (0.2 * 0.8 * (1 / 899 + 1 / 99) + 0.02 * 0.98 * 2 / 499)
    assert table.loc[1, "standard_error"] == approx(20 * variance**0.5)


def test_stratum_labels_that_resemble_missing_values_are_kept():
    rows = SEGMENTS.replace({"segment": {"A": "NA", "B": "none"}})
    assert build_curve(rows, strata="segment").uplift_at(1) == approx(0, abs=1e-12)


def test_offer_model_with_strata_values_a_weighted_holdout():
    rng = make_rng("stratified model")
    train, holdout = (simulate_stratified_test(rng, 20_000) for _ in range(2))
    options = OFFER_OPTIONS | {"strata": "segment"}
    model = ll.OfferModel.from_frame(train, "buyer", ["segment"], **options)
    personalized = model.value(holdout, costs=1).table.loc["Personalised"]
    # Mailing A, which is half of the list, earns 0.1 * 20 at a cost of 1.
    assert personalized["net_effect"] == approx(0.5, abs=3 * personalized["standard_error"])
    with pytest.raises(ll.InputError, match="not among the predictors"):
        ll.OfferModel.from_frame(train, "buyer", ["score"], **options)


def test_stratified_intervals_cover_the_truth():
    assert measure_coverage(100).min() >= 0.89  # 95%, less 3 standard errors


def test_one_stratum_equals_no_strata():
    rows = simulate_stratified_test(make_rng("one stratum")).query("segment == 'A'")
    plain = build_curve(rows, value="spent")
    stratified = build_curve(rows[::-1], strata="segment", value="spent")
    pd.testing.assert_frame_equal(stratified.table(), plain.table())
    assert tuple(ll.uplift_interval(stratified, 0.3)) == approx(
        tuple(ll.uplift_interval(plain, 0.3))
    )


def test_imbalance_within_strata_is_rejected():
    halves = np.arange(len(SEGMENTS)) % 2
    with pytest.raises(ll.InputError, match="within strata"):
        ll.UpliftCurve.from_scores(
            SEGMENTS["buyer"], SEGMENTS["score"], SEGMENTS["mailed"], strata=halves
        )


def test_gradual_imbalance_along_a_continuous_score_is_rejected():
    rng = make_rng("gradual imbalance")
    score = rng.rand(10_000)
    with pytest.raises(ll.InputError, match=IMBALANCE_MESSAGE):
        ll.UpliftCurve.from_scores(
            rng.rand(10_000) < score, score, rng.rand(10_000) < 0.4 + score / 5
        )


@pytest.mark.parametrize("treated_share", [0.03, 0.5, 0.97])
def test_randomized_scores_are_accepted(treated_share):
    rng = make_rng("randomized scores")
    for _ in range(100):
        score = rng.lognormal(0, 2, 500).round()
        ll.UpliftCurve.from_scores(rng.rand(500) < 0.2, score, rng.rand(500) < treated_share)


def test_post_treatment_columns_are_accepted():
    rng = make_rng("post-treatment columns")
    mailed = rng.rand(20_000) < 0.5
    visit = rng.rand(20_000) < 0.1 + 0.2 * mailed
    buyer = visit & (rng.rand(20_000) < 0.3)
    rows = pd.DataFrame(
        {
            "score": rng.rand(20_000),
            "mailed": mailed.astype(int),
            "buyer": buyer,
            "visit": visit,
            "page_views": visit * rng.poisson(2 + 3 * mailed),
            "opened": mailed & (visit | (rng.rand(20_000) < 0.3)),
            "returned": buyer & (rng.rand(20_000) < 0.5),
            "unsubscribed": rng.rand(20_000) < 0.01 + 0.05 * mailed,
            "tags": [["new"]] * 20_000,
        }
    )
    expected = buyer[mailed].mean() - buyer[~mailed].mean()
    assert build_curve(rows).uplift_at(1) == approx(expected)
    offer_test = ll.OfferTest.from_frame(rows, "buyer", **OFFER_OPTIONS)
    assert offer_test.difference(1, 0).estimate == approx(20 * expected)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (SEGMENTS.query("segment == 'B' or mailed == 1"), "'A' has 0 customers in the group"),
        (SEGMENTS.assign(segment=SEGMENTS["segment"].shift(3)), "3 rows"),
    ],
)
def test_invalid_strata_are_rejected(rows, message):
    with pytest.raises(ll.InputError, match=message):
        build_curve(rows, strata="segment")


@pytest.mark.parametrize(
    "analyze",
    [
        lambda: ll.UpliftCurve.from_scores(None, [2, 1], [1, 0]),
        lambda: ll.UpliftCurve.from_scores([1, 0], [2, 1], None),
        lambda: ll.UpliftCurve.from_frame(SEGMENTS, None, "score", "mailed"),
        lambda: ll.OfferTest.from_frame(SEGMENTS, None, **OFFER_OPTIONS),
        lambda: ll.OfferTest.from_frame(SEGMENTS, "buyer", offer=None, control=0),
        lambda: ll.OfferModel.from_frame(SEGMENTS, None, ["score"], **OFFER_OPTIONS),
    ],
)
def test_none_as_a_required_column_is_rejected(analyze):
    with pytest.raises(ll.InputError, match="is None"):
        analyze()
