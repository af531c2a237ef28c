"""What every kind of value has in common."""

from typing import NamedTuple

Value = str | int | float
DIGIT = "[0-9OolI\ufffd]"  # or what one is misread as, so that a misreading is caught, not skipped


class Found(NamedTuple):
    start: int
    end: int
    value: Value | None  # None where the text only looks like a value
    problem: str = ""
    currency: str | None = None
    is_low_end: bool = False  # of a range
