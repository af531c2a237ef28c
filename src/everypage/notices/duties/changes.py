"""Says what amendments altered in the requirements."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

from everypage.model.records import DocumentRecord, spelled_out
from everypage.notices.fields.amended import OPENING_PAGES
from everypage.notices.fields.mentions import is_asked
from everypage.notices.models import Change, Requirement
from everypage.notices.package import Package
from everypage.notices.places import Places
from everypage.notices.statements import Statement

SAYS_SO = re.compile(
    r"(?i)\b(?:is|are|been) (?:hereby )?(?:amended|revised|replaced|deleted|removed|added|changed"
    r"|modified|updated|corrected|extended|postponed|increased|lowered|reduced|waived|cancell?ed"
    r"|no longer)\b"
    r"|^\W*(?:\w{1,3}[.)] )?(?:to )?(?:delete|replace|remove|revise|update|add|insert)\b"
)
WITHDRAWS = re.compile(
    r"(?i)^(?:the |an? )?(?:requirement (?:for|to \w+) (?:an? |the )?)?([\w -]{6,50}?)s?"
    r"(?: requirement)? (?:is|are|has been|have been) (?:hereby )?(?:deleted|removed|waived"
    r"|no longer)"
)
FORM_WORDING = re.compile(r"(?i)above numbered|as set forth in item|solicitation is amended as set")
ALIKE = 0.8  # of two requirements' words: the same one, reworded
SHINGLE = 3  # words in a row, by which likely pairs are found without comparing all
COMMONEST = 20  # requirements that share a shingle; more, and it is a stock phrase


def reworded(rows: list[tuple[Statement, Requirement]], package: Package) -> Iterator[Change]:
    """Pair each amendment's requirements with those that they reword, and mark the old ones."""
    earlier: dict[tuple[str, ...], list[int]] = defaultdict(list)
    texts = [re.findall(r"\w+", statement.text.lower()) for statement, _ in rows]
    for at, ((statement, row), words) in enumerate(zip(rows, texts, strict=True)):
        shingles, rank = (
            {tuple(words[n : n + SHINGLE]) for n in range(len(words) - SHINGLE + 1)},
            package.rank(statement),
        )
        shared = Counter(
            n
            for each in shingles
            if rank and len(earlier[each]) <= COMMONEST
            for n in earlier[each]
            if package.rank(rows[n][0]) < rank
        )
        for n in sorted(shared, key=lambda n: (-shared[n], -n))[:1]:
            if (
                " ".join(texts[n]) not in " ".join(words)  # or it only quotes the old one
                and SequenceMatcher(None, texts[n], words, autojunk=False).ratio() >= ALIKE
            ):
                rows[n][1].amended_by = row.id
                yield Change(
                    what="requirement",
                    before=rows[n][0].text,
                    after=statement.text,
                    quote=statement.text,
                    **package.places.of(statement.words),
                )
        for each in shingles:
            earlier[each].append(at)


def mark_outdated(
    rows: list[tuple[Statement, Requirement]], outdated: dict[Statement, str], package: Package
) -> None:
    """Name the amendment on each row whose value it replaces, or whose subject it withdraws."""
    withdrawn = [
        (found[1].lower(), each)
        for each in filter(package.rank, package.statements)
        if (found := WITHDRAWS.search(each.text)) and not is_asked(each)
    ]
    for statement, row in rows:
        later = [each for subject, each in withdrawn if subject in row.text.lower()]
        names = [
            package.files[each.file].name
            for each in later
            if package.rank(each) > package.rank(statement)
        ]
        is_old = statement in outdated and row.file != outdated[statement]
        row.amended_by = row.amended_by or (
            outdated[statement] if is_old else next(iter(names), None)
        )


def announced(package: Package) -> Iterator[Change]:
    """Yield the sentences in which amendments say what they change."""
    for each, following in zip(package.statements, [*package.statements[1:], None], strict=False):
        if (
            package.rank(each)
            and each.page_in_file <= OPENING_PAGES
            and SAYS_SO.search(each.text)
            and not (is_asked(each) or FORM_WORDING.search(each.text))
        ):
            text = (
                f"{each.text} {following.text}"
                if following and each.text.endswith(":")
                else each.text
            )
            yield Change(
                what="text", before=None, after=text, quote=text, **package.places.of(each.words)
            )


def struck(document: DocumentRecord, places: Places) -> Iterator[Change]:
    for page in document.pages:
        runs = [
            (cell.words for cell in b.table.cells) if b.table else [(b.words.start, b.words.stop)]
            for b in page.blocks
        ]
        for words in (page.words[start:end] for each in runs for start, end in each):
            if gone := [word.text for word in words if word.struck]:
                kept = " ".join(word.text for word in words if not word.struck)
                yield Change(
                    what="struck",
                    before=" ".join(gone),
                    after=kept or None,
                    quote=spelled_out(words),
                    **places.of_page(page, words),
                )
