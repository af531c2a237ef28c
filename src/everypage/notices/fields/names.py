"""Finds a notice's title and who issues it, which have no form of their own."""

import re
from collections import Counter
from collections.abc import Iterator

from everypage.model.records import RUNNING
from everypage.notices.fields.mentions import HINTED, LABELLED, STATED, Mention
from everypage.notices.package import Package
from everypage.notices.statements import Statement
from everypage.notices.values.codes import IDENTIFIER, ORGANISATION, organisations_in
from everypage.notices.values.found import Found

TITLE_LABELS = {
    (
        r"(?:funding )?(?:opportunity|program|solicitation|announcement|NOFO|FOA|call"
        r"|RF[PQA]|bid|tender) (?:title|name)"
    ): LABELLED,
    (
        r"(?:project|contract|requirement) (?:title|name)|title of (?:requirement"
        r"|project|work)|name of (?:the )?(?:work|project)"
    ): STATED + 0.3,
    r"title": STATED - 0.3,
    r"subject|description|re": HINTED + 0.8,
}
AGENCY_LABEL = (
    r"(?:federal|awarding|issuing|funding|contracting|state) (?:agency|office|authority)"
    r"(?: name)?|agency(?: name)?|using governmental unit"
    r"|participating organization\(s\)|issued by"
)
CALL = (
    r"(?:(?:notice of )?funding opportunity(?: announcement)?|(?:request|call|invitation)s? "
    r"(?:for|to) (?:competitive |sealed )?(?:proposal|quot(?:e|ation)|application|bid"
    r"|qualification|tender|offer)s?"
    r"|(?:combined )?(?:synopsis/)?solicitation|specifications?|RF[PQAB]|IFB|NOFO)"
)
CALL_FOR = re.compile(
    rf"(?i)^{CALL}(?: ?\(\w+\))?(?: ?(?:no\.?|number|#)? ?[\w-]*\d[\w-]*)?(?::| for| [-–—])? "
)
GENERIC = re.compile(
    r"(?i)^\W*(?:\d+\.|[A-Z]\.|section|part |attachment|exhibit|appendix|amendment|addendum"
    r"|(?:table of )?contents|introduction|overview|summary|background|basic info|key |page "
    r"|note|date|issued|due|.{0,30}\b(?:due date|deadline)|standard form|for$|\w+ information$)"
    rf"|^{CALL}(?: ?\(\w+\))?(?: for)?\W*(?:no\.?|number)?\W*\S*$|solicitation[,/]|(?-i:\bCODE\b)"
    r"|\b(?:offeror|sealed (?:bid|offer)s?|to be completed|incorporates|will|shall)\b|\?$|\|"
    rf"|\b(?:number|no\.)|@|www\.|http|\d{{5}}|:$"
)
BIG_FUNDER = re.compile(
    r"(?i)department of (?:the )?(?:agri|commerce|defense|education|energy|health|homeland"
    r"|housing|interior|justice|labor|state|transport|treasury|veterans|army|navy|air force)"
    r"|national (?:science|institutes|aeronautics|oceanic|endowment)|general services admin"
    r"|environmental protection|european commission"
)
NO_AGENCY = re.compile(r"(?i)state of|small business|contract admin|division of")
OPENING_PAGES = 3
TITLE_LENGTHS = range(8, 240)  # characters


def _labelled(statement: Statement, names: str) -> Found | None:
    """Return the text that follows a label in its statement, or that stands under or beside one."""
    text = statement.text
    if label := re.match(
        rf"(?i)(?:\w{{1,3}}\. ?)?(?:{names})(?: ?: ?| (?=[A-Z])(?<=by )| (?<=name )"
        r"| (?<=title ))(?=\S)",
        text,
    ):
        return Found(label.end(), len(text), text[label.end() :])
    is_under = statement.opens and any(
        re.fullmatch(rf"(?i)(?:\w{{1,3}}\. ?)?(?:{names}):?", each) for each in statement.labels[:1]
    )
    return Found(0, len(text), text) if is_under and not text.endswith(":") else None


