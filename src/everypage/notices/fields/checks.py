"""Sends to review whatever breaks a field's contract or is not clearly so. Nothing is repaired."""

import re
from collections.abc import Iterator
from itertools import combinations

from everypage.model.records import DocumentRecord
from everypage.notices.fields.amended import Doubts
from everypage.notices.fields.deadlines import CHANGED, DEADLINES
from everypage.notices.fields.ranking import CLEAR, Candidate
from everypage.notices.models import FieldValue, Problem, spoken
from everypage.profiles.profile import Profile

RISING = (
    ("award_floor", "award_ceiling", "total_funding"),
    ("posted", "questions_due", "application_due"),
    ("letter_of_intent_due", "application_due"),
)
FIELD_FLOOR = 80  # a deadline deserves a look sooner than any other figure on its page


def problems_of(
    name: str, found: list[Candidate], profile: Profile, doubts: Doubts
) -> Iterator[Problem]:
    """Yield a field's problems, and mark the values that have them."""
    if not found and name in profile.required_fields:
        yield Problem(field=name, code="missing", message=f"No {spoken(name)} was found.")
    for each in found:
        flaws = [
            ("invalid" if each.value.value is None else "doubtful", message)
            for message in each.value.problems
        ]
        each.value.problems.clear()
        each.value.in_force = not each.is_replaced
        if each.is_replaced and each is not found[0]:
            _marked(name, each.value, "conflict", "This value is no longer in force.")
        else:
            yield from [
                _marked(name, each.value, *flaw) for flaw in [*flaws, *_flaws(name, each, profile)]
            ]
    if name in DEADLINES and found and _is_brought_forward(found):
        message = f"An amendment seems to make the {spoken(name)} earlier, without saying so."
        yield _marked(name, found[0].value, "doubtful", message)
    for message in doubts.about(name, found):
        yield _marked(name, found[0].value, "doubtful", message)
    if rivals := [each.value for each in found if each.is_rival]:
        for value in (rivals := [found[0].value, *rivals]):
            value.has_rival = True
        listed = ", ".join(f"{v.value or v.text} (page {v.page})" for v in rivals)
        message = f"The notice gives more than one {spoken(name)}: {listed}."
        current = [each.value for each in found if not each.is_replaced]
        marks = [_marked(name, value, "conflict", message) for value in current]
        yield from marks[:1]


def _is_brought_forward(found: list[Candidate]) -> bool:
    """Deadlines are nearly always put back, so an earlier date may be that of something else."""
    best, *others = found
    former = [
        str(each.value.value)[:10] for each in others if each.is_replaced and each.value.value
    ]
    is_said = any(CHANGED.search(each.statement.text) for each in best.mentions)
    return max(former, default="") > str(best.value.value)[:10] and not is_said


def _marked(name: str, value: FieldValue, code: str, message: str) -> Problem:
    value.status = "review"
    value.problems.append(message)
    return Problem.model_validate(
        {"field": name, "code": code, "message": message, "page": value.page}
    )


def _flaws(name: str, found: Candidate, profile: Profile) -> Iterator[tuple[str, str]]:
    value, mention = found.value.value, found.mentions[0]
    placed = mention.statement.words_in(mention.found.start, mention.found.end)
    page, sure = placed[0][0], min(word.confidence for _, word in placed)
    if (
        value is not None
        and name in profile.patterns
        and not re.fullmatch(profile.patterns[name], str(value))
    ):
        yield (
            "invalid",
            f'"{value}" does not have the form that the {profile.name} profile expects.',
        )
    if page.status != "trusted":
        yield "doubtful", f"The {spoken(name)} comes from page {page.number}, which is not trusted."
    elif sure < max(FIELD_FLOOR, profile.value_floor) and not page.reviewer:
        yield "doubtful", f"The {spoken(name)} may be misread."
    if found.is_replaced:
        yield "doubtful", f"The {spoken(name)} was changed, and the new one was not found."
    elif max(each.strength for each in found.mentions) < CLEAR and not found.is_rival:
        yield "doubtful", f"Nothing says plainly that this is the {spoken(name)}."


def out_of_order(fields: dict[str, list[FieldValue]]) -> Iterator[Problem]:
    best = {name: values[0] for name, values in fields.items()}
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


def missing_sections(document: DocumentRecord, profile: Profile) -> Iterator[Problem]:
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
