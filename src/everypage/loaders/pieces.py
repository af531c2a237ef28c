"""What both loaders give: texts with flat metadata, as vector stores want it."""

import hashlib
import os
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple, get_args

from everypage.api import read
from everypage.export.formats import DEFAULT_CHUNK
from everypage.export.json_lines import compact
from everypage.model.errors import UsageError

Mode = Literal["page", "chunk", "single"]


class Piece(NamedTuple):
    id: str
    text: str
    metadata: dict[str, str | int]


def pieces_of(
    path: str | os.PathLike[str],
    mode: Mode,
    size: int = DEFAULT_CHUNK,
    overlap: int = 0,
    length: Callable[[str], int] = len,
    **options: Any,
) -> Iterator[Piece]:
    if mode not in get_args(Mode):
        raise UsageError(f"mode is one of {', '.join(get_args(Mode))}, not {mode!r}")
    document = read(path, **options)
    common = {"source": os.fspath(path), "total_pages": document.page_count}
    common |= document.metadata._asdict()

    def piece(text: str, status: str, reasons: list[str], id: str = "", **more: object) -> Piece:
        facts = common | more | {"status": status, "reasons": ", ".join(dict.fromkeys(reasons))}
        named = f"{document.sha256} {more.get('page')}".encode()
        flat = {name: value for name, value in facts.items() if isinstance(value, str | int)}
        return Piece(id or hashlib.sha256(named).hexdigest()[:20], text, flat)

    if mode == "single":
        reasons = [reason for page in document.pages for reason in page.reasons]
        yield piece(document.to_markdown(), document.status, reasons)
    for page in document.pages if mode == "page" else ():
        place = _place(page.number, page.attachment)
        yield piece(page.to_markdown(), page.status, page.reasons, "", **place)
    for chunk in document.chunks(size, overlap, length) if mode == "chunk" else ():
        place = _place(chunk["pages"][0], chunk["attachment"])
        place |= {
            "section": " > ".join(chunk["section"]),
            "boxes": compact(chunk["boxes"]).decode(),
        }
        yield piece(chunk["text"], chunk["status"], chunk["reasons"], chunk["id"], **place)


def _place(number: int, attachment: str | None) -> dict[str, object]:
    """Both libraries' own PDF loaders count `page` from 0, and `page_label` from 1."""
    return {"page": number - 1, "page_label": str(number), "attachment": attachment}
