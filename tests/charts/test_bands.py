"""Bootstrap interval bands, compared approximately with closed-form standard errors."""

import math

import pytest
from pytest import approx

import liftlab as ll
from tests.charts.drawn_data import interpolate_band

# The best 30% of BookBinders' customers include 2,187 of its 4,522 buyers.
GAIN = 2_187 / 4_522
GAIN_STANDARD_ERROR = math.sqrt(GAIN * (1 - GAIN) / 4_522)
# The test and a new mailing of the same size each add the binomial variance.
BUYERS_STANDARD_ERROR = math.sqrt(2 * 4_522 * (1 - 4_522 / 50_000))


def assert_95_percent_band(chart, x, estimate, standard_error):
    z_scores = (interpolate_band(chart, x) - estimate) / standard_error
    assert z_scores == approx([-1.96, 1.96], abs=0.3)


def test_gain_band_matches_the_standard_error(recency_curve):
    chart = ll.charts.gain(recency_curve, band=True)
    assert_95_percent_band(chart, 0.3, GAIN, GAIN_STANDARD_ERROR)
    assert interpolate_band(chart, 1) == approx([1, 1])


def test_lift_band_matches_the_standard_error(recency_curve):
    chart = ll.charts.lift(recency_curve, band=True)
    assert_95_percent_band(chart, 0.3, 100 * GAIN / 0.3, 100 * GAIN_STANDARD_ERROR / 0.3)
    assert interpolate_band(chart, 1) == approx([100, 100])


@pytest.mark.parametrize(
    ("draw_chart", "estimate", "standard_error"),
    [
        (ll.charts.buyers, 4_522, BUYERS_STANDARD_ERROR),
        (ll.charts.profit, 2_132, 6 * BUYERS_STANDARD_ERROR),
    ],
)
def test_campaign_band_matches_the_standard_error(
    bookbinders_campaign, draw_chart, estimate, standard_error
):
    chart = draw_chart(bookbinders_campaign, band=True)
    assert_95_percent_band(chart, 50_000, estimate, standard_error)
    assert interpolate_band(chart, 0) == approx([0, 0])
