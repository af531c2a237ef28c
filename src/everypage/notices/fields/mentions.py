"""A value where it stands, with the evidence that it answers a field."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from everypage.notices.statements import Statement
from everypage.notices.values.found import Found

# Evidence is in log odds, roughly: a value under its own label, in a sentence that says what it is,
# and where only its form or its place suggests it.
LABELLED, STATED, HINTED = 5.0, 4.0, 2.5
FURTHER_LABEL = 0.3  # lost for each step to a label that stands further off
SHORT_OPENING, REACH = 24, 220  # characters
HERE = "⟦⟧"  # stands for the value in what cues are matched against
FORMER = re.compile(
    r"(?i)(changed? )?from|was|delete|(old|previous|original|current|existing)(ly)?( \w+){0,3}"
)
LATTER = re.compile(r"(?i)(changed? )?to|now|is|(new|revised|amended|updated|extended)( \w+){0,3}")
QUESTION = re.compile(r"(?i)^\W*(Q|Question) ?#?\d*[:.)] |\?[\"”]?$")


@dataclass(slots=True)
class Mention:
    statement: Statement
    found: Found
    strength: float
    is_replaced: bool = False  # by the wording beside it
    label: str | None = None  # of its cycle
    time: str | None = None
    zone: str | None = None


def surroundings(statement: Statement, found: Found) -> Iterator[tuple[str, float]]:
    """Yield the text around a value, alone and then after each label, with what that costs."""
    text = statement.text
    before, after = (
        text[max(0, found.start - REACH) : found.start],
        text[found.end : found.end + REACH],
    )
    yield before + HERE + after, 0.0
    for step, label in enumerate(statement.labels if len(before) <= SHORT_OPENING else ()):
        yield f"{label.rstrip(':')}: {before}{HERE}{after}", step * FURTHER_LABEL


def is_former(statement: Statement) -> bool:
    """Say whether it stands under a heading or label like `From`, opposite one like `To`."""
    heads = statement.heads
    if heads:
        return bool(
            FORMER.fullmatch("".join(heads[statement.column :][:1]))
            and any(map(LATTER.fullmatch, heads))
        )
    return bool(
        (statement.before.endswith(":") and FORMER.fullmatch(statement.before[:-1]))
        or re.match(r"(?i)(was|delete|previously):", statement.text)
    )


def is_asked(statement: Statement) -> bool:
    """A bidder's question is no word of the funder's."""
    is_under_questions = statement.row and re.match(
        r"(?i)(\w+ )?questions?$", "".join(statement.heads[statement.column :][:1])
    )
    return (
        bool(QUESTION.search(statement.text) or is_under_questions)
        and len(statement.text.split()) > 5
    )
