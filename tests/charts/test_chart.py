"""Behaviour that all charts share."""

import pkgutil
import subprocess
import sys

import pytest
from matplotlib.figure import Figure

import liftlab as ll
from liftlab.charts.rendering.figures import render_png
from liftlab.course.case_studies import load_bookbinders_curve, load_targeting_campaign

RECENCY_CURVE = load_bookbinders_curve("recency")
CAMPAIGN = load_targeting_campaign()
CUSTOMERS = ll.datasets.uplift_test().head(3_000)
UPLIFT_CURVE = ll.UpliftCurve.from_scores(
    CUSTOMERS["buyer"], CUSTOMERS["visits"], CUSTOMERS["mailed"]
)
RFM_MODEL = ll.RFM.from_frame(
    CUSTOMERS, "buyer", recency="orders", frequency="visits", monetary="complaints"
)
# Each chart's first argument, and text that its title or sentence must contain.
CHART_CASES = {
    "response": (RECENCY_CURVE, "17.88%"),
    "lift": (RECENCY_CURVE, "lift of 173"),
    "gain": (CAMPAIGN.curve, "38% of the buyers"),
    "buyers": (CAMPAIGN, "3,800 buyers"),
    "profit": (CAMPAIGN, "$60,000"),
    "qini": (UPLIFT_CURVE, "simulated"),
    "uplift": (UPLIFT_CURVE, "simulated"),
    "rfm": (RFM_MODEL, "simulated"),
}


@pytest.mark.parametrize("chart_name", CHART_CASES)
def test_chart_draws_on_the_given_axes_and_describes_its_data(chart_name):
    source, expected_text = CHART_CASES[chart_name]
    ax = Figure((5, 3)).subplots()
    chart = getattr(ll.charts, chart_name)(source, ax=ax)
    assert chart.ax is ax
    assert expected_text in repr(chart)

    image_with_data = render_png(chart.figure)
    for artist in [*ax.lines, *ax.patches]:
        artist.remove()
    assert render_png(chart.figure) != image_with_data


@pytest.mark.parametrize("chart_name", CHART_CASES)
def test_chart_rejects_a_table_of_customers(chart_name):
    with pytest.raises(ll.InputError, match="Expected"):
        getattr(ll.charts, chart_name)(CUSTOMERS)


def test_user_text_is_not_parsed_as_tex(tmp_path):
    invalid_tex = r"<b>$\oops$</b>"
    chart = ll.charts.profit({invalid_tex: CAMPAIGN.assume(currency="$_$")}, title=invalid_tex)
    assert chart.save(tmp_path / "chart.png").stat().st_size > 0


def test_save_does_not_overwrite_by_default(tmp_path):
    path = tmp_path / "chart.png"
    path.write_text("original")
    with pytest.raises(ll.InputError, match="already exists"):
        ll.charts.gain(RECENCY_CURVE).save(path)
    assert path.read_text() == "original"


def test_no_module_shadows_a_public_function():
    module_names = {module.name for module in pkgutil.iter_modules(ll.charts.__path__)}
    assert module_names.isdisjoint(ll.charts.__all__)


def test_importing_liftlab_loads_no_slow_dependency():
    script = "import liftlab, sys; print(*sys.modules)"
    loaded_modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    slow_modules = {"matplotlib", "ipywidgets", "sklearn", "IPython", "narwhals"}
    assert slow_modules.isdisjoint(loaded_modules)
