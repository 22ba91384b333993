import pytest

import liftlab as ll
from liftlab.course.case_studies import load_bookbinders_curve


@pytest.mark.parametrize("draw_chart", [ll.charts.gain, ll.charts.lift])
def test_labels_are_inside_the_axes_and_disjoint_even_if_lines_coincide(draw_chart):
    models = {name: load_bookbinders_curve(name) for name in ("recency", "frequency", "monetary")}
    ax = draw_chart(models | {"the same again": models["recency"]}).ax
    label_boxes = [text.get_window_extent() for text in ax.texts]
    assert len(label_boxes) == 5
    for box in label_boxes:
        assert ax.bbox.contains(*box.min)
        assert ax.bbox.contains(*box.max)
        assert box.count_overlaps(label_boxes) == 1  # only itself
