"""The evidence on which a page is held for a person to look at."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from everypage.model.geometry import Box, around
from everypage.model.limits import MOST_OF_A_KIND
from everypage.model.pixels import edges_of, gathered
from everypage.model.records import Finding, Word
from everypage.model.wording import counted
from everypage.page.account import Account
from everypage.page.gate.figures import doubtful_figures
from everypage.profiles.profile import Profile

DOUBTFUL = 50  # a word below this is more likely wrong than right
PASSAGE_WORDS = 4  # so many doubtful words in a row are a passage that was not really read
FEWEST_FOR_MEAN = 5  # recognised words; the mean of fewer says little of a typed page
NEAR_POINTS = 3.0  # unread places this near each other are one
FOREIGN = (
    "Some text is in a script that this engine cannot read. "
    "Read the file again with --ocr-lang or --engine paddle."
)
UNREAD = "There is writing here that could not be read."
RING = "Something is circled here, and text cannot say what that means."
STREAK = "A blank streak cuts through these lines. Scan the page again."


def judge(words: Sequence[Word], account: Account, profile: Profile) -> list[Finding]:
    """Return the reasons to hold a page. `words` are in reading order."""
    recognised = [
        word
        for word in words
        if word.source == "ocr"
        and not (account.labels and word._replace(link=None) in account.labels)
    ]
    kinds = (
        [Finding("unknown-script", FOREIGN, around(account.foreign))] if account.foreign else [],
        _low_confidence(recognised, len(words), profile),
        _at("unread-ink", UNREAD, gathered(edges_of(account.illegible), NEAR_POINTS)),
        _at("unread-ink", STREAK, account.streaks),
        _at("circled", RING, account.rings),
        doubtful_figures(recognised, profile),
    )
    return [finding for kind in kinds for finding in islice(kind, MOST_OF_A_KIND)]


def _at(code: str, message: str, boxes: list[Box]) -> Iterator[Finding]:
    return (Finding(code, message, box) for box in sorted(boxes, key=lambda box: box.top))


def _low_confidence(words: Sequence[Word], total: int, profile: Profile) -> Iterator[Finding]:
    recognised = [word for word in words if any(map(str.isalnum, word.text))]
    if not recognised or len(recognised) < min(FEWEST_FOR_MEAN, total / 2):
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
