"""Weighs a field's mentions against each other, and says whether the best is clearly so."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from everypage.model.records import source_of
from everypage.notices.fields.deadlines import DEADLINES, general_time, in_country, time_alone
from everypage.notices.fields.mentions import STATED, Mention, is_asked
from everypage.notices.models import Change, FieldValue, Located, spoken
from everypage.notices.package import Package
from everypage.notices.values.times import zone_of

WEAKEST, CLEAR = 2.0, STATED  # a weaker value is left out; one this strong may be trusted
MARGIN = 1.2  # by which the best must beat a rival
AGREEMENT = 0.45  # gained for each doubling of a value's mentions
MOST_AGREEMENT, MOST_VALUES = 1.4, 12
SEVERAL_ARE_USUAL = ("assistance_listing", "contact_email", "agency")
AMENDABLE = (
    *DEADLINES,
    "award_floor",
    "award_ceiling",
    "total_funding",
    "expected_awards",
    "cost_share",
    "page_limit",
    "naics",
    "set_aside",
    "project_period",
)
BASIS = re.compile(
    r"(?i)(?: (?:in )?(?:direct|total) costs?| (?:per|a|each) (?:budget )?year| annually)+"
)
CONDITIONED = ("award_floor", "award_ceiling", "cost_share", "page_limit")
CONDITION = re.compile(
    r"(?i)(?: pages)?(?: for [^.$€£]{3,50}(?:[,;]| and| or| but) (?:up to )?[$€£\d]|.{0,80}\b"
    r"(?:all other|except|otherwise)\b)"
)
QUOTE_REACH = 140  # characters on each side of a value


@dataclass(slots=True)
class Candidate:
    mentions: list[Mention]  # the strongest first
    score: float
    rank: int  # of the last amendment that states it
    value: FieldValue
    is_replaced: bool = False
    is_rival: bool = False


def ranked(
    name: str, mentions: list[Mention], package: Package
) -> tuple[list[Candidate], list[Change]]:
    """Return a field's candidates, the one in force first, and how amendments changed it."""
    same: dict[object, list[Mention]] = defaultdict(list)
    for mention in sorted(mentions, key=lambda each: -each.strength):
        same[_identity(mention)].append(mention)
    found = [_candidate(name, own, package) for own in same.values() if own[0].strength >= WEAKEST]
    found.sort(key=lambda each: (each.is_replaced, -each.rank, -each.score))
    if not found:
        return [], []
    cycles = _cycles(found) if name in DEADLINES else []
    best = cycles[0] if cycles else found[0]
    others = [each for each in found if each is not best and each not in cycles]
    for each in others:
        each.is_replaced |= each.rank < best.rank and each.mentions[0].strength >= CLEAR
        is_close = (
            each.score > best.score - MARGIN
            and not each.is_replaced
            and not _agree(name, best, each)
        )
        is_guess = name == "title" and best.score < CLEAR  # and so are its rivals
        each.is_rival = is_close and name not in SEVERAL_ARE_USUAL and not is_guess
    kept = [
        each
        for each in others
        if each.is_rival
        or each.is_replaced
        or (name in SEVERAL_ARE_USUAL[:2] and each.score >= CLEAR)
    ]
    _keep_time(best, kept)
    _set_confidences([*(cycles or [best]), *kept], best)
    changes = [*_changes(name, best, kept, package), *_retimed(name, best, package)]
    return [*(cycles or [best]), *kept][:MOST_VALUES], changes


def _identity(mention: Mention) -> object:
    value = mention.found.value
    if value is None:
        return mention.statement.text[mention.found.start : mention.found.end]
    return re.sub(r"[^\w%.@]", "", value.lower()) if isinstance(value, str) else value


def _candidate(name: str, mentions: list[Mention], package: Package) -> Candidate:
    current = [each for each in mentions if not each.is_replaced]
    rank = max(
        (package.rank(each.statement) for each in current if each.strength >= CLEAR - 0.5),
        default=0,
    ) * (name in AMENDABLE)
    # Its last word counts: an amendment may print the old date after the notice gave it.
    dropped = max(
        (package.rank(each.statement) for each in mentions if each.is_replaced), default=-1
    )
    mentions = sorted(
        current or mentions,
        key=lambda each: (
            package.rank(each.statement) != rank,
            -each.strength,
            each.statement.page.status != "trusted",
        ),
    )
    count = sum(each.strength >= WEAKEST for each in mentions)
    score = max(each.strength for each in mentions) + min(
        MOST_AGREEMENT, AGREEMENT * math.log2(max(count, 1))
    ) * (name != "title")
    return Candidate(mentions, score, rank, _value(name, mentions, package), dropped >= rank)


def _cycles(found: list[Candidate]) -> list[Candidate]:
    """Dates in one sentence, list or column, under one label, are several cycles' deadlines."""

    def place(mention: Mention) -> object:
        statement = mention.statement
        return (
            statement.file,
            statement.section,
            statement.column,
            statement.heads,
            re.sub(r"[\W\d]|\b(st|nd|rd|th)\b", "", mention.label or ""),
        )

    first = found[0].mentions[0]
    cycles = [
        each
        for each in found
        if not each.is_replaced and each.value.value and each.rank == found[0].rank
        and any(place(m) == place(first) and _is_listed_with(m, first) for m in each.mentions)
    ]  # fmt: skip
    return sorted(cycles, key=lambda each: str(each.value.value)) if len(cycles) > 1 else []


