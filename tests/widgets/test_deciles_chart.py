from tests.widgets.chart_helpers import CHART_FACTORIES, get_error_html


def test_an_out_of_range_bin_is_reported():
    # This slider's minimum is a NumPy integer, which the error message must be able to format.
    chart = CHART_FACTORIES["deciles"]()
    chart.controls["mailed"].box.value = "11"
    assert "runs from 1 to 10, so it cannot be 11" in get_error_html(chart)