def title_mentions(package: Package) -> Iterator[Mention]:
    opening = [each for each in package.statements if each.page_in_file <= OPENING_PAGES]
    repeated = Counter(each.text for each in package.statements if each.kind in RUNNING)
    largest = {each.file: 1.0 for each in opening}
    for each in opening:
        largest[each.file] = max(largest[each.file], _size(each) * _may_be_title(each.text))
    for each in (each for each in package.statements if each.page_in_file <= 3 * OPENING_PAGES):
        for names, strength in TITLE_LABELS.items():
            if (found := _labelled(each, names)) and _may_be_title(str(found.value)):
                is_signed = strength < STATED and (
                    each.page_in_file > OPENING_PAGES
                    or re.search(r"(?i)\bname\b|sign|\b(CLIN|item|qty)\b", each.before)
                )
                yield from [Mention(each, found, strength)] * (not is_signed)
                break
    for each in (
        each for each in opening if not re.search(r"(?i)name and title|signature", each.before)
    ):
        lead = CALL_FOR.match(each.text) or re.match(rf"(?:{IDENTIFIER.pattern}): ", each.text)
        start = lead.end() if lead else 0
        is_announced = bool(
            lead or re.fullmatch(rf"(?i){CALL}(?: ?\(\w+\))?(?: for|:)?\W*\S*|for", each.before)
        )
        text = each.text[start:]
        if (
            _may_be_title(text)
            and not text.endswith(".")
            and each.kind in ("heading", "paragraph")
            and not ORGANISATION.fullmatch(text)
        ):
            place = 0.35 * (each.page_in_file - 1) + 0.6 * (len(text.split()) < 3)
            yield Mention(
                each,
                Found(start, len(each.text), text),
                0.6
                + 2 * _size(each) / largest[each.file]
                + 0.7 * is_announced
                + 0.3 * (each.kind == "heading")
                + 0.6 * (each.kind == "heading" and repeated[each.text] > 0)
                - place,
            )


def _size(statement: Statement) -> float:
    return statement.words[0][1].size + (statement.kind == "heading") * (7 - statement.level) * (
        not statement.page.has_look
    )


def _may_be_title(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    return (
        len(text) in TITLE_LENGTHS
        and letters > 0.6 * len(text)
        and not text[0].islower()
        and not GENERIC.search(text)
        and not ORGANISATION.fullmatch(text)
    )


def agency_mentions(package: Package) -> Iterator[Mention]:
    everything = " ".join(each.text for each in package.statements).lower()
    for each in (each for each in package.statements if each.page_in_file <= 3 * OPENING_PAGES):
        label = _labelled(each, AGENCY_LABEL)
        names = [
            found
            for found in organisations_in(each.text)
            if not label or found.start >= label.start
        ]
        if label and names and names[0].start - label.start < 12:
            yield Mention(each, names[0], LABELLED)
        elif (
            label
            and (
                name := re.match(
                    r"[A-Z][^\d,(/]{3,60}?(?= P\.? ?O\.? |[\d,(/]|$)", str(label.value)
                )
            )
            and not name[0].startswith("CODE")
        ):
            yield Mention(
                each, Found(label.start, label.start + name.end(), name[0].strip()), STATED - 0.5
            )
        for found in names if each.page_in_file <= OPENING_PAGES else ():
            often = min(everything.count(str(found.value).lower()), 30) ** 0.5 / 5
            yield Mention(
                each,
                found,
                HINTED
                - 0.4
                + often
                + 0.6 * bool(BIG_FUNDER.search(str(found.value)))
                + 0.3 * (each.kind == "heading")
                - 0.3 * (each.page_in_file - 1)
                - bool(NO_AGENCY.match(str(found.value))),
            )
