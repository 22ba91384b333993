import datetime

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import liftlab as ll
from tests.calc.models.support import fit_rfm, get_error_code

# The column "last" is converted from months to days since the last purchase.
CUSTOMERS = ll.datasets.bookbinders().head(4_000)
CUSTOMERS = CUSTOMERS.assign(last=30 * CUSTOMERS["last"] - CUSTOMERS.index % 30)
AS_OF = "2025-03-31"


def make_dated_table(as_of):
    return CUSTOMERS.assign(last=pd.Timestamp(as_of) - pd.to_timedelta(CUSTOMERS["last"], "D"))


def fit_logistic(customers, **options):
    return ll.ScoringModel.from_frame(customers, "buyer", ["last", "total"], **options)


@pytest.mark.parametrize("fit", [fit_rfm, fit_logistic])
@pytest.mark.parametrize("scoring_as_of", ["2026-03-31", "2025-05-31", "2024-03-31"])
def test_dates_of_another_period_need_as_of_for_both_tables(fit, scoring_as_of):
    with_as_of = fit(make_dated_table(AS_OF), as_of=AS_OF)
    without_as_of = fit(make_dated_table(AS_OF))
    prospects = make_dated_table(scoring_as_of)
    expected = fit(CUSTOMERS).score(CUSTOMERS).tolist()
    assert with_as_of.score(prospects, as_of=scoring_as_of).tolist() == approx(expected)
    assert get_error_code(with_as_of.score, prospects) == "as_of"
    assert get_error_code(without_as_of.score, prospects) == "as_of"
    assert get_error_code(without_as_of.score, prospects, as_of=scoring_as_of) == "as_of"
    # Some purchases are later than this as_of.
    assert get_error_code(with_as_of.score, prospects, as_of="2024-01-01") == "as_of"


@pytest.mark.parametrize("fit", [fit_rfm, fit_logistic])
@pytest.mark.parametrize(("train_size", "holdout_size"), [(2_000, 2_000), (150, 3_000), (3_000, 1)])
def test_holdout_from_the_same_period_needs_no_as_of(fit, train_size, holdout_size):
    def score_holdout(customers):
        return fit(customers[:train_size]).score(customers[-holdout_size:]).tolist()

    assert score_holdout(make_dated_table(AS_OF)) == approx(score_holdout(CUSTOMERS))


@pytest.mark.parametrize(
    "as_of",
    [datetime.date(2026, 3, 31), pd.Timestamp("2026-03-31 18:00"), np.datetime64("2026-03-31")],
)
def test_as_of_accepts_each_date_type(as_of):
    model = fit_rfm(make_dated_table(AS_OF), as_of=AS_OF)
    cells = model.cells(make_dated_table("2026-03-31"), as_of=as_of)
    assert cells.equals(fit_rfm(CUSTOMERS).cells(CUSTOMERS))


@pytest.mark.parametrize("as_of", ["01/02/2025", "2025-02-30", "2025", "", 2025, pd.NaT, [AS_OF]])
def test_ambiguous_or_invalid_as_of_is_rejected(as_of):
    assert get_error_code(fit_rfm, CUSTOMERS, as_of=as_of) == "as_of"
    assert get_error_code(fit_logistic(CUSTOMERS).score, CUSTOMERS, as_of=as_of) == "as_of"
    arguments = (CUSTOMERS, "buyer", ["last"])
    assert get_error_code(ll.cross_validated_scores, *arguments, as_of=as_of) == "as_of"
