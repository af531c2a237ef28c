"""How much likelier a doubtful word is for being a known one.

Known words are those read surely elsewhere on the page and, if the page is in English, those of
an English word list. A word that is not known loses by an odd shape.
"""

import re
import string
from bisect import bisect
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import compress

from everypage.ocr.read.alphabet import ALPHABET, COMMON
from everypage.ocr.weights import WEIGHTS

BONUSES = (4.0, 3.2, 2.4)  # natural logs of odds, for the list's common, usual and rare words
ON_THE_PAGE = 3.2
SAME_FIGURE = 1.0  # less, since two figures on a page may well differ by one digit
LONG_FIGURE = re.compile(r"\d.*\d.*\d")
RARE = re.compile(f"[{re.escape(ALPHABET[len(COMMON) :])}]")  # which specks and worn type can mimic
ENGLISH_SHARE = 0.6  # of a page's sure words
PUNCTUATION = string.punctuation + "–—«»¿¡•"
ODD_SHAPES = (  # that words and figures seldom have
    r"[a-z][A-Z]|[A-Z]{2}[a-rt-z]",  # a change of case
    r"^\W*l(\W*$|'[vlmd]\w?$)",  # an l for the word I
    r"(?<=\d)[OolIJj](?![a-z])|(?<![A-Za-z])[OolI](?=[.,]?\d)",  # a letter for a digit or bracket
    r"(?<=[A-Z])O(?=[.,]\d\d\b)",  # the same, after a currency's letters
    r"[A-Za-z]{2}[01][a-z]",  # a digit for a letter
    r"\d,\d{4}|[$£]\d+\.\d{3}\b",  # a lost point, or a point for a comma
    r"\d,\d{3}-\d+(?!\d|,\d)",  # a comma for the point of a numbered clause
    r"[$£¥₠-₿]\d+[A-Z]+\d",  # a currency's sign for a code's first letter
)
ODD_SHAPE = re.compile("|".join(ODD_SHAPES))
L_AMONG_CAPITALS = re.compile(r"[A-Z]{2,}l[A-Z]*")
LONGEST_INITIALS = 5  # capitals; more are usually a word
ODD_PENALTY = 1.5


@cache
def _english() -> list[list[str]]:
    """Sorted lists, since building a set takes longer than a page's look-ups."""
    return [line.split() for line in (WEIGHTS / "english.txt").read_text("utf-8").splitlines()]


@lru_cache(maxsize=20_000)
def _english_bonus(word: str) -> float:
    found = (words[bisect(words, word) - 1] == word for words in _english())
    return next(compress(BONUSES, found), 0.0)


def is_english(text: str) -> bool:
    return _english_bonus(text.strip(PUNCTUATION).lower()) > 0


def _key(text: str) -> str:
    """Return a word without its case and punctuation, or nothing if it is not spelled like one."""
    word = text.strip(PUNCTUATION).removesuffix("'s")
    is_plain = word.isalpha() and (word.islower() or word.istitle() or word.isupper())
    return word.lower() if is_plain and len(word) > 1 else ""


class Vocabulary:
    def __init__(self, sure_words: Iterable[str]) -> None:
        sure = set(sure_words)
        self._own = {key for text in sure if len(key := _key(text)) > 2}
        self._figures = {text.strip(PUNCTUATION) for text in sure if LONG_FIGURE.search(text)}
        listed = sum(_english_bonus(word) > 0 for word in self._own)
        self._is_english = listed >= ENGLISH_SHARE * len(self._own)

    def bonus(self, text: str) -> float:
        key = _key(text)
        known = max(self._is_english * _english_bonus(key), ON_THE_PAGE * (key in self._own))
        if text.strip(PUNCTUATION) in self._figures:
            return SAME_FIGURE
        is_name = text.istitle() and text[0].isalpha()  # which may well have rare letters
        is_rare = bool(RARE.search(text)) and not is_name
        return known or -ODD_PENALTY * (is_rare + len(ODD_SHAPE.findall(text)))

    def is_odd(self, text: str) -> bool:
        """Say whether a word is unknown or misshapen. Names and figures are never odd."""
        is_word = text.islower() or (text.isupper() and len(text) > LONGEST_INITIALS)
        if is_word and self._is_english and len(_key(text)) > 1:
            return not self.bonus(text)
        return bool(L_AMONG_CAPITALS.fullmatch(text.strip(PUNCTUATION)))
