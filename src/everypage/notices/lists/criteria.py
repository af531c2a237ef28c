"""Lists the criteria by which applications are judged, with their weights."""

import re
from itertools import accumulate

from everypage.notices.lists.runs import COUNTER, Entry, Run, counted_parts
from everypage.notices.models import Criterion
from everypage.notices.package import Package

_FIGURE = r"(\d{1,3}(?:,\d{3})?(?:\.\d+)?)"
POINTS = re.compile(
    rf"(?i)(?:\d+ ?(?:-|–|to) ?)?{_FIGURE} ?(?:(?:total |possible |maximum )?(?:points?|pts\.?"
    r"|marks)\b(?! (?:font|type|size))|(?:%|percent)(?= ?(?:[).:;|–-]|$|weight|of (?:the )?"
    rf"(?:total|overall|score|evaluation)|(?-i:[A-Z]))))|(?:points|weight|score)\w*\W+{_FIGURE}"
)
WEIGHT_HEAD = re.compile(r"(?i)points?\b|weight|marks?\b|score|percent|%")
JUDGING = re.compile(
    r"(?i)(?:evaluat|review|select|award|scor|assess|rating|merit)\w* (?:\w+ )?(?:criteri|factor)"
    r"|(?:criteri\w+|factors?) (?:for|of) (?:award|evaluat|select)|basis (?:for|of) award"
    r"|^\W*(?:\w{1,3}\. )?(?:criteria|evaluation|scoring)\W*$"
)
INTRODUCES = re.compile(
    r"(?i)\b(?:evaluat|assess|scor|judg|review|rat(?:e|ing)|rank)\w*.{0,100}(?:criteria|factors"
    r"|following|based on)|(?:criteria|factors)\b.{0,60}\b(?:used|evaluat|consider)"
)
COUNTED = re.compile(
    r"(?i)^(?:evaluation )?(?:factor|criteri(?:on|a)) ?#?(?:\d\d?|[A-H]|[IVX]+)\b\W*"
)
TOTAL = re.compile(r"(?i)^\W*(?:(?:sub|grand |maximum )?total|maximum|overall)\b")
NO_CRITERION = re.compile(
    r"(?i)^(?:general$|the government|for |whose |when |are |\d)|^appendix|basis (?:of|for) award"
    r"|relative importance|instructions|selection process|rating factors|^submissions$"
)
NOT_JUDGING = re.compile(
    r"(?i)eligib|responsibility determination|invoice|payment|CPARS|task order|protest"
    r"|human subjects|vertebrate|performance standard"
)
NIH_CRITERIA = ("Significance", "Investigator(s)", "Innovation", "Approach", "Environment")
USUAL_TOTALS = (100, 1000)
COUNTED_SCORE = 3.6  # of numbered factors: above any plain list, and below one that adds up
LONGEST_LIST, NEAR_ITS_NAME = 15, 130  # entries; and characters


def criteria_of(runs: list[Run], package: Package) -> list[Criterion]:
    """Of several stages' criteria the last is taken, since that is the full application's."""
    lists = [each for run in runs for each in _lists_in(run)]
    if factors := [
        (each, _points(each))
        for each in counted_parts(package.statements, "factor|criterion|criteria")
        if _name(each)
    ]:
        is_whole = sum(points or 0 for _, points in factors) in USUAL_TOTALS
        lists.append((COUNTED_SCORE + 3 * is_whole, factors))
    headed = {each.text: each for each in reversed(package.statements) if each.kind == "heading"}
    if len(scored := [headed[name] for name in NIH_CRITERIA if name in headed]) > 3:
        lists.append(
            (COUNTED_SCORE, [(Entry(each, each.text, each.text), None) for each in scored])
        )
    score, entries = max(reversed(lists), key=lambda each: each[0], default=(0.0, []))
    return [
        Criterion(
            name=_name(entry),
            points=points,
            quote=entry.quote,
            **package.places.of(entry.statement.words),
        )
        for entry, points in entries
        if score > 0
    ]


