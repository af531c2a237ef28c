"""Sends to review whatever breaks a field's contract. Nothing is repaired."""

import re
from collections.abc import Iterator
from itertools import combinations

from everypage.model.records import DocumentRecord
from everypage.notices.fields import Found
from everypage.notices.labels import HINTED, SEVERAL_ARE_USUAL
from everypage.notices.models import FieldValue, Problem
from everypage.profiles.profile import Profile

RISING = (
    ("award_floor", "award_ceiling", "total_funding"),
    ("posted", "application_due"),
    ("questions_due", "application_due"),
    ("letter_of_intent_due", "application_due"),
)
FIELD_FLOOR = 80  # a deadline deserves a look sooner than any other figure on its page


def spoken(name: str) -> str:
    return {"uei": "UEI", "posted": "posting date"}.get(name) or name.replace(
        "_due", " deadline"
    ).replace("_", " ")


def problems_of(
    document: DocumentRecord, fields: dict[str, list[Found]], profile: Profile
) -> list[Problem]:
    """Return the problems, and mark the values that have them."""
    held = {page.number for page in document.pages if page.status != "trusted"}
    approved = {page.number for page in document.pages if page.reviewer}
    problems = []
    for name, found in fields.items():
        if not found and name in profile.required_fields:
            problems.append(
                Problem(field=name, code="missing", message=f"No {spoken(name)} was found.")
            )
        for value in (each.value for each in found if each.value.source != "human"):
            flaws = [("invalid", message) for message in value.problems] + list(
                _flaws(name, value, profile, held, approved)
            )
            value.problems.clear()
            problems += [_marked(name, value, code, message) for code, message in flaws]
        problems += _conflicts(name, found)
    return [*problems, *_out_of_order(fields), *_missing_sections(document, profile)]


def _marked(name: str, value: FieldValue, code: str, message: str) -> Problem:
    value.status = "review"
    value.problems.append(message)
    return Problem.model_validate(
        {"field": name, "code": code, "message": message, "page": value.page}
    )


def _flaws(
    name: str, value: FieldValue, profile: Profile, held: set[int], approved: set[int]
) -> Iterator[tuple[str, str]]:
    if (
        value.value is not None
        and name in profile.patterns
        and not re.fullmatch(profile.patterns[name], str(value.value))
    ):
        yield (
            "invalid",
            f'"{value.value}" does not have the form that the {profile.name} profile expects.',
        )
    if value.page in held:
        yield "doubtful", f"The {spoken(name)} comes from page {value.page}, which is not trusted."
    elif value.confidence < max(FIELD_FLOOR, profile.value_floor) and value.page not in approved:
        yield "doubtful", f"The {spoken(name)} may be misread."


def _conflicts(name: str, found: list[Found]) -> Iterator[Problem]:
    stated = [
        f
        for f in found
        if f.value.value is not None and (f.strength > HINTED or name == "opportunity_number")
    ]
    if name not in SEVERAL_ARE_USUAL and len({each.group for each in stated}) > 1:
        message = (
            f"The notice gives more than one {spoken(name)}: "
            + ", ".join(f"{f.value.value} (page {f.value.page})" for f in stated)
            + "."
        )
        problems = [_marked(name, each.value, "conflict", message) for each in stated]
        yield problems[0]


def _out_of_order(fields: dict[str, list[Found]]) -> Iterator[Problem]:
    best = {name: found[0].value for name, found in fields.items() if found}
    for low, high in (pair for names in RISING for pair in combinations(names, 2)):
        first, second = (best[name].value if name in best else None for name in (low, high))
        if isinstance(first, str) and isinstance(second, str):
            relation = "after" * (first != "anytime" and first[:10] > second[:10])
        else:
            relation = "above" * bool(first and second is not None and float(first) > float(second))
        message = f"The {spoken(low)} ({first}) is {relation} the {spoken(high)} ({second})."
        for name in (low, high) if relation else ():
            if best[name].source != "human":
                yield _marked(name, best[name], "invalid", message)


def _missing_sections(document: DocumentRecord, profile: Profile) -> Iterator[Problem]:
    headings = "\n".join(
        " ".join(page.lines_of(b))
        for page in document.pages
        for b in page.blocks
        if b.kind == "heading"
    ).lower()
    for names in profile.expected_sections:
        if not any(name.strip().lower() in headings for name in names.split("|")):
            message = f'No section "{names.replace("|", " or ")}" was found. Pages may be missing.'
            yield Problem(field=f"section: {names}", code="missing-section", message=message)
