"""A page's picture for a person to look at."""

import io
from functools import lru_cache

from everypage.model.errors import InputError
from everypage.sources.files import contents, sheet_at
from everypage.sources.sheet import PageError
from everypage.sources.source import Place, Source

LONG_SIDE = 1800  # pixels: enough for a close-up of small print
QUALITY = 70


def preview(source: Source, number: int) -> bytes:
    """Return a page as a JPEG, in colour."""
    if number > len(_places(source)):
        raise InputError(f"there is no page {number}; the last is {len(_places(source))}")
    try:
        with sheet_at(source, _places(source)[number - 1]) as sheet:
            image = sheet.for_people(LONG_SIDE / max(sheet.width, sheet.height))
    except PageError as error:
        raise InputError(error.args[1]) from None
    image.save(picture := io.BytesIO(), "JPEG", quality=QUALITY)
    return picture.getvalue()


@lru_cache(maxsize=1)
def _places(source: Source) -> list[Place]:
    return contents(source).places
