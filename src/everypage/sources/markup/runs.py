"""Turns runs of styled text into lines of words."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from everypage.model.geometry import NOWHERE
from everypage.model.records import Word
from everypage.model.wording import LOWERED, ORDINALS, RAISED, printable

NOMINAL_POINTS = 11.0  # a word's size, where the file gives none
UNSEEN = dict.fromkeys(map(ord, "\xad\u200b\u2060\ufeff"))  # hints for breaking lines


class Style(NamedTuple):
    bold: bool = False
    italic: bool = False
    struck: bool = False
    link: str | None = None
    size: float = NOMINAL_POINTS
    rise: int = 0  # 1 if raised, and -1 if lowered
    is_inserted: bool = False  # by a tracked change
    is_hidden: bool = False


Run = tuple[str, Style]
PLAIN = Style()


def word_of(text: str, style: Style = PLAIN) -> Word:
    text = text if text.isprintable() else printable(re.sub("[\ue000-\uf8ff]", "\ufffd", text))
    looks = style.bold, style.italic, style.struck
    return Word(text, *NOWHERE, 100.0, "native", style.size, 0.0, *looks, False, 0, style.link)


def lines_of(runs: Iterable[Run]) -> list[list[Word]]:
    """A line feed in a run ends a line. A word may lie in several runs."""
    lines: list[list[Word]] = [[]]
    pieces: list[Run] = []
    for text, style in runs:
        for part in re.findall(r"\S+|\s+", _scripted(text.translate(UNSEEN), style.rise)):
            if not part.isspace():
                pieces.append((part, style))
                continue
            lines[-1] += _words(pieces)
            pieces = []
            if "\n" in part:
                lines.append([])
    lines[-1] += _words(pieces)
    return [line for line in lines if line]


def _scripted(text: str, rise: int) -> str:
    """Raised letters that have no such form stand apart, so as not to join a word or a figure."""
    if not rise or text.strip() in ORDINALS:
        return text
    signs = RAISED if rise > 0 else LOWERED
    if all(c in signs or not c.isalnum() for c in text):
        return "".join(signs.get(c, c) for c in text)
    return " " * (rise > 0) + text


def _words(pieces: list[Run]) -> Iterator[Word]:
    """A word with a change inside it is given twice: as it was, struck, and as it is."""
    if len(pieces) < 2:
        yield from (word_of(*piece) for piece in pieces)
        return
    kept = [piece for piece in pieces if not piece[1].struck]
    if len(kept) < len(pieces):
        old = [piece for piece in pieces if piece[1].struck or not piece[1].is_inserted]
        is_inside = any(c.isalnum() for text, s in kept if not s.is_inserted for c in text)
        yield _joined(
            old if is_inside else [piece for piece in pieces if piece[1].struck]
        )._replace(struck=True)
    if kept:
        yield _joined(kept)


def _joined(pieces: list[Run]) -> Word:
    style = max(pieces, key=lambda piece: sum(map(str.isalnum, piece[0])))[1]
    return word_of("".join(text for text, _ in pieces), style)


def hidden_apart(runs: list[Run]) -> tuple[list[Run], list[Run]]:
    """Return the runs that show, and those that do not."""
    shown, hidden = list[Run](), list[Run]()
    for is_hidden, same in groupby(runs, lambda run: run[1].is_hidden):
        (hidden if is_hidden else shown).extend(same)
        hidden += [(" ", PLAIN)] * is_hidden
    return shown, hidden
