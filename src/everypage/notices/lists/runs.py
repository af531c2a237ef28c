"""Finds the lists, tables and runs of headings in a package, each as a series of entries."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from operator import attrgetter
from textwrap import shorten

from everypage.notices.fields.mentions import is_asked
from everypage.notices.statements import Statement

COUNTER = re.compile(
    r"^(?:[☐☒✓•□-] ?|[A-Z\d]{1,2}(?:\.\d{1,2})+\.? |\(?(?:\d{1,2}|[a-zA-Z]|[ivxIVX]{1,4})[.)]"
    r"(?!\d) ?)+"
)
IN_LINE = re.compile(r"(?:^|(?<= ))\(?(\d|[a-h]|i{1,3}|iv|vi{0,3})\) ")
PART = (
    r"(?i:volume|vol\.|tab|part|attachment|appendix|exhibit|annex|factor|criterion"
    r"|section|form|envelope|step) ?#?\S{1,4}"
)
NAME_END = re.compile(
    r"(?<!Vol)(?<!No)(?<!\b[A-Z])[:.;](?: |$)| [-–—] (?=[A-Z]?[a-z]* [a-z])|,? (?<!to )(?:which"
    r"|that|shall|must|should|will|is|are)\b"
    r"| (?=[A-Z\d]\d?\.\d+ [A-Z])| (?=(?:The|This|Each|An?|Offerors?|Provide|Describe"
    r"|Submit) [A-Za-z]+ [a-z])"
)
COLUMN_HEAD = re.compile(
    r"(?i)(\w+ )?(document|component|form|name|file|volume|item|title|criteri\w+|factor"
    r"|description|section|points)s?( name| title)?"
)
FIRSTS = ("1", "a", "A", "i", "I")
LONGEST_NAME, LONGEST_QUOTE = 95, 400  # characters
INTRODUCTION_REACH = 30  # statements before a list or table, among which its introduction is
MOST_WORDS_LISTED = 7  # in each of the names that commas part


@dataclass(slots=True)
class Entry:
    statement: Statement  # its first
    opening: str  # the text that begins with its name
    text: str  # with the rest of its paragraph or row

    @property
    def quote(self) -> str:
        return shorten(self.text, LONGEST_QUOTE, placeholder="…")

    @property
    def name(self) -> str:
        text = COUNTER.sub("", _bold_opening(self.statement, self.opening) or self.opening)
        ends = (found.start() for found in NAME_END.finditer(text))
        # "Volume I: Technical" is one name.
        text = text[: next((end for end in ends if not re.fullmatch(PART, text[:end])), None)]
        text = re.sub(r"[,;]? (and|or)$", "", text.strip(" ,"))
        return text[:LONGEST_NAME].rpartition(" ")[0] if len(text) > LONGEST_NAME else text


def _bold_opening(statement: Statement, text: str) -> str:
    """A name in bold can run into its description with no stop between them."""
    words = [word for _, word in statement.words if any(map(str.isalpha, word.text))]
    bold = list(takewhile(attrgetter("bold"), words))
    if not 1 < len(bold) < len(words) - MOST_WORDS_LISTED or not words[len(bold)].text.istitle():
        return ""
    name, end, _ = text.partition(f"{bold[-1].text} {words[len(bold)].text} ")
    return name + bold[-1].text if end else ""


@dataclass(slots=True)
class Run:
    kind: str  # of its statements, or `sentence` for a list within one
    introduction: str  # the sentence or heading just before it
    section: list[str]
    entries: list[Entry] = field(default_factory=list)


def runs_in(statements: list[Statement]) -> list[Run]:
    """Items and headings belong together by their section and depth, and rows by their table."""
    found, going = list[Run](), dict[object, Run]()
    entry, lists_begun = None, defaultdict[object, int](int)
    for at, each in enumerate(statements):
        if is_asked(each):
            continue
        found += _in_sentence(each)
        if (
            entry
            and not each.row
            and (
                not each.opens
                or (
                    entry.statement.kind == "heading"
                    and statements[at - 1] is entry.statement
                    and each.kind != "heading"
                )
            )
        ):
            entry.text += " " + each.text
        if not each.opens or (each.row and (each.column != _name_column(each) or _is_head(each))):
            continue
        counter = COUNTER.match(each.text)
        kind = "item" if each.kind == "paragraph" and counter else each.kind
        section = each.section[: -1 if kind == "heading" else None]
        place = (each.file, *section)
        lists_begun[place] += kind == "paragraph" and each.text.endswith(":")
        key: tuple[object, ...] = (place, kind, each.level, len(each.row))
        if kind == "item":
            key += (
                (_style(counter[0]),)
                if counter
                else (lists_begun[place], *map(id, each.leads[-1:]))
            )
        is_new_table = (
            each.row
            and each.paragraph == "row 2"
            and any(map(COLUMN_HEAD.fullmatch, each.heads))
            and key in going
            and going[key].entries[-1].statement.heads != each.heads
        )
        if (
            key not in going
            or is_new_table
            or (kind == "item" and counter and counter[0].strip("(). ") in FIRSTS)
        ):
            before = statements[max(0, at - INTRODUCTION_REACH) : at]
            lead = (
                each.leads[-1].text
                if each.leads
                else next((b.text for b in reversed(before) if not b.row), "")
            )
            going[key] = Run(kind, lead * (kind != "heading"), section)
            found.append(going[key])
        entry = Entry(each, each.text, " | ".join(each.row) if each.row else each.text)
        going[key].entries.append(entry)
    return found


def _style(counter: str) -> str:
    """Return the same for `(a)` and `(b)`, and another for `(ii)` or `1.`."""
    counter = re.sub(r"\b[ivx]{1,4}\b", "*", counter.strip(), flags=re.IGNORECASE)
    return re.sub("[A-Z]", "A", re.sub("[a-z]", "a", re.sub(r"\d+", "1", counter)))


def _in_sentence(statement: Statement) -> Iterator[Run]:
    text = statement.text
    marks = [
        found
        for found in IN_LINE.finditer(text)
        if found.start() > 8
        and not re.search(
            r"(?i)(one|two|three|four|five|six|seven|eight|nine) $", text[: found.start()]
        )
    ]
    if len(marks) > 1 and marks[0][1] in FIRSTS:
        lead = text[: marks[0].start()]
        names = [
            text[one.end() : two and two.start()]
            for one, two in zip(marks, [*marks[1:], None], strict=True)
        ]
    else:
        lead, _, rest = text.partition(": ")
        names = re.split(r"[,;] (?:and )?| and (?=[^,;]*$)", rest.rstrip("."))
        if len(names) < 2 or any(len(name.split()) > MOST_WORDS_LISTED for name in names):
            return
    yield Run("sentence", lead, statement.section, [Entry(statement, name, name) for name in names])


def _name_column(statement: Statement) -> int:
    def is_name(at: int, cell: str) -> bool:
        is_file_name = at and re.search(r"(?i)file ?name", "".join(statement.heads[at : at + 1]))
        return bool(
            re.search(r"[A-Za-z]{4}|SF.?\d", cell)
            and not re.fullmatch(PART, cell)
            and not is_file_name
        )

    return next((at for at, cell in enumerate(statement.row) if is_name(at, cell)), -1)


def _is_head(statement: Statement) -> bool:
    is_early = statement.paragraph in ("row 1", "row 2") and not re.search(
        r"\d|[☐☒]", "".join(statement.row)
    )
    return is_early and any(map(COLUMN_HEAD.fullmatch, statement.row[:2]))


def counted_parts(statements: list[Statement], noun: str) -> list[Entry]:
    """Return `Factor 1: Approach` and its like, from wherever each number is named."""
    label = re.compile(
        rf"(?<![\w-])(?<!(?i:sub) )(?i:{noun}) ?#?(\d{{1,2}}|[A-H]|[IVX]{{1,4}})\b"
        r"(?!\.\d)[ :.,|–—-]+(?=[A-Z][A-Za-z])"
    )
    named: dict[str, list[Entry]] = defaultdict(list)
    for each, following in zip(statements, [*statements[1:], None], strict=False):
        text = " | ".join(each.row) if each.row and each.opens and not each.column else each.text
        found = [] if is_asked(each) else list(label.finditer(text))
        for one, two in zip(found, [*found[1:], None], strict=False):
            own = text[one.start() : two and two.start()]
            more = f" {following.text}" if following and not two and not each.row else ""
            name = re.split(r" \| | ?\.{3}", text[one.end() : two and two.start()])[0]
            named[one[1]] += [Entry(each, f"{one[0].replace('| ', '')}{name}", own + more)] * bool(
                name
            )
    orders = ([str(n) for n in range(1, 16)], "I II III IV V VI VII VIII".split(), list("ABCDEFGH"))  # noqa: SIM905
    longest = max(
        (
            order[: next((at for at, n in enumerate(order) if not named[n]), None)]
            for order in orders
        ),
        key=len,
    )
    return [_usual(named[number]) for number in longest] if len(longest) > 1 else []


def _usual(entries: list[Entry]) -> Entry:
    """Of the ways that a part is named, take the commonest, and with it the most figures."""
    keys = [re.sub(r"\(.*|\W", "", each.name.lower()) for each in entries]
    counts = Counter(keys)
    key = max(counts, key=lambda key: (counts[key], -len(key)))
    same = [each for each, own in zip(entries, keys, strict=True) if own == key]
    return max(same, key=lambda each: bool(re.search(r"(?i)\d ?(%|point|pts|page)", each.text)))
