"""Finds the standard clauses that a solicitation prints in full, whose values are not its own."""

import re

from everypage.notices.statements import Statement

OPENS = re.compile(r"\b(\d{2,4}\.2\d\d-\d{1,4})\b.{0,160}\([A-Za-z]{3,9}\.? (?:19|20)\d\d\)")
ENDS = re.compile(r"(?i)\(end of (?:clause|provision)")
# Offices write their own instructions, factors, contract type and NAICS code into these.
FILLED_IN = ("52.212-1", "52.212-2", "52.215-1", "52.216-1", "52.204-8", "52.219-1")


def standard_wording(statements: list[Statement]) -> set[Statement]:
    """Return what stands between a clause's title and the note of its end."""
    found: set[Statement] = set()
    start, number = None, ""
    for at, each in enumerate(statements):
        if at and each.file != statements[at - 1].file:
            start = None
        if title := OPENS.search(each.text):
            # A title follows the end of the last clause, or a list of those that are only cited.
            start, number = at, title[1]
        if start is not None and ENDS.search(each.text):
            found.update(statements[start : at + 1] if number not in FILLED_IN else ())
            start = None
    return found
