"""Places the words of a form that is drawn in text boxes, so that the layout can order them."""

import re
from collections.abc import Iterator

from everypage.model.geometry import Box
from everypage.model.records import Word
from everypage.sources.markup.leaves import Drawing, Lines
from everypage.sources.markup.package import Element, number

EMUS_A_POINT = 12_700
LETTER_EMS, SPACE_EMS, LINE_EMS = 0.52, 0.28, 1.15  # about, in any face
SHAPES = ("wsp", "shape", "rect", "line")
FEWEST_BOXES = 6  # fewer are labels or sidebars, and are read in the file's order


def places_of(contents: list[Element]) -> list[Box]:
    """Return where the text boxes of one group of shapes lie, or nothing if they make no form."""
    shapes = (next(each.iterancestors(*SHAPES), None) for each in contents)
    places = [box for shape in shapes if shape is not None and (box := _box_of(shape))]
    return places if len(places) == len(contents) >= FEWEST_BOXES else []


def drawing_of(holder: Element, places: list[Box], texts: list[Lines]) -> Drawing:
    bare = (shape for shape in holder.iter(*SHAPES) if shape.find(".//txbxContent") is None)
    rules = []
    for x0, top, x1, bottom in filter(None, map(_box_of, bare)):
        rules += [Box(x0, y, x1, y) for y in {top, bottom} if x0 < x1]
        rules += [Box(x, top, x, bottom) for x in {x0, x1} if top < bottom]
    return Drawing(
        [w for box, lines in zip(places, texts, strict=True) for w in _set_in(box, lines)], rules
    )


def _box_of(shape: Element) -> Box | None:
    """Return a shape's place in its outermost group, in points."""
    if (own := _frame(shape)) is None:
        return None
    x, y, width, height = own
    for group in shape.iterancestors("wgp", "grpSp", "group"):
        if (outer := _frame(group)) is None or not all((inner := _inner_frame(group))[2:]):
            return None
        across, down = outer[2] / inner[2], outer[3] / inner[3]
        x, y, width, height = (
            outer[0] + (x - inner[0]) * across,
            outer[1] + (y - inner[1]) * down,
            width * across,
            height * down,
        )
    unit = EMUS_A_POINT if shape.tag == "wsp" else 1
    return Box(x / unit, y / unit, (x + width) / unit, (y + height) / unit)


def _frame(shape: Element) -> list[float] | None:
    if (place := shape.find("*/xfrm")) is not None and shape.tag in ("wsp", "wgp", "grpSp"):
        return [
            number(place.find(tag), key)
            for tag, key in (("off", "x"), ("off", "y"), ("ext", "cx"), ("ext", "cy"))
        ]
    lengths = dict(
        re.findall(r"(?:margin-)?(left|top|width|height):(-?\d+\.?\d*)", shape.get("style", ""))
    )
    return (
        [float(lengths.get(key, 0)) for key in ("left", "top", "width", "height")]
        if lengths
        else None
    )


def _inner_frame(group: Element) -> list[float]:
    if (place := group.find("grpSpPr/xfrm")) is not None:
        return [
            number(place.find(tag), key)
            for tag, key in (("chOff", "x"), ("chOff", "y"), ("chExt", "cx"), ("chExt", "cy"))
        ]
    pairs = (re.findall(r"-?\d+", group.get(key, "")) for key in ("coordorigin", "coordsize"))
    return [float(each) for pair in pairs for each in [*pair, "0", "0"][:2]]


def _set_in(box: Box, lines: Lines) -> Iterator[Word]:
    top = box.top
    for line in lines:
        x = box.x0
        for word in line:
            length = len(word.text) * LETTER_EMS * word.size
            if x > box.x0 and x + length > box.x1 + word.size and top + 2 * word.size < box.bottom:
                x, top = box.x0, top + LINE_EMS * word.size
            yield word._replace(x0=x, top=top, x1=x + length, bottom=top + word.size)
            x += length + SPACE_EMS * word.size
        top += LINE_EMS * line[0].size
