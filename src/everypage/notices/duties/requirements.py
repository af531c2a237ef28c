"""Lists a package's obligations, one sentence a row and word for word."""

import re
from collections.abc import Iterator, Sequence

from everypage.model.records import RUNNING, source_of, status_of
from everypage.model.wording import letters_of
from everypage.notices.duties.classifier import Sentence, chances
from everypage.notices.fields.mentions import is_asked
from everypage.notices.models import Kind, Party, Requirement
from everypage.notices.package import Package
from everypage.notices.statements import Statement

# A missed obligation costs an office more than a row too many.
BINDING = 0.3
FEWEST_WORDS, FEWEST_IN_A_HEADING = 2, 6
KINDS: dict[Kind, str] = {
    "eligibility": (
        r"eligib|qualif|regist|sam\.gov|\buei\b|debar|licens|citizen"
        r"|responsib(le|ility)\b"
    ),
    "format": (
        r"\bfont|margin|spac(ed|ing)|page limit|\bpages\b|\bformat|\bpdf\b|file name"
        r"|english|\binch"
    ),
    "submission": (
        r"submi|deadline|\bdue\b|received by|grants\.gov|\bsign|attach|amendment|\bbids?\b"
        r"|\bforms?\b"
    ),
    "budget": r"budget|\bcosts?\b|\$|\bfunds\b|\bpric|payment|invoic|salar|\bmatch|\btax|expen",
    "reporting": r"\breport|audit|\brecords\b|notif|monitor|disclos|performance (data|measure)",
}


def requirements_of(
    package: Package, triggers: Sequence[str]
) -> list[tuple[Statement, Requirement]]:
    """A sentence that another file or page repeats is listed once."""
    rows, seen = list[tuple[Statement, Requirement]](), set[tuple[str, str]]()
    in_force = sorted(
        _binding(package.statements, triggers),
        key=lambda each: package.files[each[0].file].amendment or 0,
    )
    for statement, party in in_force:
        chain = [*statement.leads, statement]
        text = " ".join(each.text for each in chain)
        where = (
            (statement.file or "") if package.rank(statement) else "/".join(statement.section[-1:])
        )
        key = re.sub(r"\W", "", text.lower())
        is_repeat = (
            (key, "") in seen
            if package.files[statement.file].amendment or statement.kind in RUNNING
            else (key, where) in seen
        )
        seen |= {(key, ""), (key, where)}
        if not is_repeat:
            rows.append((statement, _row(len(rows) + 1, chain, party, package)))
    return rows


def _binding(
    statements: list[Statement], triggers: Sequence[str]
) -> Iterator[tuple[Statement, Party]]:
    wanted = re.compile(
        "|".join(rf"(?<!\w){re.escape(each)}(?!\w)" for each in triggers) or "$^", re.IGNORECASE
    )
    titles = {letters_of(each.text) for each in statements if each.kind == "heading"}
    candidates = [each for each in statements if _may_bind(each) and not _points_to(titles, each)]
    judged = chances([sentence_of(each) for each in candidates])
    found: dict[Statement, Party] = {
        each: "applicant" if applicant >= awardee else "awardee"
        for each, (applicant, awardee, _) in zip(candidates, judged.tolist(), strict=True)
        if applicant + awardee > BINDING or wanted.search(each.text)
    }
    # A lead-in has no row of its own if its items carry it.
    carried = {lead for each in found for lead in each.leads}
    return ((each, party) for each, party in found.items() if each not in carried)


def sentence_of(statement: Statement) -> Sentence:
    return statement.text, "".join(lead.text for lead in statement.leads[-1:])


def _points_to(titles: set[str], statement: Statement) -> bool:
    """A line of a table of contents is a heading's words and a page's number."""
    title, _, page = statement.text.rstrip(".").rpartition(" ")
    return page.isdigit() and statement.kind != "heading" and letters_of(title) in titles


def _may_bind(statement: Statement) -> bool:
    fewest = FEWEST_IN_A_HEADING if statement.kind == "heading" else FEWEST_WORDS
    is_long = len(statement.words) >= fewest or bool(statement.leads)
    return is_long and statement.kind != "code" and not is_asked(statement)


def _row(number: int, chain: list[Statement], party: Party, package: Package) -> Requirement:
    own, placed = chain[-1], [each for statement in chain for each in statement.words]
    text, section = (
        " ".join(statement.text for statement in chain),
        " > ".join(chain[-1].section[-2:]),
    )
    scores = {
        kind: 2 * len(re.findall(cues, text.lower())) + bool(re.search(cues, section.lower()))
        for kind, cues in KINDS.items()
    }
    return Requirement(
        id=f"R{number:03}",
        **package.places.of(own.words),
        section=section,
        paragraph=own.paragraph,
        text=text,
        party=party,
        kind=max(scores, key=scores.__getitem__) if any(scores.values()) else "technical",
        source=source_of(word.source for _, word in placed),
        confidence=min(word.confidence for _, word in placed),
        page_status=status_of(page for page, _ in placed),
    )
