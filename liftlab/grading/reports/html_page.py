"""HTML building blocks for the reports. A page is one self-contained file, without scripts.

Parameters named `html` or `fragments` are trusted markup. All other text is escaped.
"""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from html import escape
from typing import TYPE_CHECKING

from liftlab.formats import format_number

if TYPE_CHECKING:
    from liftlab.charts.rendering.canvas import Canvas

_STYLE = """
body{font:16px/1.5 system-ui,sans-serif;max-width:46em;margin:24px auto;padding:0 16px;
color:#1a1a1a;background:white;overflow-wrap:break-word}
h1{font-size:24px}h2{font-size:19px;margin-top:28px}h3{font-size:16px;margin:0}
h3 span{float:right;font-weight:normal}p,ul{margin:8px 0}p{white-space:pre-line}
section{border-left:4px solid #999;padding:2px 0 2px 14px;margin:22px 0;break-inside:avoid}
.good{border-color:#007a5a}.poor{border-color:#c45100}
pre,blockquote{background:#f4f4f4;margin:8px 0;padding:8px 12px;white-space:pre-wrap}
pre{font-size:14px}figure{margin:16px 0}img{width:100%;max-width:620px}.wide{overflow-x:auto}
table{border-collapse:collapse;font-size:14px}tr{border-top:1px solid #ddd}
td,th{padding:3px 14px 3px 0;text-align:right;vertical-align:bottom}
th:first-child{text-align:left}tbody th{font-weight:normal}
"""
_CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_MAX_POINTS_DECIMALS = 3


def render_page(title: str, fragments: Iterable[str]) -> str:
    head = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_CONTENT_SECURITY_POLICY}">'
        f"{render_element('title', title)}<style>{_STYLE}</style>"
    )
    return "\n".join([head, render_element("h1", title), *filter(None, fragments), "</html>\n"])


def render_element(tag: str, text: str) -> str:
    """Render `text` in the element `tag`, or return "" if `text` is empty."""
    return f"<{tag}>{_escape_text(text)}</{tag}>" if text else ""


def render_labeled_paragraph(label: str, text: str = "") -> str:
    return f"<p>{render_element('b', label)} {_escape_text(text)}</p>"


def render_list(items: Iterable[str]) -> str:
    html = "".join(render_element("li", item) for item in items)
    return f"<ul>{html}</ul>" if html else ""


def render_markdown(markdown: str) -> str:
    """Render one paragraph. Of Markdown, only bold and inline code are supported."""
    html = re.sub(r"`(.+?)`", r"<code>\1</code>", _escape_text(markdown))
    html = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", html)
    return f"<p>{html}</p>" if html else ""


def render_section(
    heading: str, annotation: str, fragments: Iterable[str], css_class: str = ""
) -> str:
    """Render a section, with `annotation` at the right of its heading."""
    heading_html = f"<h3>{_escape_text(heading)} {render_element('span', annotation)}</h3>"
    opening = f'<section class="{css_class}">{heading_html}'
    return "\n".join([opening, *filter(None, fragments), "</section>"])


def render_scrollable(html: str) -> str:
    """Wrap a table, so that on a narrow screen it scrolls sideways and the page does not."""
    return f'<div class="wide">{html}</div>'


def render_figure(draw: Callable[[Canvas], str], title: str, is_simulated: bool = False) -> str:
    """Render a chart as an embedded PNG. `draw` draws it and returns its caption."""
    from liftlab.charts.chart import render_static
    from liftlab.charts.rendering.figures import render_png

    chart = render_static(draw, title, is_simulated, None)
    data_url = f"data:image/png;base64,{b64encode(render_png(chart.figure)).decode()}"
    caption = render_element("figcaption", chart.sentence)
    return f'<figure><img alt="{escape(title)}" src="{data_url}">{caption}</figure>'


def format_points(points: float) -> str:
    return format_number(points, _MAX_POINTS_DECIMALS).rstrip("0").removesuffix(".")


def replace_unprintable(text: str) -> str:
    """Replace unprintable characters with spaces: no line breaks, and no terminal escape codes."""
    return "".join(character if character.isprintable() else " " for character in text)


def _escape_text(text: str) -> str:
    # A notebook's JSON can hold a lone surrogate, which UTF-8 cannot encode.
    return escape(text, quote=False).encode(errors="replace").decode()
