from tests.widgets.chart_helpers import create_rfm_cells_chart


def test_lines_end_at_the_selected_bin_count():
    chart = create_rfm_cells_chart()
    for bin_count in 3, 15, 1:
        chart.set(bins=bin_count)
        figure, _ = chart.render_static()
        lines_by_label = {line.get_label(): line for line in figure.axes[0].lines}
        for label in "Training", "Holdout":
            assert list(lines_by_label[label].get_xdata()) == list(range(1, bin_count + 1))
