"""The records of a notice."""

from typing import Literal

from pydantic import BaseModel

from everypage.model.errors import Exit
from everypage.model.records import PageSource, Status

Kind = Literal["eligibility", "format", "submission", "budget", "technical", "reporting"]
Party = Literal["applicant", "awardee"]  # bound now, or after the award


def spoken(name: str) -> str:
    said = {"uei": "UEI", "naics": "NAICS code", "posted": "posting date"}
    return said.get(name) or name.replace("_due", " deadline").replace("_", " ")


class Located(BaseModel):
    """Where something stands. A value that a reviewer typed stands nowhere."""

    file: str | None = None
    page: int | None = None  # counted through the whole package
    file_page: int | None = None  # within its file; None if earlier pages were not asked for
    box: tuple[float, float, float, float] | None = None


class FieldValue(Located):
    value: str | int | float | None  # None where the quoted text is no valid value
    time_zone: str | None = None  # an IANA name, or `applicant` for the applicant's own
    currency: str | None = None
    label: str | None = None  # what tells a deadline's cycle, or an amount's basis like `per year`
    text: str = ""  # as the page has it, with its label
    source: PageSource | Literal["human"]
    confidence: float  # that this is the answer
    status: Literal["trusted", "review"] = "trusted"
    in_force: bool = True  # False once an amendment has replaced it
    has_rival: bool = False  # as read; a further cycle is no rival
    problems: list[str] = []
    reviewer: str | None = None


class Problem(BaseModel):
    """Something about a field or a section that a person must look at."""

    field: str
    code: Literal["missing", "invalid", "conflict", "doubtful", "missing-section"]
    message: str
    page: int | None = None


class Requirement(Located):
    id: str
    section: str
    paragraph: str
    text: str
    party: Party
    kind: Kind
    source: PageSource
    confidence: float
    page_status: Status  # the worst among the pages that it lies on
    amended_by: str | None = None  # the row that rewords it, or else the amendment that alters it


class RequiredDocument(Located):
    name: str
    page_limit: int | None
    format: list[str]  # rules, word for word
    quote: str


class Criterion(Located):
    name: str
    points: int | float | None  # or a percentage
    quote: str


class Change(Located):
    what: str  # a field, `requirement`, `struck`, or `text` for an amendment's own account
    before: str | int | float | None
    after: str | int | float | None
    quote: str


class PackageFile(BaseModel):
    name: str
    role: Literal["notice", "attachment", "amendment"]
    amendment: int | None = None  # its place among them, from 1


class DoubtedPage(Located):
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
    files: list[PackageFile]
    documents: list[RequiredDocument]
    criteria: list[Criterion]
    changes: list[Change]

    @property
    def exit_status(self) -> Exit:
        return Exit[self.status.upper()]
