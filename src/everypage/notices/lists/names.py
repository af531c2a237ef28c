"""Knows the names of the documents that applications hold, and their page limits."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from everypage.notices.fields.cues import LIMITED
from everypage.notices.fields.mentions import is_asked
from everypage.notices.statements import Statement
from everypage.notices.values.amounts import counts_in

NOUNS = (
    r"forms?|letters?|narratives?|plans?|budgets?|abstract|summary|r[eé]sum[eé]s?|CVs?|vitae"
    r"|(?:bio)?sketch(?:es)?|certific(?:ate|ation)s?|statements?|proposals?|volumes?|charts?"
    r"|(?:SF|standard form).?(?:\d+\w?|LLL)|W-9|(?:work)?sheets?|(?:cover|title|signature|pricing"
    r"|price|face) page|references|bonds?|affidavits?|questionnaires?|declarations?|schedule"
    r"|quot(?:e|ation)|application|disclosures?"
    r"|acknowledge?ments?|description|justification|submi(?:ssion|ttal)|timeline|strategy|aims"
    r"|bibliography|assurances|matrix|samples|table of contents|approach|agreements?|model"
    r"|template|checklist"
)
NOT_IN_A_NAME = (
    r"an?|the|this|that|these|those|each|any|all|its|their|your|our|of|for|in|on|to|with|and|or"
    r"|by|as|is|are|be|from|including|includes?|submit|provide|attach|upload|complete|contain"
    r"|must|shall|should|may|will"
    r"|which|use|have|sign|submitted|attached|accompanying|individual|said|same|required|plus|one"
    r"|two|three|no|not|separate|brief|detailed|signed|completed|written|entire|following"
    r"|proposed|\w+[’']s"
)
PHRASE = re.compile(
    rf"(?i)(?<![\w’'-])((?:(?!(?:{NOT_IN_A_NAME}) )[a-z][a-z/&-]* "
    rf"(?:and (?=\w+ (?:plan|form|statement)))?){{0,3}})({NOUNS})\b(?: of (?:support|intent"
    r"|commitment|interest|collaboration|transmittal|qualifications|insurance|need))?"
)
WHOLE = re.compile(
    r"(?i)(?:full |final )?(?:application|proposal|submission|submittal|quote|quotation|volume"
    r"|form|plan|description|statement|approach)s?"
)
NAME_REACH = 130  # characters between a document's name and its limit


class Limit(NamedTuple):
    name: str
    pages: int
    statement: Statement


def stems(name: str) -> set[str]:
    words = re.findall(
        r"[a-z]+|\d+[a-z]?", name.lower().replace("standard form", "sf").replace("é", "e")
    )
    return {word.removesuffix("s")[:7] for word in words if not re.fullmatch(NOT_IN_A_NAME, word)}


def page_limits_in(text: str) -> Iterator[tuple[int, int, int]]:
    """Yield each limit, with where its wording starts and ends."""
    for found in counts_in(text) if "age" in text.lower() else ():
        before, after = (
            text[max(0, found.start - 40) : found.start],
            text[found.end : found.end + 40],
        )
        pages = re.match(r"(?i)\)?[ -](?:\w+[ -]){0,2}pages?\b", after)
        is_labelled = re.search(r"(?i)page (?:limit\w*|maximum)\W*(?:is |of )?$", before)
        is_limit = pages and (
            re.search(f"(?i){LIMITED}", before + after)
            or re.search(r"[(|] ?$", before)
            or after.startswith("-page")
        )
        if (is_labelled or is_limit) and isinstance(found.value, int) and found.value:
            yield found.value, found.start, found.end + (pages.end() if pages else 0)


def limits_of(statements: list[Statement]) -> list[Limit]:
    """A limit is for the document named right after it, else before it, else above it."""
    found = []
    for each in (each for each in statements if not is_asked(each)):
        text, since = each.text, 0
        for pages, start, end in page_limits_in(text):
            after = re.match(r" (?:for (?:the |each )?)?", text[end:])
            named = (
                [PHRASE.match(text, end + after.end())]
                if after and (after.end() > 1 or text[end - 5] == "-")
                else []
            )
            own = list(PHRASE.finditer(text[max(since, start - NAME_REACH) : start]))
            # The subject comes first, unless the limit is hung on the last thing named.
            named += (
                own[::-1]
                if own
                and re.fullmatch(
                    r"(?i)\W*(?:of |\w+ to )?(?:(?:\w+ ){0,3}|\W*)", own[-1].string[own[-1].end() :]
                )
                else own
            )
            above = [
                *each.row[: each.column][:1],
                *([each.before] * (not each.row)),
                *each.section[-1:],
            ]
            named += [
                PHRASE.search(label[:NAME_REACH])
                for label in above
                if not own or WHOLE.fullmatch(own[0][0])
            ]
            names = [phrase[0] for phrase in named if phrase]
            if name := next((name for name in names if not WHOLE.fullmatch(name)), None):
                found.append(Limit(name, pages, each))
            since = end
    return found
