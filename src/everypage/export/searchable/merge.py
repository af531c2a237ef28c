"""Weighs a page's stored words against those that were read. They yield only to sure ones."""

import re
import unicodedata
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from everypage.export.searchable.drawing import Stretch
from everypage.model.records import Page, Word

SURE = 90  # confidence from which a reading is likelier right than an earlier program's
REACH_EMS, INSET_EMS = 0.6, 0.25  # words this near along a line, by their middles, are compared
FIGURE_OR_LETTER = re.compile(r"[^\W_]|(?<=\d)[.,](?=\d)|[$€£¥%]|(?<!\w)-(?=\d)")


class Placed(NamedTuple):
    word: Word
    stretches: list[Stretch]  # that store it, or the word that it replaces or follows
    is_stored: bool


@dataclass
class Merged:
    words: list[Placed] = field(default_factory=list)  # in reading order
    overruled: set[Stretch] = field(default_factory=set)


def merged(page: Page, stored: list[Placed]) -> Merged:
    result = Merged()
    for read, old in _phrases(page.words, stored):
        keys = [_key(each.word.text) for each in old], [_key(word.text) for word in read]
        for _, start, end, first, last in SequenceMatcher(None, *keys, False).get_opcodes():
            theirs, ours = old[start:end], read[first:last]
            is_same = "".join(keys[0][start:end]) == "".join(keys[1][first:last])
            if not theirs:
                near = old[max(0, start - 1)].stretches if old else []
                result.words += [
                    Placed(word, near, False)
                    for word in ours
                    if word.source != "native" and (not old or _is_sure(word, page))
                ]
            elif is_same or not any(_is_sure(word, page) for word in ours):
                result.words += theirs
            else:
                result.words += [Placed(word, theirs[0].stretches, False) for word in ours]
                result.overruled |= {stretch for each in theirs for stretch in each.stretches}
    return result


def _is_sure(word: Word, page: Page) -> bool:
    if word.source != "ocr":
        return word.source == "human"
    if "unknown-script" in page.reasons:  # its letters pass for Latin ones
        return False
    passed_the_gate = page.status == "trusted" and any(map(str.isdigit, word.text))
    return word.confidence >= SURE or passed_the_gate


def _key(text: str) -> str:
    return "".join(FIGURE_OR_LETTER.findall(unicodedata.normalize("NFKC", text).casefold()))


def _phrases(read: list[Word], stored: list[Placed]) -> list[tuple[list[Word], list[Placed]]]:
    """Group the words that lie on each other, or follow such words closely along a line."""
    words = [*read, *(each.word for each in stored)]
    facts = np.array([(w.x0, w.top, w.x1, w.bottom, w.size, w.angle) for w in words])
    is_level = abs((facts[:, 5:] + 90) % 180 - 90) < 45
    growth = np.where(is_level, [REACH_EMS, -INSET_EMS], [-INSET_EMS, REACH_EMS]) * facts[:, 4:5]
    low, high = facts[:, :2] - growth, facts[:, 2:4] + growth
    group = np.arange(len(words))
    for at in range(len(read), len(words)):
        touching = ((low < high[at]) & (high > low[at])).all(1)
        joined = np.isin(group, [group[at], *group[touching]])
        group[joined] = group[joined].min()
    phrases: dict[int, tuple[list[Word], list[Placed]]] = {}
    for at, number in enumerate(group.tolist()):
        ours, theirs = phrases.setdefault(number, ([], []))
        ours.append(read[at]) if at < len(read) else theirs.append(stored[at - len(read)])
    return list(phrases.values())
