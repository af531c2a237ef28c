"""A page's picture for a person to look at."""

import io
from functools import lru_cache

from everypage.model.errors import InputError
from everypage.model.geometry import Box
from everypage.sources.files import contents, sheet_at
from everypage.sources.sheet import PageError
from everypage.sources.source import Place, Source

LONG_SIDE = 1800  # pixels: enough for a close-up of small print
PART_LONG_SIDE = 2400  # of the page that a figure is cut from: over 200 dpi
QUALITY = 70


def preview(source: Source, number: int, part: Box | None = None) -> bytes:
    """Return a page as a JPEG, or part of it as a PNG, in colour."""
    if number > len(_places(source)):
        raise InputError(f"there is no page {number}; the last is {len(_places(source))}")
    try:
        with sheet_at(source, _places(source)[number - 1]) as sheet:
            image = sheet.for_people(
                (PART_LONG_SIDE if part else LONG_SIDE) / max(sheet.width, sheet.height)
            )
            scale = image.width / sheet.width
    except PageError as error:
        raise InputError(error.args[1]) from None
    picture = io.BytesIO()
    if part:
        x0, top, x1, bottom = (round(edge * scale) for edge in part)
        image.crop((x0, top, max(x1, x0 + 1), max(bottom, top + 1))).save(picture, "PNG")
    else:
        image.save(picture, "JPEG", quality=QUALITY)
    return picture.getvalue()


@lru_cache(maxsize=1)
def _places(source: Source) -> list[Place]:
    return contents(source).places
