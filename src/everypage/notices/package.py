"""Works out which of a package's files is the notice, and which amend it in what order."""

import re
from collections import defaultdict
from dataclasses import dataclass

from everypage.notices.clauses import standard_wording
from everypage.notices.models import PackageFile
from everypage.notices.places import Places
from everypage.notices.statements import Statement
from everypage.notices.values.dates import Order, order_in

OPENING_STATEMENTS, OPENING_TITLES = 25, 8  # in which a file says what it is
SENTENCE_WORDS = 25  # a shorter one may be repeated in order to put an earlier value back
AMENDS = re.compile(
    r"(?i)amendment of solicitation/|^\W*(?:\w+ ){0,4}(?:amendment|addendum|modification"
    r"|corrigendum)\W*(?:(?:no|number)\W*)?(\d{1,4})\b"
    r"|\bthis (?:document is an |is )?(?:amendment|addendum|corrigendum)\b(?! to (?:FAR|52))"
)
NAMED = re.compile(
    r"(?i)(?:amend\w*?|addend\w*?|corrigend\w*?|(?<![a-z])mod)(?![a-z])[\W_]*(?:no[\W_]*)?"
    r"(\d{1,4}(?!\d))?|[\W_]0(00\d)(?!\d)"
)
FORM_NUMBER = re.compile(r"(?i)amendment/modification (?:number|no\.?) [A-Z]{0,2}(\d{1,6})\b")
ATTACHED = re.compile(
    r"(?i)(?<![a-z])(attach|exhibit|appendix|annex|form|template|pricing|questionnaire|budget)"
)
SOLICITS = re.compile(
    r"(?i)solicitation|request for (propos|quot|appl|bid|qual)|funding opportunity|invitation"
    r"|call for|deadline|due date|evaluation"
)
CANADIAN, AMERICAN = (
    re.compile(r"Canad|Ontario|Alberta|Quebec|Manitoba|British Columbia"),
    re.compile(r"United States|U\.S\.|\bFAR\b|\bCFR\b"),
)


@dataclass(frozen=True)
class Package:
    statements: list[Statement]
    files: dict[str | None, PackageFile]  # the notice, its attachments, and then its amendments
    order: Order
    is_canadian: bool
    places: Places
    reprints: set[Statement]  # that an amendment repeats from the notice, word for word
    standard: set[Statement]  # in clauses that every solicitation has

    def rank(self, statement: Statement) -> int:
        """Return 0 for the notice and its attachments, and from 1 for the amendments in turn."""
        return 0 if statement in self.reprints else self.files[statement.file].amendment or 0


def package_of(statements: list[Statement], places: Places) -> Package:
    by_file: dict[str | None, list[Statement]] = defaultdict(list)
    for each in statements:
        by_file[each.file].append(each)
    numbers = {name: _amendment_number(name or "", own) for name, own in by_file.items()}
    amendments = sorted(
        (name for name in by_file if numbers[name] is not None), key=lambda name: numbers[name] or 0
    )
    others = sorted(
        (name for name in by_file if numbers[name] is None),
        key=lambda name: -_likeness_to_a_notice(name or "", by_file[name]),
    )
    files = {
        name: PackageFile(name=name or places.name, role="attachment" if at else "notice")
        for at, name in enumerate(others)
    }
    files |= {
        name: PackageFile(name=name or places.name, role="amendment", amendment=at)
        for at, name in enumerate(amendments, 1)
    }
    first = {
        each.text for name in others for each in by_file[name] if len(each.words) >= SENTENCE_WORDS
    }
    reprints = {each for name in amendments for each in by_file[name] if each.text in first}
    text = "\n".join(each.text for each in statements)
    return Package(
        statements,
        files,
        order_in(text),
        len(CANADIAN.findall(text)) > 2 * len(AMERICAN.findall(text)) + 1,
        places,
        reprints,
        standard_wording(statements),
    )


def _amendment_number(name: str, statements: list[Statement]) -> int | None:
    """Return 0 for an amendment that has no number, and None for any other file."""
    opening = [each.text for each in statements[:OPENING_STATEMENTS]]
    said = [
        found
        for at, text in enumerate(opening)
        if (found := AMENDS.search(text)) and (at < OPENING_TITLES or not found[1])
    ]
    named = NAMED.search(name.rpartition("/")[2])
    if not said and not (named and not named[2]):
        return None
    on_form = FORM_NUMBER.search(" ".join(opening))
    numbers = [
        on_form and on_form[1],
        *(found[1] for found in said),
        *(named.groups() if named else ()),
    ]
    return int(next(filter(None, numbers), 0))


def _likeness_to_a_notice(name: str, statements: list[Statement]) -> float:
    return sum(bool(SOLICITS.search(each.text)) for each in statements) * (
        0.4 if ATTACHED.search(name.rpartition("/")[2]) else 1
    )