def _lists_in(run: Run) -> list[tuple[float, list[tuple[Entry, float | None]]]]:
    entries = [
        (each, _points(each))
        for each in run.entries
        if not TOTAL.match(each.name) and _name(each) and not NO_CRITERION.search(_name(each))
    ]
    near = 1.5 * bool(INTRODUCES.search(run.introduction)) + (
        1.5
        if JUDGING.search("".join(run.section[-1:]))
        else 0.8 * any(map(JUDGING.search, run.section))
    )
    near += 1.5 * bool(
        entries and re.search(r"(?i)criteri|factor", " ".join(entries[0][0].statement.heads))
    )
    near -= 2 * bool(NOT_JUDGING.search(run.introduction + "".join(run.section[-1:])))
    weighted = _outermost([each for each in entries if each[1]])
    found = []
    if 1 < len(weighted) <= LONGEST_LIST:
        is_whole = sum(points or 0 for _, points in weighted) in USUAL_TOTALS
        unscored = [
            each
            for each in entries
            if each in weighted or re.search(r"(?i)pass ?/ ?fail", each[0].text)
        ]
        says_points = any(
            re.search(r"(?i)point|marks|\d ?%\)", each.text + " ".join(each.statement.heads))
            for each, _ in weighted
        )
        found.append(
            (
                (3.0 if is_whole else 1.0)
                + near
                + says_points
                - 3.2 * (near <= 0 and not (says_points and is_whole)),
                unscored,
            )
        )
    is_announced = (
        run.kind == "heading"
        or INTRODUCES.search(run.introduction)
        or run.entries[0].statement.heads
        or JUDGING.fullmatch(COUNTER.sub("", run.introduction).rstrip("s:a"))
    )
    if 1 < len(entries) <= LONGEST_LIST and run.kind != "paragraph" and is_announced:
        short = sum(len(_name(each).split()) <= 8 for each, _ in entries) / len(entries)
        found.append(
            (
                near
                - 1.8
                + short
                + 0.4
                * (run.kind == "heading")
                * bool(re.search(r"(?i)criteria", "".join(run.section[-1:])))
                - 0.4 * (run.kind in ("heading", "sentence")),
                entries,
            )
        )
    return found


def _outermost(entries: list[tuple[Entry, float | None]]) -> list[tuple[Entry, float | None]]:
    """Leave out the parts that follow a criterion and add up to its points."""
    for total in USUAL_TOTALS:
        if sum(points or 0 for _, points in entries) == total:
            return entries
    kept, at = [], 0
    while at < len(entries):
        kept.append(entries[at])
        sums = accumulate(points or 0 for _, points in entries[at + 1 :])
        at += 1 + next(
            (
                count
                for count, so_far in enumerate(sums, 1)
                if so_far == entries[at][1] and count > 1
            ),
            0,
        )
    return kept


def _points(entry: Entry) -> float | None:
    statement = entry.statement
    if statement.row:
        if statement.row[statement.column].startswith("•"):
            return None
        cells = statement.row[statement.column + 1 :]
        heads = statement.heads[statement.column + 1 :]
        is_weighed = (
            WEIGHT_HEAD.search(" ".join(statement.heads))
            or not statement.heads
            or re.search(r"\d", statement.heads[-1])
        )
        own = [cell for cell, head in zip(cells, heads, strict=False) if WEIGHT_HEAD.search(head)]
        for cell in [*own, *cells] if is_weighed else ():
            if found := re.fullmatch(
                rf"(?i)(?:0 ?[-–] ?)?{_FIGURE} ?(?:%|points?|pts\.?|marks)?", cell
            ):
                return _number(found[1])
    found = POINTS.search(entry.text)
    found = (
        found
        if found and (found.start() < NEAR_ITS_NAME or entry.text[found.end() :].strip(" .") == ")")
        else None
    )
    return _number(found[1] or found[2]) if found else None


def _number(text: str) -> float:
    number = float(text.replace(",", ""))
    return int(number) if number == int(number) else number


def _name(entry: Entry) -> str:
    name = COUNTED.sub("", entry.name)
    name = re.sub(r"(?i)\([^)]*(?:points?|pts|%|percent|marks|pass ?/ ?fail)[^)]*\)?", "", name)
    return POINTS.sub("", name).strip(" :–—-,(")
