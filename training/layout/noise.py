"""Takes from an example what real files and scans often fail to give."""

from itertools import compress
from random import choice, gauss, uniform

from everypage.model.geometry import Box, around
from everypage.model.records import Tag, Word
from training.layout.examples import Example
from training.synth.dice import chance


def roughened(example: Example) -> Example:
    words, tags, rules, page = example.words, example.tags, example.rules, example.page
    if chance(0.2) and words[0].face:  # fonts whose names do not say what they are
        words = [word._replace(bold=False, italic=False) for word in words]
    elif chance(0.08):
        words = [word._replace(fixed_pitch=False) for word in _as_scanned(words)]
    elif chance(0.4):
        words = _as_scanned(words)
    elif words[0].face:
        words = _refaced(words, tags)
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


def _refaced(words: list[Word], tags: list[Tag]) -> list[Word]:
    """A real file may have several fonts of one look, or one font's name for several."""
    if chance(0.4):
        face = choice((0, 1))
        return [word._replace(face=face) for word in words]
    rate = uniform(0.05, 0.4)
    added = {tag: chance(rate) for tag in dict.fromkeys(tags)}
    return [
        w._replace(face=w.face + added[tag] + chance(0.02))
        for w, tag in zip(words, tags, strict=True)
    ]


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
