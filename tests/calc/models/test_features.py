import numpy as np
import pandas as pd
import pytest
from pytest import approx

import liftlab as ll
from tests.calc.models.support import fit_rfm, get_error_code

CUSTOMERS = ll.datasets.bookbinders().head(4_000)
GENDER = CUSTOMERS["gender"]
RECENCY = CUSTOMERS["last"]
IS_MALE = GENDER == "M"
GENDER_CODES = IS_MALE + 1


def fit_on_column(column):
    return ll.ScoringModel.from_frame(CUSTOMERS.assign(x=column), "buyer", ["x"])


def score_column(model, column):
    return model.score(CUSTOMERS.assign(x=column))


def compute_group_rates(groups):
    return CUSTOMERS["buyer"].groupby(groups).transform("mean").tolist()


@pytest.mark.parametrize(
    "column",
    [
        RECENCY.astype(object).where(CUSTOMERS.index > 0, "unknown"),
        RECENCY.map("{:04}".format),
        RECENCY.map("{} zł".format),
        RECENCY.map("2025-01-{:02}".format),
        RECENCY.map(lambda months: [months]),
    ],
)
def test_numbers_dates_and_lists_are_never_encoded_as_categories(column):
    assert get_error_code(fit_on_column, column) == "kind"


def test_numeric_id_is_rejected_and_text_id_is_categorical():
    customers = CUSTOMERS.assign(zip=10_000 + RECENCY, store_id=GENDER)
    assert get_error_code(ll.cross_validated_scores, customers, "buyer", ["zip"]) == "kind"
    model = ll.ScoringModel.from_frame(customers, "buyer", ["store_id"])
    assert model.score(customers).nunique() == 2


@pytest.mark.parametrize(
    ("training_column", "scoring_column", "expected_code"),
    [
        (GENDER, np.where(IS_MALE, "Male", "Female"), "labels"),
        (GENDER, GENDER.where(CUSTOMERS.index % 20 > 0, "Male"), "labels"),
        (GENDER, GENDER_CODES, "labels"),
        (GENDER, " ", "blank"),
        (GENDER, np.nan, "blank"),
        (RECENCY, None, "blank"),
        (RECENCY, RECENCY.where(CUSTOMERS.index % 10 > 0), "blank"),
        (RECENCY.where(CUSTOMERS.index % 10 > 0), RECENCY.where(IS_MALE), "blank"),
        (RECENCY, GENDER, "kind"),
        (RECENCY, pd.to_timedelta(RECENCY, "D"), "kind"),
        (pd.to_datetime(RECENCY, unit="D"), RECENCY, "kind"),
    ],
)
def test_drift_raises_input_error(training_column, scoring_column, expected_code):
    model = fit_on_column(training_column)
    assert get_error_code(score_column, model, scoring_column) == expected_code


@pytest.mark.parametrize(
    "training_column",
    [GENDER_CODES, GENDER_CODES.astype("category"), GENDER_CODES.astype(str).astype("category")],
)
@pytest.mark.parametrize(
    "scoring_column",
    [
        GENDER_CODES,
        GENDER_CODES.astype(str),
        GENDER_CODES.astype(float),
        GENDER_CODES.astype(float).astype(str),
        pd.Categorical(GENDER_CODES, [2, 1], ordered=True),
    ],
)
def test_integer_codes_match_across_dtypes(training_column, scoring_column):
    scores = score_column(fit_on_column(training_column), scoring_column)
    assert scores.tolist() == approx(compute_group_rates(IS_MALE), rel=1e-3)


def test_outcome_synonyms_stay_distinct_in_a_predictor():
    labels = pd.Series(np.array(["NA", "N", "No", "NULL", "", "Y", "Yes"])[CUSTOMERS.index % 7])
    scores = score_column(fit_on_column(labels), labels)
    assert scores.tolist() == approx(compute_group_rates(labels), rel=1e-3)


@pytest.mark.filterwarnings("error")
def test_few_unseen_labels_are_pooled_with_rare_labels_without_a_warning():
    rare_towns = [f"town {'ABCDEFGH'[row % 8]}" for row in CUSTOMERS.index]
    towns = GENDER.where(CUSTOMERS.index >= 40, rare_towns)
    scores = score_column(fit_on_column(towns), towns.where(CUSTOMERS.index < 3_990, "Atlantis"))
    assert scores[3_990:].tolist() == approx([CUSTOMERS["buyer"][:40].mean()] * 10, rel=1e-2)


def test_long_tail_of_unseen_labels_is_scored_with_a_warning():
    town_numbers = np.random.RandomState(0).zipf(1.3, len(CUSTOMERS))
    customers = CUSTOMERS.assign(town=[f"town {number}" for number in town_numbers])
    train, holdout = customers[:2_000], customers[2_000:]
    model = ll.ScoringModel.from_frame(train, "buyer", ["town"])
    is_unseen = ~holdout["town"].isin(train["town"])
    with pytest.warns(UserWarning, match=f"In {is_unseen.sum()} of 2,000 rows"):
        assert model.score(holdout)[is_unseen].nunique() == 1


@pytest.mark.parametrize("factor", [100, 0.01])
def test_change_of_scale_is_rejected_but_a_segment_is_not(factor):
    customers = CUSTOMERS.head(2_000)
    logistic = ll.ScoringModel.from_frame(customers, "buyer", ["last", "total"])
    for model in fit_rfm(customers), logistic:
        assert len(model.score(customers.nsmallest(100, "total"))) == 100
        with pytest.raises(ll.InputError, match=r"'total' was typically .* same unit"):
            model.score(customers.assign(total=factor * customers["total"]))
