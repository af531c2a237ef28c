"""Scores `notice`: `python -m benchmarks.packages FOLDER [OPTION...]`.

The folder holds a folder for each package, and truth.json, which gives for each by its name:

- fields: the right values of each stated field; absent: the fields that it does not state
- time_zone: the deadline's, or null
- duties: phrases, with whom each binds ("who"), and a "page" where whole pages were labelled
- documents: names with their "pages"; criteria: names with their "points"
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from rapidfuzz import fuzz

from benchmarks.measure import EVERYPAGE, measured, table_head, table_row
from benchmarks.scoring import HALVES, bare

FIGURES = (
    "fields",
    "silent",
    "deadline",
    "zone",
    "duties",
    "found",
    "documents",
    "limits",
    "criteria",
)
SAME_NAME = 90  # percent alike, where one name may hold the other
Trial = tuple[str, bool]  # a figure, and whether one case counts towards it


def is_same(field: str, value: object, wanted: object) -> bool:
    if not isinstance(wanted, str):
        return value == wanted
    if field in ("title", "agency"):
        return fuzz.WRatio(bare(value), bare(wanted)) >= SAME_NAME
    if field == "posted" or field.endswith("_due"):
        return str(value).startswith(wanted[:10] if field == "posted" else wanted)
    return bare(value) == bare(wanted)


def field_trials(notice: dict, truth: dict) -> Iterator[Trial]:
    for field, wanted in (dict.fromkeys(truth["absent"], ()) | truth["fields"]).items():
        first = next(iter(notice["fields"].get(field, [])), defaultdict(str))
        is_right = any(is_same(field, first["value"], each) for each in wanted)
        if wanted:
            yield "fields", is_right
        if first["status"] == "trusted":
            yield "silent", not is_right
        if wanted and field == "application_due":
            yield "deadline", is_right
            if truth["time_zone"]:
                yield "zone", first["time_zone"] == truth["time_zone"]


def duty_trials(notice: dict, truth: dict) -> Iterator[Trial]:
    """A match is a trial on each side, so that the share of successes is F1."""
    rows = [(bare(row["text"]), row["party"]) for row in notice["requirements"]]
    for duty in truth["duties"]:
        named = [party for text, party in rows if bare(duty["phrase"]) in text]
        sides = ["applicant" in named, duty["who"] == "applicant"]
        if "page" in duty:
            yield from [("duties", all(sides))] * sum(sides)
        if duty["who"] != "none":
            yield "found", bool(named)


def list_trials(notice: dict, truth: dict, kind: str) -> Iterator[Trial]:
    unmatched = list(notice[kind]) if truth[kind] else []  # an empty truth was not labelled
    for wanted in truth[kind] or ():
        holding = [each for each in unmatched if bare(wanted["name"]) in bare(each["name"])]
        if match := min(holding, key=lambda each: len(each["name"]), default={}):
            unmatched.remove(match)
        is_right = bool(match) and match.get("points") == wanted.get("points")
        yield from [(kind, is_right)] * (1 + bool(match))
        if wanted.get("pages"):
            yield "limits", match.get("page_limit") == wanted["pages"]
    yield from [(kind, False)] * len(unmatched)


def main(folder: Path, options: list[str]) -> None:
    packages = []
    for name, truth in json.loads((folder / "truth.json").read_text("utf-8")).items():
        done = measured([*EVERYPAGE, "notice", folder / name, "--format", "json", *options])
        notice = json.loads(done.output)
        trials = [*field_trials(notice, truth), *duty_trials(notice, truth)]
        trials += [
            *list_trials(notice, truth, "documents"),
            *list_trials(notice, truth, "criteria"),
        ]
        packages.append(trials)
    table_head("Half", *FIGURES)
    for half, chosen in HALVES.items():
        trials = [trial for package in packages[chosen] for trial in package]
        shares = (fmean(hit for name, hit in trials if name == figure) for figure in FIGURES)
        table_row(half, *(f"{100 * share:.1f}" for share in shares))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