def _is_listed_with(mention: Mention, other: Mention) -> bool:
    one, two = mention.statement, other.statement
    is_near = abs(one.page.number - two.page.number) < 2
    return one is two or (
        is_near and (bool(one.heads) or (bool(one.leads) and one.leads == two.leads))
    )


def _agree(name: str, first: Candidate, second: Candidate) -> bool:
    texts = sorted((str(each.value.value).lower() for each in (first, second)), key=len)
    if name == "cost_share":
        return texts[0].endswith("%") and texts[1] == "required"
    return name == "title" and texts[0] in texts[1]


def _keep_time(best: Candidate, others: list[Candidate]) -> None:
    """An amendment that gives only a new day leaves the time as the last one set it."""
    earlier = [
        each
        for each in others
        if each.is_replaced and "T" in str(each.value.value) and any(m.time for m in each.mentions)
    ]
    if (
        earlier
        and best.value.value not in (None, "anytime")
        and not any(m.time for m in best.mentions)
    ):
        last = max(earlier, key=lambda each: each.rank).value
        best.value.value, best.value.time_zone = (
            str(best.value.value)[:10] + str(last.value)[10:],
            last.time_zone,
        )


def _retimed(name: str, best: Candidate, package: Package) -> Iterator[Change]:
    """Give a deadline the time of day that a later amendment sets by itself."""
    value = best.value
    for each in sorted(filter(package.rank, package.statements), key=package.rank):
        is_later = name in DEADLINES and package.rank(each) > best.rank and not is_asked(each)
        if (
            is_later
            and value.value not in (None, "anytime")
            and (time := time_alone(each.text, name))
        ):
            before, value.value = value.value, f"{str(value.value)[:10]}T{time.value}"
            zone = in_country(zone_of(each.text, time), package.is_canadian)
            value.time_zone = zone or value.time_zone
            best.mentions.append(Mention(each, time, STATED))
            if value.value != before:
                value.text += f" Amended: {each.text}"
                place = package.places.of(each.words)
                yield Change(what=name, before=before, after=value.value, quote=each.text, **place)


def _set_confidences(found: list[Candidate], best: Candidate) -> None:
    """The chance of being the answer, against the rivals and against there being none."""
    rivals = sum(math.exp(each.score) for each in found if each.is_rival) + math.exp(WEAKEST - 0.3)
    for each in found:
        total = rivals + math.exp((best if each.is_rival else each).score)
        each.value.confidence = round(
            each.value.confidence * math.exp(each.score) / total * (not each.is_replaced), 1
        )


def _value(name: str, mentions: list[Mention], package: Package) -> FieldValue:
    statement, found = mentions[0].statement, mentions[0].found
    placed = statement.words_in(found.start, found.end)
    words, text = [word for page, word in placed if page is placed[0][0]], statement.text
    quote = _quoted(text, found.start - QUOTE_REACH, found.end + QUOTE_REACH)
    is_bare = (
        len(text) - (found.end - found.start) < 8
        and statement.labels
        and name not in ("title", "agency")
    )
    value = FieldValue(
        value=found.value,
        **package.places.of(placed),
        text=f"{statement.labels[0]} {quote}" if is_bare else quote,
        source=source_of(word.source for word in words),
        confidence=min(word.confidence for word in words),
        problems=[found.problem] * bool(found.problem),
        currency=found.currency,
        label=mentions[0].label if name in DEADLINES else None,
    )
    if found.currency and (basis := BASIS.match(text, found.end)):
        value.label = basis[0].strip()
    if name in CONDITIONED and CONDITION.match(text, found.end):
        value.problems.append(f"The {spoken(name)} is not the same in every case.")
    if name in DEADLINES and found.value not in (None, "anytime"):
        _add_time(value, name, mentions, package)
    return value


def _quoted(text: str, start: int, end: int) -> str:
    """Widen a part to whole words, and show where the sentence was cut."""
    start, end = text.rfind(" ", 0, max(0, start)) + 1, f"{text} ".find(" ", min(end, len(text)))
    return ("… " if start else "") + text[start:end] + (" …" if end < len(text) else "")


def _add_time(value: FieldValue, name: str, mentions: list[Mention], package: Package) -> None:
    timed = [each for each in mentions if each.time and each.strength >= CLEAR - 1]
    latest = [
        each for each in timed if package.rank(each.statement) == package.rank(timed[0].statement)
    ]
    time, zone = (
        (
            timed[0].time,
            next((each.zone for each in timed if each.zone and each.time == timed[0].time), None),
        )
        if timed
        else (None, None)
    )
    if not (time and zone):
        usual_time, usual_zone = general_time(package, name)
        time, zone = time or usual_time, zone or usual_zone
    if len(times := {each.time for each in latest if each.strength >= CLEAR}) > 1:
        value.problems.append(
            "The notice gives more than one time on that day: "
            f"{', '.join(sorted(map(str, times)))}."
        )
    if time:
        value.value, value.time_zone = f"{value.value}T{time}", zone


def _changes(
    name: str, best: Candidate, others: list[Candidate], package: Package
) -> Iterator[Change]:
    steps = [
        *sorted(
            (each for each in others if each.is_replaced),
            key=lambda each: (each.rank, str(each.value.value)),
        ),
        best,
    ]
    for before, after in pairwise(steps):
        if after.rank > before.rank or after is best:
            new = after.value
            yield Change(
                what=name,
                before=before.value.value,
                after=new.value,
                quote=new.text,
                **new.model_dump(include=set(Located.model_fields)),
            )
