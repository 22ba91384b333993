import liftlab as ll
from tests.widgets.chart_helpers import CAMPAIGN


def test_an_extreme_typed_value_does_not_permanently_rescale_a_track():
    chart = ll.widgets.budget(CAMPAIGN)
    size_slider = chart.controls["customers"]
    budget_slider = chart.controls["budget"]
    size_slider.box.value = "50000000"
    assert budget_slider.get_value_at(20) == 10_000_000  # its track spans the database

    size_slider.handle.value = size_slider.handle.max // 2
    assert size_slider.value == 250_000
    assert budget_slider.get_value_at(20) == 50_000
    assert budget_slider.value == 20_000
