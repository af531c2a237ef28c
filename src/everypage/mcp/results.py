"""What the tools return. Each says which pages are held or unread, and how to get more."""

import json
from collections.abc import Iterable, Sequence
from textwrap import shorten

from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel, Field

from everypage.export.notes import omissions
from everypage.model.records import DocumentRecord, PageSource, Status
from everypage.model.wording import page_list
from everypage.notices.models import (
    Change,
    Criterion,
    FieldValue,
    Located,
    PackageFile,
    Problem,
    RequiredDocument,
    Requirement,
)

RESULT_BYTES, ENVELOPE_BYTES = 40_000, 1_500
LONGEST_PAGE_LIST = 400  # characters
MORE = "Pass this as `cursor` for more; null at the end"


class Coverage(BaseModel):
    status: Status
    page_count: int
    pages_read: str
    pages_held: str = Field(description="Pages whose text may be wrong or partial, like 1-3, 7")
    pages_unread: str = Field(description="Pages whose text is missing")
    reasons: dict[str, str] = Field(description="For each reason, the pages that it concerns")
    files_to_check: str = Field(description="In a package, those with a held or unread page")
    attachments_not_read: list[str]
    omissions: list[str] = Field(description="What else is left out")


class Area(BaseModel):
    page: int
    box: tuple[float, float, float, float]


class Chunk(BaseModel):
    id: str
    chunk: int
    attachment: str | None = Field(description="Its file, in a ZIP, a folder or the like")
    pages: list[int]
    boxes: list[Area] = Field(description="One a page, around the text")
    section: list[str]
    source: PageSource
    status: Status
    text: str


class Text(BaseModel):
    coverage: Coverage
    chunks: list[Chunk]
    total_chunks: int
    next_cursor: int | None = Field(description=MORE)


class File(BaseModel):
    path: str
    files: int | None = Field(description="For a folder, how many it holds")
    bytes: int | None


class Files(BaseModel):
    entries: list[File]
    next_cursor: int | None = Field(description=MORE)


class Heading(BaseModel):
    section: int = Field(description="Pass this to read_section")
    title: str
    level: int
    attachment: str | None
    first_page: int
    last_page: int


class Outline(BaseModel):
    coverage: Coverage
    metadata: dict[str, str | None]
    headings: list[Heading]
    deeper_headings: int = Field(description="How many more a greater `depth` gives")
    next_cursor: int | None = Field(description=MORE)


class Hit(Located):
    text: str = Field(description="The sentence or table row, word for word")
    label: str = Field(description="What stands before it")
    section: str
    status: Status


class Hits(BaseModel):
    coverage: Coverage
    hits: list[Hit]
    total_hits: int
    next_cursor: int | None = Field(description=MORE)


class Named(BaseModel):
    """A field's value, while a notice is cut into parts."""

    name: str
    value: FieldValue


class Matrix(BaseModel):
    coverage: Coverage
    problems: list[Problem]
    fields: dict[str, list[FieldValue]] = Field(description="The value in force comes first")
    files: list[PackageFile]
    documents: list[RequiredDocument] = Field(description="The checklist of what to submit")
    criteria: list[Criterion]
    changes: list[Change] = Field(description="What the amendments altered")
    requirements: list[Requirement]
    total_requirements: int
    next_cursor: int | None = Field(description=MORE)


def _listed(numbers: Iterable[int]) -> str:
    return shorten(page_list(numbers), LONGEST_PAGE_LIST, placeholder=" and more")


def coverage_of(document: DocumentRecord) -> Coverage:
    pages = document.pages
    reasons = sorted({reason for page in pages for reason in page.reasons})
    doubted = dict.fromkeys(page.attachment for page in pages if page.status != "trusted")
    return Coverage(
        status=document.status,
        page_count=document.page_count,
        pages_read=_listed(page.number for page in pages if page.status != "unread"),
        pages_held=_listed(page.number for page in pages if page.status == "review"),
        pages_unread=_listed(page.number for page in pages if page.status == "unread"),
        reasons={
            reason: _listed(p.number for p in pages if reason in p.reasons) for reason in reasons
        },
        files_to_check=shorten(
            "; ".join(filter(None, doubted)), LONGEST_PAGE_LIST, placeholder=" and more"
        ),
        attachments_not_read=document.attachments,
        omissions=omissions(document),
    )


def wire_bytes(value: BaseModel | str) -> int:
    """A result is sent twice: as JSON, and as that JSON in a string."""
    once = value.model_dump_json() if isinstance(value, BaseModel) else _quoted(value)
    return len(once.encode()) + len(_quoted(once).encode())


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def portion[Item: BaseModel](
    items: Sequence[Item], cursor: int, coverage: Coverage | None = None
) -> tuple[list[Item], int | None]:
    """Return the items from `cursor` that fit in one result, but at least one."""
    end, room = cursor, RESULT_BYTES - ENVELOPE_BYTES - (wire_bytes(coverage) if coverage else 0)
    while end < len(items) and ((room := room - wire_bytes(items[end])) >= 0 or end == cursor):
        end += 1
    return list(items[cursor:end]), end if end < len(items) else None


def sent(result: BaseModel) -> CallToolResult:
    """The library's own copy as text is indented, which makes it half as long again."""
    text = TextContent(type="text", text=result.model_dump_json())
    return CallToolResult(content=[text], structured_content=result.model_dump(mode="json"))
