"""The shapes, charts and diagrams that Word, Excel and PowerPoint share."""

import re
from collections.abc import Iterator

from everypage.sources.markup.leaves import Entry, Leaves
from everypage.sources.markup.package import (
    Element,
    Part,
    address,
    attribute,
    is_on,
    number,
    target,
    xml,
)
from everypage.sources.markup.runs import NOMINAL_POINTS, PLAIN, Run, Style, lines_of
from everypage.sources.markup.values.formats import shown

SHAPE_TEXT = ("t", "br")


def runs_in(paragraph: Element, part: Part) -> Iterator[Run]:
    for piece in paragraph.iter(*SHAPE_TEXT):
        if piece.tag == "br":
            yield "\n", PLAIN
            continue
        look = next(piece.itersiblings("rPr", preceding=True), None)
        if look is None:
            yield piece.text or "", PLAIN
            continue
        rise, link = (
            number(look, "baseline"),
            address(part, attribute(look.find("hlinkClick"), "id")),
        )
        bold, italic = (is_on(look, name, "0") for name in "bi")
        struck, size = look.get("strike", "noStrike") != "noStrike", number(look, "sz") / 100
        yield (
            piece.text or "",
            Style(bold, italic, struck, link, size or NOMINAL_POINTS, (rise > 0) - (rise < 0)),
        )


def text_in(holder: Element, part: Part) -> list[Run]:
    return [run for each in holder.iter("p") for run in (*runs_in(each, part), ("\n", PLAIN))]


def add_graphics(holder: Element, part: Part, leaves: Leaves) -> None:
    """Add the pictures, charts and diagrams in a shape. One outside the file is not fetched."""
    for found in holder.iter("blip", "imagedata", "chart", "relIds"):
        if next(found.iterancestors("buBlip"), None) is not None:  # a list's bullet
            continue
        inner = target(
            part, attribute(found, {"blip": "embed", "relIds": "dm"}.get(str(found.tag), "id"))
        )
        if inner is None:
            leaves.add_figure()
        elif found.tag == "chart":
            _add_chart(xml(inner), leaves)
        elif found.tag == "relIds":
            leaves.add_figure("".join(text for text, _ in text_in(xml(inner), inner)))
        else:
            leaves.insert(inner.blob)


def _add_chart(chart: Element, leaves: Leaves) -> None:
    """Give a chart's titles, and the figures that it stores as a table."""
    leaves.add_figure(
        "\n".join(
            "".join(t.text or "" for t in each.iter("t", "v")) for each in chart.iter("title")
        )
    )
    texts: dict[tuple[int, int], str] = {}
    for column, series in enumerate(chart.iter("ser"), start=1):
        texts[0, column] = series.findtext("tx//v", "")
        for place, names in (0, ("cat", "xVal")), (column, ("val", "yVal")):
            for values in series.iterchildren(*names):
                form = values.findtext(".//formatCode", "General")
                for point in values.iter("pt"):
                    text = point.findtext("v", "")
                    is_number = values.find(".//numCache") is not None and re.fullmatch(
                        r"-?[\d.]+(E[-+]?\d+)?", text
                    )
                    texts.setdefault(
                        (number(point, "idx") + 1, place),
                        shown(float(text), form) if is_number else text,
                    )
    leaves.add_table(
        [Entry(*place, 1, 1, lines_of([(text, PLAIN)])) for place, text in texts.items()], 1
    )
