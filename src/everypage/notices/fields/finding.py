"""Gathers every mention of every field in a package."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from everypage.notices.fields.amended import CHANGES
from everypage.notices.fields.cues import FIELDS, Field
from everypage.notices.fields.deadlines import date_mentions
from everypage.notices.fields.mentions import (
    HINTED,
    LABELLED,
    STATED,
    Mention,
    is_asked,
    is_former,
    surroundings,
)
from everypage.notices.fields.names import agency_mentions, title_mentions
from everypage.notices.fields.ranking import AMENDABLE
from everypage.notices.package import Package
from everypage.notices.statements import Statement
from everypage.notices.values.amounts import amounts_in
from everypage.notices.values.codes import AGENCY_FORMS, FEDERAL_NUMBER
from everypage.notices.values.dates import DATE, dates_in
from everypage.notices.values.found import Found

IN_AN_ATTACHMENT = 0.6  # lost there, since forms and templates have values of their own
IN_A_CLAUSE = 2.7  # which leaves only a value under its own label, and untrusted
BECOMES = re.compile(r"(?i)(?:\W*pages)?\W*(?:to|with|by|to read|becomes)\W*")
KNOWN_NUMBER = re.compile("|".join([*AGENCY_FORMS.values(), FEDERAL_NUMBER]))
HELP_DESK = re.compile(
    r"(?i)help|support|service|grantsinfo|era@|fastlane|rgov|pubs@|hotline|no-?reply"
    r"|ombuds|foia|example\.com|civilrights"
)


def mentions_in(package: Package) -> dict[str, list[Mention]]:
    found: dict[str, list[Mention]] = defaultdict(list)
    for name, mention in date_mentions(package):
        found[name].append(mention)
    found["title"], found["agency"] = list(title_mentions(package)), list(agency_mentions(package))
    for statement in package.statements:
        nearby = " ".join([statement.text, *statement.labels])
        for name, field in FIELDS.items():
            if field.topic.search(nearby):
                found[name] += _by_cues(name, field, statement, package)
    for name, own in found.items():
        own += list(_substitutes(name, own, package))
    for mention in (each for own in found.values() for each in own):
        mention.strength -= IN_AN_ATTACHMENT * (
            package.files[mention.statement.file].role == "attachment"
        )
        mention.strength -= IN_A_CLAUSE * (mention.statement in package.standard)
        mention.is_replaced |= bool(package.rank(mention.statement)) and is_former(
            mention.statement
        )
    if len({str(each.found.value).lower() for each in found["contact_email"]}) == 1:
        for mention in found["contact_email"]:  # the only address that the package gives
            mention.strength += (STATED - HINTED) * (mention.strength >= HINTED)
    return {
        name: [each for each in own if not is_asked(each.statement)] for name, own in found.items()
    }


def _substitutes(name: str, known: list[Mention], package: Package) -> Iterator[Mention]:
    """An amendment may name a field only by its value: `replace March 1 with March 8`."""
    field = FIELDS.get(name)
    finder = field.finder if field else partial(dates_in, order=package.order)
    values = {each.found.value for each in known if each.strength >= STATED} - {None}
    for each in filter(package.rank, package.statements if name in AMENDABLE else ()):
        is_about = CHANGES.search(each.text) and (not field or field.topic.search(each.text))
        for old, new in pairwise(finder(each.text) if is_about else ()):
            if old.value in values and BECOMES.fullmatch(each.text[old.end : new.start]):
                values.add(new.value)
                yield Mention(each, old, LABELLED, is_replaced=True)
                yield Mention(each, new, LABELLED)


def _by_cues(name: str, field: Field, statement: Statement, package: Package) -> Iterator[Mention]:
    finder = (
        partial(amounts_in, dollars="CAD")
        if field.finder is amounts_in and package.is_canadian
        else field.finder
    )
    for found in finder(statement.text):
        strength, texts = _by_form(name, statement, found), list(surroundings(statement, found))
        if strength < 0:
            continue
        for text, cost in texts:
            weights = [weight for cue, weight in field.cues if cue.search(text)]
            if (best := max(weights, default=0)) > 0:
                strength = max(
                    strength, best - cost + sum(weight for weight in weights if weight < 0)
                )
        if strength > 0:
            yield Mention(
                statement,
                found,
                strength
                - 2.5 * bool(name == "contact_email" and HELP_DESK.search(str(found.value))),
            )


def _by_form(name: str, statement: Statement, found: Found) -> float:
    """Return what a value's own wording says of it, or less than 0 if it cannot be the answer."""
    text = statement.text[found.start : found.end]
    if name == "opportunity_number":
        if DATE.fullmatch(text) or re.fullmatch(
            r"\d\d?\.[\d.-]+|(19|20)\d\d|\d{1,3}|\d{3}-\d{3}-\d{4}", text
        ):
            return -1
        is_first = statement.page_in_file == 1 and not found.start
        return (STATED if is_first and statement.kind == "heading" else HINTED) * bool(
            KNOWN_NUMBER.fullmatch(text)
        )
    if name == "cost_share":
        return STATED * bool(
            re.search(r"(?i)cost[ -]?shar|match", text)
            and not re.search(r"(?i)\b(if|unless|when)\b", statement.text)
        )
    return (
        -1
        if (name == "award_ceiling" and found.is_low_end)
        or (found.value == 0 and name != "award_floor")
        else 0
    )
