"""Lists the documents that an application must hold, with their page limits and format rules."""

import re
from collections.abc import Iterator

from everypage.notices.lists.names import (
    NOUNS,
    PHRASE,
    Limit,
    limits_of,
    page_limits_in,
    stems,
)
from everypage.notices.lists.runs import PART, Entry, Run, counted_parts
from everypage.notices.models import RequiredDocument, Requirement
from everypage.notices.package import Package
from everypage.notices.statements import Statement

DOCUMENT = re.compile(
    rf"(?i)\b(?:{NOUNS}|attachment|appendix|exhibit|annex|pages?|pricing|price|costs?|information"
    r"|documentation|qualifications?|experience|licen[sc]es?|record|capabilit\w+|performance"
    r"|proof|copy|copies|contacts|technical|personnel|support|list|profile|overview|methodology"
    r"|introduction|facilities|insurance|addend\w+|fees?)\b"
)
NO_DOCUMENT = re.compile(
    r"(?i)^(?:required )?(?:attachments|(?:other |standard )?forms|other|total|notes?"
    r"|appendices)$|^(?:for|if|in|\d+ pages?)\b|\bformat|\blimit(?:s|ations)?$"
    r"|^(?:length|organization)$|evaluation (?:factor|criteri)|point of con|period for"
    r"|terms and con|due date|deadline|instructions|\bfont|margins"
)
_OFFER = (
    r"(?:application|proposal|quot(?:e|ation)|bid|offer|response|submi(?:ssion|ttal)"
    r"|package|tender)s?"
)
INTRODUCES = re.compile(
    r"(?i)\b(?:need to|must|should|please) (?:upload|submit|send|attach)(?: us)?:$"
    rf"|\b{_OFFER}\b.{{0,70}}\b(?:includ|consist|contain|compris|accompan|organi[sz]ed|divided"
    rf"|composed)|\b(?:submit|return|attach|enclose|upload|provide|include)\w*\b.{{0,50}}\b"
    rf"(?:following|below)\b.{{0,50}}\b(?:{_OFFER}|documents|forms|volumes)"
    rf"|\bfollowing\b.{{0,30}}(?:documents|forms|volumes|items|attachments|components"
    rf"|materials).{{0,60}}(?:submitted|returned|included|required)|\b(?:offeror|bidder|applicant"
    r"|proposer|respondent|quoter|vendor|you)s? (?:shall|must|should) (?:submit"
    rf"|upload)\b.{{0,40}}(?:following|below)"
)
HEADED = re.compile(
    rf"(?i)check ?list|\b{_OFFER} (?:content|component|document|organi[sz]ation|requirement"
    r"|format|package|volume|material|section|element|preparation)|content"
    rf"(?:s| and form\w*)? of (?:the )?{_OFFER}"
    r"|required (?:\w+ )?(?:document|form|attachment|submi)|documents (?:to be|required)|what to "
    r"(?:submit|include)|how to apply"
)
TABLE_HEADS = re.compile(
    r"(?i)page limit|\b(?:max\w*|no\.|number) (?:of )?pages|file ?name|form name|document name"
    r"|\bcomponent|\bvolume|required (?:doc|form|with)|\bcopies\b"
)
AFTER_AWARD = re.compile(
    r"(?i)invoice|deliverable|after award|post.award|\breport(?:s|ing)\b|contractor shall|protest"
    r"|\b52\.2|evaluat|table of contents"
)
HANDS_IN = re.compile(
    r"(?i)\b(?:submit|include|attach|enclose|upload|return|provide|complete|sign|accompan|consist"
    r"|contain)"
)
CONDITIONAL = re.compile(
    r"(?i)^\W*(?:\w{1,3}[.)] )?(?:if|when|where)\b|\bnot\b|\bmay\b|\bsuccessful\b"
)
KNOWN = re.compile(
    r"(?i)cover|transmittal|narrative|abstract|executive summary|project (?:summary|description)"
    r"|budget|resum|\bCVs?\b|vitae|sketch|letters? of|^SF|W-9|bond|affidavit|questionnaire"
    r"|references$"
    r"|(?:technical|price|cost|business|fee|financial) (?:proposal|volume|quot)|(?:pric\w+|bid"
    r"|cost|fee) (?:sheet|schedule|form|page)|\w (?:plan|form|chart)$|capability statement"
)
FORMAT_RULE = re.compile(
    r"(?i)\bfont|\bpoint type|margins?\b|(?:single|double)[ -]spac|\bPDF\b|\bExcel\b|\bWord "
    r"(?:file|doc|format)|file name|8\.5|8 ?½"
)
DOCUMENT_SHARE = 0.55  # of a list's entries, which must be named like documents
NEARLY_BEST = 0.6  # of the best list's score; forms and attachments are often listed apart
SHORT_LIST = 4  # documents; with fewer, those that sentences ask for are added
MOST_RULES, MOST_WORDS = 6, 13


