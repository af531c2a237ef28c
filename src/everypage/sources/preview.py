"""A page's picture for a person to look at."""

import io
from functools import lru_cache

from PIL import Image

from everypage.model.errors import InputError
from everypage.model.geometry import Box
from everypage.sources.files import contents, sheet_at
from everypage.sources.image.file import sheets_in
from everypage.sources.markup.leaves import Leaf
from everypage.sources.sheet import PageError
from everypage.sources.source import Place, Source

LONG_SIDE = 1800  # pixels: enough for a close-up of small print
PART_LONG_SIDE = 2400  # of the page that a figure is cut from: over 200 dpi
QUALITY, JPEG_SIDE = 70, 30_000


def preview(source: Source, number: int, part: Box | None = None) -> bytes:
    """Return a page as a JPEG, or part of it as a PNG, in colour."""
    if number > len(_places(source)):
        raise InputError(f"there is no page {number}; the last is {len(_places(source))}")
    try:
        with sheet_at(source, _places(source)[number - 1]) as sheet:
            if isinstance(sheet, Leaf):
                image, scale = _pictures_of(sheet), 0.0
            else:
                longest = PART_LONG_SIDE if part else LONG_SIDE
                image = sheet.for_people(longest / max(sheet.width, sheet.height))
                scale = image.width / sheet.width
    except PageError as error:
        raise InputError(error.args[1]) from None
    picture = io.BytesIO()
    if part and scale:
        inside = part.within(image.width / scale, image.height / scale)
        x0, top, x1, bottom = (round(edge * scale) for edge in inside)
        image.crop((x0, top, max(x1, x0 + 1), max(bottom, top + 1))).save(picture, "PNG")
    else:
        image.save(picture, "JPEG", quality=QUALITY)
    return picture.getvalue()


def _pictures_of(leaf: Leaf) -> Image.Image:
    """A page with no look of its own has only its pictures to show, one under another."""
    images = [
        sheet.for_people(sheet.own_scale())
        for _, thing in leaf.inserts
        if isinstance(thing, bytes)
        for sheet in sheets_in(thing)
    ]
    if not images:
        raise InputError("this page has no picture, since its file has no fixed look")
    for image in images:
        image.thumbnail((LONG_SIDE, JPEG_SIDE // len(images)))
    stack, top = (
        Image.new("RGB", (max(i.width for i in images), sum(i.height for i in images)), "white"),
        0,
    )
    for image in images:
        stack.paste(image, (0, top))
        top += image.height
    return stack


@lru_cache(maxsize=1)
def _places(source: Source) -> list[Place]:
    return contents(source).places
