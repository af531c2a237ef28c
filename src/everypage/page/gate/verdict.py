"""The evidence on which a page is held for a person to look at."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from everypage.model.geometry import Box, around, overlap
from everypage.model.records import Finding, Word
from everypage.model.wording import counted
from everypage.profiles.profile import Profile

DOUBTFUL = 50  # a word below this is more likely wrong than right
PASSAGE_WORDS = 4  # so many doubtful words in a row are a passage that was not really read
FEWEST_FOR_MEAN = 5  # recognised words; the mean of fewer says little of a typed page
UNREAD_EMS = 3.0  # of illegible writing that stands alone; less is a stray mark
UNREAD_POINTS = 60.0  # an area this tall and wide is no stray mark, whatever its shape
FOREIGN_EMS = 4.0
MOST_OF_A_KIND = 25
VALUE = re.compile(r"[$€£¥]\S*\d|\d\S*%|\d\S*\d\S*\d")  # an amount, a date or an identifier
AMOUNT = r"\d{1,3}([.,]\d{3})+|\d[\d,]*[.,]\d\d?"
DATE = r"(\d{4}|[0-3]?\d)\W([0-2]?\d|3[01])\W(\d\d){1,2}"
AMOUNT_OR_DATE = re.compile(rf"[$€£¥%]|^\W*({AMOUNT}|{DATE})\W*$")


def judge(
    words: Sequence[Word], illegible: Sequence[Box], foreign: Sequence[Box], profile: Profile
) -> list[Finding]:
    """Return the reasons to hold a page. `words` are in reading order."""
    kinds = (
        _foreign_script(foreign),
        _low_confidence(words, profile),
        _unread_ink(illegible, words),
        _doubtful_values(words, profile),
    )
    return [finding for kind in kinds for finding in list(kind)[:MOST_OF_A_KIND]]


def _ems(box: Box) -> float:
    width, height = box.x1 - box.x0, box.bottom - box.top
    return max(width, height) / max(0.1, min(width, height))


def _foreign_script(boxes: Sequence[Box]) -> Iterator[Finding]:
    if sum(map(_ems, boxes)) >= FOREIGN_EMS:
        message = (
            "Some text is in a script that this engine cannot read. "
            "Read the file again with --ocr-lang or --engine paddle."
        )
        yield Finding("unknown-script", message, around(boxes))


def _low_confidence(words: Sequence[Word], profile: Profile) -> Iterator[Finding]:
    recognised = [
        word for word in words if word.source == "ocr" and any(map(str.isalnum, word.text))
    ]
    if not recognised or len(recognised) < min(FEWEST_FOR_MEAN, len(words) / 2):
        return
    mean = sum(word.confidence for word in recognised) / len(recognised)
    if mean < profile.confidence_floor:
        message = (
            f"The page is hard to read: about {max(1, round(100 - mean))} words in 100 may "
            "be wrong."
        )
        yield Finding("low-confidence", message, around(recognised))
        return
    for is_doubtful, run in groupby(recognised, key=lambda word: word.confidence < DOUBTFUL):
        if is_doubtful and len(passage := list(run)) >= PASSAGE_WORDS:
            yield Finding(
                "low-confidence",
                f"{counted(len(passage), 'word')} in a row are hard to read.",
                around(passage),
            )


def _unread_ink(boxes: Sequence[Box], words: Sequence[Word]) -> Iterator[Finding]:
    for box in _merged(boxes):
        height = min(box.bottom - box.top, box.x1 - box.x0)
        beside = Box(box.x0 - height, box.top, box.x1 + height, box.bottom)
        if (
            _ems(box) >= UNREAD_EMS
            or height > UNREAD_POINTS
            or any(overlap(beside, word) > 0.05 for word in words)
        ):
            yield Finding("unread-ink", "There is writing here that could not be read.", box)


def _merged(boxes: Sequence[Box]) -> list[Box]:
    """Join the boxes that follow each other on a line."""
    merged: list[Box] = []
    for box in boxes:
        reach = Box(box.x0 - (box.bottom - box.top), box.top, box.x1, box.bottom)
        if merged and overlap(merged[-1], reach) > 0.05:
            merged[-1] = around([merged[-1], box])
        else:
            merged.append(box)
    return merged


def _doubtful_values(words: Sequence[Word], profile: Profile) -> Iterator[Finding]:
    sure = max(profile.value_floor, profile.identifier_floor)
    for word in words:
        if word.source != "ocr" or word.confidence >= sure or not VALUE.search(word.text):
            continue
        is_amount = AMOUNT_OR_DATE.search(word.text)
        if word.confidence < (profile.value_floor if is_amount else profile.identifier_floor):
            yield Finding(
                "doubtful-value",
                f'"{word.text}" may be misread. Check it against the page.',
                around([word]),
            )
