"""What the tools return. Each says which pages are held or unread, and how to get more."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from pydantic import BaseModel, Field

from everypage.export.notes import omissions
from everypage.model.records import DocumentRecord, PageSource, Status
from everypage.model.wording import page_list
from everypage.notices.models import (
    Change,
    Criterion,
    FieldValue,
    PackageFile,
    Problem,
    RequiredDocument,
    Requirement,
)

Item = TypeVar("Item")


class Coverage(BaseModel):
    status: Status
    page_count: int
    pages_read: str
    pages_held: str = Field(description="Pages whose text may be wrong or partial, like 1-3, 7")
    pages_unread: str = Field(description="Pages whose text is missing")
    reasons: dict[str, str] = Field(description="For each reason, the pages that it concerns")
    attachments_not_read: list[str]
    omissions: list[str] = Field(description="What else is left out")


class Chunk(BaseModel):
    chunk: int
    attachment: str | None = Field(description="Its file, in a ZIP, a folder or the like")
    pages: list[int]
    section: list[str]
    source: PageSource
    status: Status
    text: str


class Text(BaseModel):
    coverage: Coverage
    chunks: list[Chunk]
    total_chunks: int
    next_cursor: int | None = Field(description="Pass this as `cursor` for more; null at the end")


class Matrix(BaseModel):
    coverage: Coverage
    problems: list[Problem]
    fields: dict[str, list[FieldValue]] = Field(description="Given with the first part only")
    files: list[PackageFile] = Field(description="Given with the first part only")
    documents: list[RequiredDocument] = Field(description="The checklist of what to submit")
    criteria: list[Criterion]
    changes: list[Change] = Field(description="What the amendments altered")
    requirements: list[Requirement]
    total_requirements: int
    next_cursor: int | None = Field(description="Pass this as `cursor` for more; null at the end")


def coverage_of(document: DocumentRecord) -> Coverage:
    pages = document.pages
    reasons = sorted({reason for page in pages for reason in page.reasons})
    return Coverage(
        status=document.status,
        page_count=document.page_count,
        pages_read=page_list(page.number for page in pages if page.status != "unread"),
        pages_held=page_list(page.number for page in pages if page.status == "review"),
        pages_unread=page_list(page.number for page in pages if page.status == "unread"),
        reasons={
            reason: page_list(p.number for p in pages if reason in p.reasons) for reason in reasons
        },
        attachments_not_read=document.attachments,
        omissions=omissions(document),
    )


def portion(
    items: Sequence[Item], cursor: int, room: int, size: Callable[[Item], int]
) -> tuple[list[Item], int | None]:
    """Return the items from `cursor` that fit in `room` characters, but at least one."""
    end = cursor
    while end < len(items) and ((room := room - size(items[end])) >= 0 or end == cursor):
        end += 1
    return list(items[cursor:end]), end if end < len(items) else None
