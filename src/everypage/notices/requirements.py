"""Lists a notice's obligations, one sentence a row and word for word."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from everypage.layout.document.flow import Flow, Passage
from everypage.model.records import ASIDES, DocumentRecord, Page, Word, source_of, status_of
from everypage.model.wording import BULLETS, MARKER
from everypage.notices.models import Kind, Requirement

OBLIGATION = re.compile(
    r"(?i)\b(shall|must|(is|are|be) (\w+ly |also )?(required|obligated) to|(is|are) (required"
    r"|mandatory|prohibited|not allowed|not permitted)"
    r"|may not|cannot exceed|will not (be )?(accept|consider|review|fund)(ed)?"
    r"|will be (rejected|disqualified|deemed non-?responsive))\b"
)
SENTENCE_BREAK = re.compile(
    r"(?<=[.?!])[\"”')\]⁰¹²³⁴⁵⁶⁷⁸⁹]{0,3}\s+(?=[\"“(\[]?[A-Z]|\([a-z0-9]{1,3}\)\s)"
)
ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Za-z]|Mrs?|Ms|Dr|No|St|Inc|Co|Sec|Pub|Stat|Reg|Regs|Ann|vs|Rev|Jan|Feb|Mar|Aug|Sept?|Oct|Nov|Dec)|^\W*\w{1,3})\.$"
)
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


class Sentence(NamedTuple):
    text: str
    words: list[tuple[Page, Word]]


def requirements_of(document: DocumentRecord) -> list[Requirement]:
    flow, rows = Flow(document), list[Requirement]()
    leads: list[tuple[int, Sentence]] = []  # the sentences that introduce the lists now open
    counted = Counter[tuple[str, ...]]()
    passages = flow.passages()
    for passage, following in zip(passages, [*passages[1:], None], strict=False):
        depth = passage.level if passage.kind == "item" else -1
        if passage.kind not in ASIDES:
            leads = [lead for lead in leads if lead[0] < depth]
        counted[tuple(passage.section)] += passage.kind != "heading"
        sentences = list(_sentences(passage, flow))
        opens_list = (
            following is not None
            and following.kind == "item"
            and following.level > depth
            and passage.kind in ("paragraph", "item")
        )
        for at, sentence in enumerate(sentences):
            chain = [lead for _, lead in leads if at == 0 and passage.kind == "item"] + [sentence]
            if opens_list and at == len(sentences) - 1 and not sentence.text.endswith("."):
                leads = [*(leads if at == 0 else []), (depth, sentence)]
            elif any(OBLIGATION.search(part.text) for part in chain):
                rows.append(_row(len(rows) + 1, passage, chain, counted[tuple(passage.section)]))
    return rows + list(_in_margins(document, len(rows)))


def _in_margins(document: DocumentRecord, before: int) -> Iterator[Requirement]:
    """An obligation in a running header or footer is listed once."""
    flow, seen = Flow(document), set[str]()
    for page, block in (
        (p, b) for p in document.pages for b in p.blocks if b.kind in ("header", "footer")
    ):
        passage = Passage(block.kind, 0, [(page, block)], [])
        for sentence in _sentences(passage, flow):
            if (
                OBLIGATION.search(sentence.text)
                and (key := re.sub(r"\d", "", sentence.text)) not in seen
            ):
                seen.add(key)
                yield _row(before + len(seen), passage, [sentence], 1)


def _sentences(passage: Passage, flow: Flow) -> Iterator[Sentence]:
    if passage.kind != "table":
        yield from _split(
            flow.text_of(passage),
            [(page, w) for page, block in passage.parts for w in page.words[block.words]],
        )
        return
    for page, table in ((page, block.table) for page, block in passage.parts if block.table):
        for cell in table.cells:
            yield from _split(cell.text, [(page, word) for word in page.words[slice(*cell.words)]])


def _solid(text: str) -> int:
    """Count the characters that joining lines leaves alone."""
    return len(text) - text.count(" ") - text.count("-")


def _split(text: str, words: list[tuple[Page, Word]]) -> Iterator[Sentence]:
    ends = list(accumulate(_solid(word.text) for _, word in words))
    start = done = 0
    for stop in [*(found.end() for found in SENTENCE_BREAK.finditer(text)), len(text)]:
        sentence = text[start:stop].strip()
        if stop == len(text) or not ABBREVIATION.search(
            sentence[-12:] if len(sentence) < 6 else "xxxx " + sentence[-12:]
        ):
            first, done = min(len(words) - 1, bisect_right(ends, done)), done + _solid(sentence)
            yield Sentence(
                sentence.lstrip(BULLETS[:-4] + " "),
                words[first : max(first + 1, bisect_right(ends, done))],
            )
            start = stop


def _row(number: int, passage: Passage, chain: list[Sentence], paragraph: int) -> Requirement:
    placed = [each for sentence in chain for each in sentence.words]
    text = " ".join(sentence.text for sentence in chain)
    page, block = passage.parts[0]
    marker = page.words[block.words.start].text
    is_numbered = MARKER.fullmatch(marker) and len(marker) > 1
    scores = {
        kind: 2 * len(re.findall(cues, text.lower()))
        + bool(re.search(cues, " ".join(passage.section[-2:]).lower()))
        for kind, cues in KINDS.items()
    }
    return Requirement(
        id=f"R{number:03}",
        section=" > ".join(passage.section[-2:]),
        paragraph=marker if is_numbered else f"¶{max(1, paragraph)}",
        page=chain[-1].words[0][0].number,
        text=text,
        kind=max(scores, key=scores.__getitem__) if any(scores.values()) else "technical",
        source=source_of(word.source for _, word in placed),
        confidence=min(word.confidence for _, word in placed),
        page_status=status_of(page for page, _ in placed),
    )
