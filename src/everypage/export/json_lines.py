"""JSON, one line for each document."""

from collections.abc import Iterator

import orjson

from everypage.export.formats import Settings
from everypage.export.notes import omissions
from everypage.model.records import DocumentRecord
from everypage.model.serialise import SCHEMA, page_data

# These end a line for some readers of JSON lines, so they are written as escapes.
LINE_ENDS = {chr(code).encode(): rb"\u%04x" % code for code in (0x85, 0x2028, 0x2029)}


def compact(data: object) -> bytes:
    text = orjson.dumps(data, default=list)
    for raw, escape in LINE_ENDS.items():
        text = text.replace(raw, escape)
    return text


def write(document: DocumentRecord, settings: Settings) -> Iterator[bytes]:
    head = {
        "schema": SCHEMA,
        "path": document.path,
        "sha256": document.sha256,
        "status": document.status,
        "page_count": document.page_count,
        "profile": document.profile,
        "metadata": document.metadata._asdict(),
        "attachments": document.attachments,
        "omissions": omissions(document),
        "sections": document.sections,
    }
    yield compact(head)[:-1] + b',"pages":['
    for at, page in enumerate(document.pages):
        yield b"," * (at > 0) + compact(page_data(page))
    yield b"]}\n"
