"""JSON, one line for each document."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from everypage.document import Document
from everypage.export import Settings
from everypage.serialise import SCHEMA, page_data

# These end a line for some readers of JSON lines, so they are written as escapes.
LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def compact(data: object) -> str:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return text.translate(LINE_ENDS) if any(chr(code) in text for code in LINE_ENDS) else text


def write(document: Document, settings: Settings) -> Iterator[str]:
    head = {
        "schema": SCHEMA,
        "path": document.path,
        "sha256": document.sha256,
        "status": document.status,
        "page_count": document.page_count,
        "profile": document.profile,
        "attachments": document.attachments,
        "sections": [asdict(section) for section in document.sections],
    }
    yield compact(head)[:-1] + ',"pages":['
    for at, page in enumerate(document.pages):
        yield "," * (at > 0) + compact(page_data(page))
    yield "]}\n"