def documents_of(
    runs: list[Run], rows: list[tuple[Statement, Requirement]], package: Package
) -> list[RequiredDocument]:
    scored = [
        (score, run)
        for run in runs
        if (score := _score(run)) > 0 and run.entries[0].statement not in package.standard
    ]
    best = max((score for score, _ in scored), default=0)
    listed = [
        entry
        for score, run in scored
        if score > NEARLY_BEST * best
        for entry in _wanted(run.entries)
    ]
    asked = [statement for statement, row in rows if row.party == "applicant"]
    limits = sorted(limits_of(package.statements), key=lambda each: -package.rank(each.statement))
    found: list[Entry] = []
    for entry in [*listed, *counted_parts(package.statements, r"volume|vol\.")]:
        if (
            len(entry.name) > 2
            and re.search("[A-Za-z]{2}", entry.name)
            and not NO_DOCUMENT.search(entry.name)
        ):
            found += [entry] * all(_core(entry.name) != _core(other.name) for other in found)
    is_short, binding = len(found) < SHORT_LIST, set(asked)
    more = [
        Entry(each.statement, each.name, each.statement.text)
        for each in limits
        if each.statement in binding and _is_named(each.name)
    ]
    for entry in [*more, *(_asked_for(asked, package) if is_short else ())]:
        found += [entry] * (not any(_is_same(entry.name, other.name) for other in found))
    formats = [
        row
        for _, row in rows
        if row.party == "applicant" and not row.amended_by and FORMAT_RULE.search(row.text)
    ]
    return [
        RequiredDocument(
            name=entry.name[0].upper() + entry.name[1:],
            page_limit=_limit(entry, limits, package),
            format=_rules_for(entry.name, formats),
            quote=entry.quote,
            **package.places.of(entry.statement.words),
        )
        for entry in found
    ]


def _wanted(entries: list[Entry]) -> list[Entry]:
    """Where some are ticked, only those are due."""
    ticked = [each for each in entries if "☒" in each.text]
    return [
        each
        for each in ticked or entries
        if not re.search(r"(?i)(?:[:|]|^[^.]{0,50}) not required\W*$", each.text)
    ]


def _is_named(phrase: str) -> bool:
    """Any plan or form may be meant, unless its name has capitals."""
    is_proper = re.search(r"[A-Z]\w+ (?:Plan|Form|Chart)$", phrase) and not re.search(
        r"(?i)standard form$", phrase
    )
    return bool(
        is_proper
        or (KNOWN.search(phrase) and not re.search(r"(?i)^narrative$|(plan|form|chart)$", phrase))
        or re.search(r"(?i)(work|staffing|management|subcontracting) plan", phrase)
    )


def _core(name: str) -> set[str]:
    return stems(re.sub(rf"^{PART}\W+(?=\w)|\((?!SF)[^)]*\)?", "", name)) - {"form"} or stems(name)


def _is_same(one: str, two: str) -> bool:
    small, large = sorted((_core(one), _core(two)), key=len)
    return bool(small) and small <= large and 3 * len(small) >= len(large)


def _score(run: Run) -> float:
    """Return how much a run looks like the checklist, or 0."""
    first, heading = run.entries[0].statement, " ".join(run.section[-1:])
    if (
        len(run.entries) < 2
        or run.kind not in ("item", "table", "heading", "sentence")
        or AFTER_AWARD.search(f"{heading} {run.introduction}")
    ):
        return 0
    names = [each.name for each in run.entries if not NO_DOCUMENT.search(each.name)]
    fitting = sum(bool(DOCUMENT.search(name)) and len(name.split()) <= MOST_WORDS for name in names)
    share = 2 * fitting / (len(names) + len(run.entries)) * (fitting > 1)
    signs = (
        1.0 * bool(INTRODUCES.search(" ".join([run.introduction, *first.heads])))
        + (1.0 if HEADED.search(heading) else 0.5 * any(map(HEADED.search, run.section[-2:])))
        * (run.kind != "sentence")
        + 1.3 * bool(TABLE_HEADS.search(" ".join(first.heads)))
        + 0.5 * min(2, sum(any(page_limits_in(each.text)) for each in run.entries))
    )
    known = sum(bool(KNOWN.search(name)) for name in names)
    if run.kind == "heading" and 3 * known < len(names):
        return 0  # most such headings are of instructions
    return (
        (signs + 0.15 * min(len(run.entries), 8) + 0.2 * min(known, 5)) * share
        if signs + 0.15 * known >= 1 and share >= DOCUMENT_SHARE
        else 0
    )


def _asked_for(statements: list[Statement], package: Package) -> Iterator[Entry]:
    for each in statements:
        if (
            HANDS_IN.search(each.text)
            and not CONDITIONAL.search(each.text)
            and not AFTER_AWARD.search(" ".join([each.text, *each.section[-1:]]))
        ):
            for phrase in PHRASE.finditer(each.text):
                if _is_named(phrase[0]) and each not in package.standard:
                    yield Entry(each, phrase[0], each.text)


def _limit(entry: Entry, limits: list[Limit], package: Package) -> int | None:
    """An amendment's limit comes before the one that the list gives."""
    statement = entry.statement
    named = [each for each in limits if _is_same(each.name, entry.name)]
    amended = [
        each.pages for each in named if package.rank(each.statement) > package.rank(statement)
    ]
    cells = (
        cell
        for cell, head in zip(statement.row, statement.heads, strict=False)
        if re.search(r"(?i)page", head)
    )
    in_column = [int(found[0]) for cell in cells if (found := re.match(r"\d{1,3}\b", cell))]
    own = [each.pages for each in named if each.statement is statement]
    beside = [pages for pages, _, _ in page_limits_in(entry.text)] * (
        entry.opening in entry.text[: len(entry.opening) + 40]
    )
    return next(iter([*amended, *in_column, *own, *beside, *(each.pages for each in named)]), None)


def _rules_for(name: str, formats: list[Requirement]) -> list[str]:
    """Return the format rules that name a document, or else those that name none."""
    own = [row for row in formats if name.lower() in f"{row.text} {row.section}".lower()]
    general = [row for row in formats if re.search(r"(?i)\bfont|margin|spac", row.text)]
    return [row.text for row in (own or general)[:MOST_RULES]]
