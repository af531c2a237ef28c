"""Tidies what files say of their own title, author and dates."""

from collections.abc import Callable
from datetime import datetime

from everypage.model.records import Metadata
from everypage.model.wording import printable

LONGEST = 1000  # characters


def metadata_of(
    title: object = None,
    author: object = None,
    created: object = None,
    modified: object = None,
    parse: Callable[[str], datetime] = datetime.fromisoformat,
) -> Metadata:
    def text(value: object) -> str | None:
        return printable(" ".join(str(value or "").replace("\0", "").split())[:LONGEST]) or None

    def date(value: object) -> str | None:
        try:
            return parse(str(value)).isoformat() if value else None
        except ValueError, OverflowError:
            return None

    return Metadata(text(title), text(author), date(created), date(modified))
