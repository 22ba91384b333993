"""Labels and layout that align controls with each other."""

import ipywidgets as ui

from liftlab.widgets.compatibility import escape_description

_LABEL_WIDTH = "150px"
LABEL_STYLE = {"description_width": _LABEL_WIDTH}
FIELD_LAYOUT = {"width": "460px", "max_width": "98%"}


def escape_label(label: object) -> str:
    """Make `label` render literally as a widget's `description`.

    MathJax also parses descriptions, so backslashes and paired dollar signs are replaced by their
    full-width forms.
    """
    text = escape_description(str(label)).replace("\\", "＼")
    if text.count("$") > 1:
        return text.replace("$", "＄")
    return text


def create_labeled_row(label: str, widgets: list[ui.Widget]) -> ui.HBox:
    label_layout = {
        "width": _LABEL_WIDTH,
        "display": "flex",
        "justify_content": "flex-end",
        "margin": "2px 8px 2px 2px",
    }
    label_widget = ui.Label(label, layout=label_layout)
    return ui.HBox([label_widget, *widgets], layout={"flex_flow": "row wrap"})
