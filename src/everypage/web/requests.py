"""What the API accepts."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, FiniteFloat, StringConstraints

from everypage.model.errors import UsageError
from everypage.model.geometry import NOWHERE, Box
from everypage.model.serialise import Data
from everypage.model.wording import printable


def _printable_lines(text: str) -> str:
    return "\n".join(printable(" ".join(line.split())) for line in text.splitlines())


Edges = tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
Text = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=50_000),
    AfterValidator(_printable_lines),
]


class ByReviewer(BaseModel):
    reviewer: Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1, max_length=100),
        AfterValidator(printable),
    ]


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
    action: Literal["type"]
    box: Edges | None = None
    text: Annotated[Text, Field(min_length=1)]


class Approval(ByReviewer):
    action: Literal["approve"]
    revision: int  # of the page as the reviewer saw it


class Rescan(ByReviewer):
    action: Literal["rescan"]
    note: Text = ""


class FieldDecision(ByReviewer):
    field: str
    value: Text


Decision = Annotated[Correction | Typing | Approval | Rescan, Field(discriminator="action")]


def checked_box(edges: Edges | None, page: Data) -> Box | None:
    if page["width"] is None:
        return None
    box = Box(*(round(edge, 2) for edge in edges or NOWHERE)).within(page["width"], page["height"])
    if box.x1 - box.x0 < 1 or box.bottom - box.top < 1:
        raise UsageError("the box must be x0, top, x1 and bottom of an area on the page")
    return box
