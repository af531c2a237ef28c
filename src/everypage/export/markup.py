"""What the XML and HTML formats share."""

import html

from everypage.model.geometry import Placed
from everypage.model.wording import printable

DPI = 300  # hOCR and ALTO count in pixels; these are of the page drawn at this resolution


def quoted(text: str) -> str:
    return html.escape(printable(text))


def in_pixels(box: Placed) -> tuple[int, int, int, int]:
    x0, top, x1, bottom = (round(edge * DPI / 72) for edge in (box.x0, box.top, box.x1, box.bottom))
    return x0, top, max(x1, x0 + 1), max(bottom, top + 1)
