"""What the API accepts."""

from typing import Annotated, Literal

from fastapi import Header, Path
from pydantic import AfterValidator, BaseModel, Field, FiniteFloat, StringConstraints

from everypage.model.errors import UsageError
from everypage.model.geometry import NOWHERE, Box
from everypage.model.records import Page
from everypage.model.wording import printable
from everypage.review.fields import How

LARGEST_ID = 2**62  # SQLite holds no number much larger


def _printable_lines(text: str) -> str:
    return "\n".join(printable(" ".join(line.split())) for line in text.splitlines())


Edges = tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
Text = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=50_000),
    AfterValidator(_printable_lines),
]
Id = Annotated[int, Path(ge=1, lt=LARGEST_ID)]
Index = Annotated[int, Field(ge=0, lt=LARGEST_ID)]
Password = Annotated[str | None, Header(alias="X-Password", description="Percent-encoded")]
Reviewer = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=100),
    AfterValidator(printable),
]


class ByReviewer(BaseModel):
    reviewer: Reviewer
    request: Annotated[str, StringConstraints(max_length=100)] | None = Field(
        None, description="A name of your own. Sent again under it, a decision is not made twice."
    )


class Correction(ByReviewer):
    """Replace the word that has this box and text. No text removes it.

    A word without a box is named by its place among the page's `words`, at a `revision`.
    """

    action: Literal["correct"]
    box: Edges | None = None
    word: int | None = None
    revision: int | None = None
    before: str
    after: Text


class Typing(ByReviewer):
    """Add words in a box. Without a look, `cell` or `after_word` may name their place."""

    action: Literal["type"]
    cell: tuple[Index, Index, Index] | None = None  # table, row and column
    after_word: Index | None = None  # by its place among the page's `words`
    revision: int | None = None
    box: Edges | None = None
    text: Annotated[Text, Field(min_length=1)]


class Approval(ByReviewer):
    action: Literal["approve"]
    revision: int  # of the page as the reviewer saw it


class Rescan(ByReviewer):
    action: Literal["rescan"]
    note: Text = ""
    revision: int | None = None


class Undoing(ByReviewer):
    event: Index


class FieldDecision(ByReviewer):
    field: Annotated[str, StringConstraints(max_length=1000)]
    value: Text = Field(description="Empty says that the notice gives none.")
    how: How = "set"
    index: Index | None = None  # among the field's values
    revision: str | None = None  # of the field, from the notice's `brief`


class CellDecision(ByReviewer):
    row: str  # its ID
    text: str | None = None  # its requirement, as the reviewer saw it
    column: Literal["owner", "response", "status"]
    value: Annotated[Text, Field(max_length=32_000)]  # a spreadsheet's cell holds no more
    before: str | None = None


Decision = Annotated[Correction | Typing | Approval | Rescan, Field(discriminator="action")]


def checked_box(edges: Edges | None, page: Page) -> Box | None:
    if not page.has_look:
        return None
    box = Box(*(round(edge, 2) for edge in edges or NOWHERE)).within(page.width, page.height)
    if box.x1 - box.x0 < 1 or box.bottom - box.top < 1:
        raise UsageError("the box must be x0, top, x1 and bottom of an area on the page")
    return box
