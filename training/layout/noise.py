"""Takes from an example what real files and scans often fail to give."""

from itertools import compress
from random import gauss, uniform

from everypage.model.geometry import Box, around
from everypage.model.records import Word
from training.layout.examples import Example
from training.synth.dice import chance

SIGNS = "•▪■●○◦➢►❖◆✓·◉→"


def roughened(example: Example) -> Example:
    words, tags, rules, page = example.words, example.tags, example.rules, example.page
    if chance(0.2) and words[0].face:  # fonts whose names do not say what they are
        words = [word._replace(bold=False, italic=False) for word in words]
    elif chance(0.08):
        words = [word._replace(fixed_pitch=False) for word in _as_scanned(words)]
    elif chance(0.4):
        words = _as_scanned(words)
    if chance(0.12):
        kept = [word.text not in SIGNS or chance(0.3) for word in words]
        words, tags = list(compress(words, kept)), list(compress(tags, kept))
    if chance(0.2):
        rules = [rule for rule in rules if chance(0.85)]
    if chance(0.3):  # cut out of its page, or printed with narrow margins
        kept = [tag.role != "running" and (bool(tag.role) or not example.is_real) for tag in tags]
        words, tags = list(compress(words, kept)), list(compress(tags, kept))
        text = around(words or [page]).grown(uniform(8, 70))
        page = (
            text
            if chance(0.4)
            else Box(page.x0, text.top, page.x1, max(text.bottom, text.top + 700))
        )
    figures = [box for box in example.figures if chance(0.7)]
    return Example(words, rules, figures, page, tags, example.is_real) if words else example


def _as_scanned(words: list[Word]) -> list[Word]:
    harm, lines, worn = uniform(0.3, 1.5), dict[int, tuple[float, float]](), []
    for word in words:
        growth, sunk = lines.setdefault(
            round(word.bottom), (gauss(1, 0.035 * harm), gauss(0, 0.03 * harm))
        )
        size, middle = word.size * growth, (word.top + word.bottom) / 2 + sunk * word.size
        x0, x1 = (x + gauss(0, 0.03 * harm * size) for x in (word.x0, word.x1))
        if not word.angle:
            word = word._replace(
                x0=x0, x1=max(x1, x0 + 1), top=middle - size / 2, bottom=middle + size / 2
            )
        flipped = {
            name: getattr(word, name) != chance(0.03 * harm)
            for name in ("bold", "italic", "fixed_pitch")
        }
        worn.append(word._replace(size=size, face=0, **flipped))
    return worn
