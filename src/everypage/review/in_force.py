"""Which of a field's values are in force after a decision, and which changes then still hold."""

from typing import Any

from everypage.notices.fields.deadlines import DEADLINES
from everypage.notices.models import Change, FieldValue, Notice, Requirement
from everypage.review.events import Event

# These can have several values that all hold. Of any other field's, one is the answer.
SEVERAL = (*DEADLINES, "assistance_listing", "naics", "contact_email")
# A value that was out of force has been through none of the checks.
RESTORED = "This is in force again, since the value that replaced it was removed."


def applied(values: list[FieldValue], event: Event, as_read: Notice) -> list[FieldValue]:
    """Return a field's values after a decision. Those given may be changed."""
    detail, name = event.detail, event.detail["field"]
    by_hand = {"source": "human", "confidence": 100, "reviewer": event.reviewer}
    by_hand |= {"status": "trusted", "problems": [], "in_force": True}
    new = FieldValue.model_validate(detail.get("kept", {}) | {"value": detail["value"]} | by_hand)
    if "how" not in detail or (detail["value"] is None and detail["how"] == "set"):
        return [new]  # the notice gives none; or in formats 1 and 2, the value stood alone
    values = [each for each in values if each.value is not None or not each.reviewer]
    if detail["how"] == "add":
        return [*values, new]
    at = _position_of(detail["target"], values)
    target = None if at is None else values[at]
    rest = [each for each in values if each is not target]
    rivalry = {p.message for p in as_read.problems if p.field == name and p.code == "conflict"}
    if detail["how"] == "remove":
        if target and target.in_force:
            _restore_earlier(name, target, rest, as_read.changes)
        if len(_rivals(rest, rivalry)) < 2:
            clear(rest, rivalry)
        rest.sort(key=lambda each: not each.in_force)
        return rest or [FieldValue.model_validate({"value": None} | by_hand)]
    beaten = _beaten(target, values, rivalry, as_read) if name in SEVERAL else rest
    for each in beaten:
        if each.in_force:
            each.in_force, each.status = False, "review"
            each.problems = [f"{event.reviewer} chose another value, so this is not in force."]
    clear(rest, rivalry)
    rest = [each for each in rest if each.in_force or each.value != new.value]
    rest.insert(0 if at is None or beaten or detail["leads"] else at, new)
    return rest


def clear(values: list[FieldValue], messages: set[str]) -> None:
    for each in values:
        each.problems = [message for message in each.problems if message not in messages]
        each.status = each.status if each.problems else "trusted"


def _position_of(target: dict[str, Any] | None, values: list[FieldValue]) -> int | None:
    """A correction on the page may since have changed the value, or else its place."""
    for keys in (("value", "page", "box"), ("value", "page"), ("page", "box")) if target else ():
        for at, each in enumerate(values):
            facts = each.model_dump(mode="json")
            if target and all(facts[key] == target[key] for key in keys):
                return at
    return None


def _rivals(values: list[FieldValue], rivalry: set[str]) -> list[FieldValue]:
    return [each for each in values if each.has_rival and rivalry & set(each.problems)]


def _beaten(
    chosen: FieldValue | None, values: list[FieldValue], rivalry: set[str], as_read: Notice
) -> list[FieldValue]:
    """Return what choosing a value puts out of force, in a field where several can hold."""
    if chosen and not chosen.in_force:
        amendments = {each.name for each in as_read.files if each.role == "amendment"}
        beaten = [each for each in values if each is values[0] or each.file in amendments]
    else:
        beaten = _rivals(values, rivalry)
        if chosen not in beaten:  # a further cycle, which holds together with the first
            beaten = beaten[1:]
    return [each for each in beaten if each is not chosen]


def _restore_earlier(
    name: str, removed: FieldValue, rest: list[FieldValue], changes: list[Change]
) -> None:
    """Put back what a removed value replaced: with a deadline, its other cycles too."""
    in_force = [each for each in rest if each.in_force]
    steps = _leading_to({removed.value}, [each for each in changes if each.what == name])
    earlier = [each for step in steps for each in rest if each.value == step.before]
    if earlier and not any(each.file == removed.file for each in in_force):
        cycles = [each for each in rest if each.file == earlier[0].file]
        restored = cycles if name in DEADLINES else earlier[:1]
    else:
        restored = [] if in_force else rest[:1]
    for each in restored:
        if not each.in_force:
            each.in_force, each.status, each.problems = True, "review", [RESTORED]


def _leading_to(values: set[object], changes: list[Change]) -> list[Change]:
    """Return the changes by which a field came to have these values, from the last."""
    steps: list[Change] = []
    for change in reversed(changes):
        if change.after in values | {step.before for step in steps}:
            steps.append(change)
    return steps


def with_changes_that_stand(notice: Notice) -> Notice:
    """Leave out the changes that reviewers have overruled, and their marks on the matrix."""
    overruled: list[Change] = []
    for name, values in notice.fields.items():
        own = [each for each in notice.changes if each.what == name]
        in_force: set[object] = {e.value for e in values if e.in_force or e is values[0]}
        if own and own[-1].after not in in_force:
            standing = _leading_to(in_force, own)
            overruled += [each for each in own if each not in standing]

    def unmarked(row: Requirement) -> Requirement:
        holds_again = any(
            value.in_force and value.page == row.page and value.text.strip("… ") in row.text
            for change in overruled
            if change.file == row.amended_by
            for value in notice.fields[change.what]
        )
        return row.model_copy(update={"amended_by": None}) if holds_again else row

    changes = [each for each in notice.changes if each not in overruled]
    rows = list(map(unmarked, notice.requirements))
    return notice.model_copy(update={"changes": changes, "requirements": rows})
