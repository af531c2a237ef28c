"""The records of a notice."""

from typing import Literal

from pydantic import BaseModel

from everypage.model.errors import Exit
from everypage.model.records import PageSource, Status

Kind = Literal["eligibility", "format", "submission", "budget", "technical", "reporting"]


class FieldValue(BaseModel):
    value: str | int | float | None  # None where the quoted text is no valid value
    page: int | None = None  # None for a value that a reviewer typed
    box: tuple[float, float, float, float] | None = None
    text: str = ""  # as the page has it, with its label
    source: PageSource | Literal["human"]
    confidence: float
    status: Literal["trusted", "review"] = "trusted"
    problems: list[str] = []
    reviewer: str | None = None


class Problem(BaseModel):
    """Something about a field or a section that a person must look at."""

    field: str
    code: Literal["missing", "invalid", "conflict", "doubtful", "missing-section"]
    message: str
    page: int | None = None


class Requirement(BaseModel):
    id: str
    section: str
    paragraph: str
    page: int
    text: str
    kind: Kind
    source: PageSource
    confidence: float
    page_status: Status  # the worst among the pages that it lies on


class DoubtedPage(BaseModel):
    page: int
    status: Status
    reasons: list[str]
    message: str


class Notice(BaseModel):
    path: str
    sha256: str
    profile: str
    status: Status
    pages: int
    warnings: list[str]  # what else was left out: attachments, or pages not asked for
    doubted_pages: list[DoubtedPage]
    problems: list[Problem]
    fields: dict[str, list[FieldValue]]
    requirements: list[Requirement]

    @property
    def exit_status(self) -> Exit:
        return Exit[self.status.upper()]
