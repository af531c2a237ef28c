"""Doubts a value that an amendment may have changed in words that were not understood."""

import re
from collections import Counter
from collections.abc import Iterator

from everypage.notices.fields.mentions import is_asked
from everypage.notices.fields.ranking import CLEAR, Candidate
from everypage.notices.models import spoken
from everypage.notices.package import Package
from everypage.notices.statements import Statement

CHANGES = re.compile(
    r"(?i)\b(?:extend|exten[st]ion\b|postpon|chang|revis|replac|increas|decreas|lower|reduc|rais"
    r"|mov|reschedul|delay|waiv|remov|delet|correct)(?:e|e?d|es|s|ing)?\b"
    r"|\b(?:now|no longer|instead|until further notice|amended to)\b|\b(?:more|additional|extra) "
    r"(?:\w+ )?(?:days|weeks?|time)\b"
)
SUBJECTS = {
    "application_due": (
        r"due date|\bdue\b(?! to)|deadline|closing|\bbid opening|receipt of (?:offers"
        r"|proposals|quotes|bids)|to (?:respond|apply|submit (?:\w+ )?(?:bids|proposals))"
    ),
    "questions_due": (
        r"(?:questions?|inquiries)\b.{0,30}(?:due|deadline|period|until)"
        r"|(?:deadline|date) for (?:\w+ )?questions"
    ),
    "letter_of_intent_due": r"letters? of (?:intent|inquiry).{0,30}(?:due|deadline)",
    "award_ceiling": r"maximum (?:award|grant|request)|ceiling|award (?:amount|size|cap)",
    "total_funding": r"total funding|funds available|available funding",
    "cost_share": r"cost[ -]?shar|\bmatch(?:ing)?\b",
    "page_limit": r"page (?:limit|count|maximum)",
    "set_aside": r"set[ -]aside",
}
STAYS = re.compile(
    r"(?i)\bnot\b|\bno\b(?! l(?:ater|onger))|unchanged|remain|\bmay\b(?! \d)|\bif\b"
    r"|hour and date specified|reserves"
)
AGREED = re.compile(
    r"(?i)\W*(?:(?:A|Answer|Response) ?\d*\W+)?(?:yes|agreed|granted|correct|approved)\b"
)
CANCELLED = re.compile(
    r"(?i)\b(?:this|the) (?:[\w-]+ ){0,3}(?:solicitation|RF[PQAB]|proposals?|NOFO|opportunity"
    r"|call|tender|bids?|procurement)\b(?: \S*\d\S*)? (?:is|has been) (?:hereby )?(?:cancell?ed"
    r"|withdrawn|rescinded|suspended)"
)
OPENING_PAGES = 12  # after these, an amendment mostly reprints the notice
SHORT_NOTE = 40  # statements; an attachment this short may be a message that amends


class Doubts:
    def __init__(self, package: Package, unread: str) -> None:
        """`unread` lists the pages that were not read."""
        self._package, self._unread = package, unread
        statements, sizes = package.statements, Counter(each.file for each in package.statements)
        first = {each.text for each in statements if package.files[each.file].role == "notice"}
        self._cancelled = [each for each in statements if _cancels(each)]
        self._changing = [
            each
            for each, reply in zip(statements, [*statements[1:], None], strict=False)
            if (package.rank(each) or sizes[each.file] <= SHORT_NOTE)
            and each.page_in_file <= OPENING_PAGES
            and each.text not in first
            and _changes_something(each, reply)
        ]

    def about(self, name: str, found: list[Candidate]) -> Iterator[str]:
        if not found or name not in SUBJECTS:
            return
        if name.endswith("_due") and self._cancelled:
            yield f'It seems to be cancelled: "{self._cancelled[0].text}"'
        understood = {
            each.statement
            for candidate in found
            for each in candidate.mentions
            if each.strength >= CLEAR - 0.5 and self._package.rank(each.statement)
        }
        for each in self._changing:
            rank = self._package.rank(each) or float("inf")
            if rank > found[0].rank and each not in understood and _is_about(name, each.text):
                where = self._package.places.of(each.words)
                yield f'{where["file"]} may change the {spoken(name)}: "{each.text[:300]}"'
                break
        if self._unread and name == "application_due":
            yield f"What was not read may change the deadline (pages: {self._unread})."


def _cancels(statement: Statement) -> bool:
    is_supposed = re.search(r"(?i)\b(if|event|when|unless|should|whether|until)\b", statement.text)
    return bool(CANCELLED.search(statement.text) and not is_supposed and not is_asked(statement))


def _changes_something(statement: Statement, reply: Statement | None) -> bool:
    if is_asked(statement):
        return bool(reply and AGREED.match(reply.text) and CHANGES.search(statement.text))
    return bool(CHANGES.search(statement.text) and not STAYS.search(statement.text))


def _is_about(name: str, text: str) -> bool:
    others = ("questions_due", "letter_of_intent_due") * (name == "application_due")
    is_another = any(re.search(f"(?i){SUBJECTS[other]}", text) for other in others)
    return bool(re.search(f"(?i){SUBJECTS[name]}", text)) and not is_another
