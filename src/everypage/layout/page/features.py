"""Describes each phrase and its neighbours in numbers, for the network.

Lengths are in ems of the page's text. The weights depend on every number here.
"""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np

from everypage.layout.page.phrases import Phrase
from everypage.layout.page.scene import Scene
from everypage.layout.page.shapes import NO_WORD, shape_of
from everypage.model.pixels import Floats, Integers

LEFT, RIGHT = 0, 1  # among a phrase's neighbours; then come two above and two below
NEARBY = 110  # phrases before and after one, from the top down, among which its neighbours are
LETTER_KINDS = (
    str.isupper,
    str.islower,
    str.isdigit,
    lambda c: c in "{}[]<>=_/\\|;#$*",  # of code
    lambda c: c in ".,",
    lambda c: "\u0370" <= c < "\u0400" or "\u2070" <= c < "\u2300" or c in "=+²³×",  # of formulas
)
LAST_CODE = 0x2300  # later characters count as this one


class Features(NamedTuple):
    traits: Floats  # a row for each phrase
    shapes: Integers  # of its first, second and last words
    neighbours: Integers  # its own number where it has none
    relations: Floats  # to each neighbour
    groups: Integers  # the phrases that share its style, its row, its left edge and its right


def features_of(scene: Scene) -> Features:
    phrases, em = scene.phrases, scene.em
    facts = np.array([_facts(phrase) for phrase in phrases], np.float32)
    boxes, sizes, faces, inner, styles = (
        facts[:, :4],
        facts[:, 4],
        facts[:, 5],
        facts[:, 6:8],
        facts[:, 8:],
    )
    walls, underlined = scene.rules.walls(boxes), scene.rules.underlined_shares(boxes)
    neighbours = _neighbours(boxes / em)
    texts = [" ".join([token.word.text for token in each.tokens]) + " " for each in phrases]
    lengths = np.array([len(text) for text in texts])
    style = (
        np.round(np.log(sizes / em) * 12) + 100 * (styles[:, :3] > 0.5) @ [1, 2, 4] + 1000.0 * faces
    )
    edges = (boxes[:, 1] + boxes[:, 3]) / 2, boxes[:, 0], boxes[:, 2]
    groups = np.stack([_grouped(style, 0.5), *(_grouped(each / em, 0.2) for each in edges)], 1)
    columns = [
        *styles.T, underlined, faces > 0,
        *(_shares(each, lengths) for each in (groups[:, 0], _grouped(faces, 0.5))),
        *(np.log(np.bincount(each)[each]) / 3 for each in groups.T),
        *_letter_shares(texts, lengths).T, np.log(lengths) / 3,
        ((boxes[:, 2] - boxes[:, 0]) / sizes / lengths).clip(0, 2),
        np.log(sizes / em) * 3, np.tanh((sizes / em - 1) * 8), np.log(sizes / sizes.max()),
        *_squashed((inner - boxes[:, :1]).T / em), *_squashed((boxes[:, 2:] - boxes[:, :2]).T / em),
        *_places(boxes, scene), *_walled(boxes, walls, em), _in_figure(boxes, phrases),
    ]  # fmt: skip
    relations = _relations(boxes / em, inner / em, sizes, faces, walls[:, :, 0], neighbours)
    shapes = [
        [shape_of(t[at].word.text) if len(t) > max(at, 0) else NO_WORD for at in (0, 1, -1)]
        for t in (p.tokens for p in phrases)
    ]
    return Features(
        np.array(columns, np.float32).T, np.array(shapes), neighbours, relations, groups
    )


def _facts(phrase: Phrase) -> tuple[float, ...]:
    """Return its box, size and face, where its first word ends and the next starts, and styles."""
    box, tokens = (phrase.x0, phrase.top, phrase.x1, phrase.bottom, phrase.size), phrase.tokens
    if not tokens:
        return (*box, 0, phrase.x1, phrase.x1, *[0] * 10, 1)
    words, count = phrase.words, len(tokens)
    first, last = words[0], words[-1]
    inner = (tokens[0].x1, tokens[1].x0) if count > 1 and not phrase.is_turned else (phrase.x1,) * 2
    faces = [word.face for word in words]
    face = faces[0] if faces.count(faces[0]) == count else Counter(faces).most_common(1)[0][0]
    flags = zip(
        *[(w.bold, w.italic, w.fixed_pitch, w.text[0].isupper()) for w in words], strict=True
    )
    ends = first.bold, last.bold, first.face == last.face, min(2, first.size / phrase.size)
    return (
        *box,
        face,
        *inner,
        *(sum(each) / count for each in flags),
        *ends,
        min(count, 20) / 10,
        phrase.is_turned,
        0,
    )


def _squashed(ems: Floats) -> Floats:
    """Keep small lengths apart, and bring large ones near."""
    return np.asarray(np.arcsinh(3 * ems.clip(-99, 99)) / 3)


def _grouped(values: Floats, apart: float) -> Integers:
    order, groups = np.argsort(values), np.zeros(len(values), np.int64)
    groups[order[1:]] = np.cumsum(np.diff(values[order]) > apart)
    return groups


def _shares(groups: Integers, weights: Integers) -> Floats:
    return np.asarray(np.sqrt(np.bincount(groups, weights)[groups] / weights.sum()))


def _letter_shares(texts: list[str], lengths: Integers) -> Floats:
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    codes, table = (
        np.minimum(codes, LAST_CODE),
        np.zeros((LAST_CODE + 1, len(LETTER_KINDS)), np.float32),
    )
    used = np.flatnonzero(np.bincount(codes))
    table[used] = list(map(_kinds_of, used.tolist()))
    kinds = table.take(codes, 0)
    return np.asarray(
        np.sqrt(
            np.add.reduceat(kinds, np.cumsum(lengths) - lengths) / (lengths[:, None] - 1).clip(1)
        )
    )


@cache
def _kinds_of(code: int) -> list[bool]:
    return [is_of(chr(code)) for is_of in LETTER_KINDS]


def _places(boxes: Floats, scene: Scene) -> list[Floats]:
    """Where each lies on the page, and within all its text."""
    page, (x0, top, x1, bottom), ones = scene.page, boxes.T, np.ones(len(boxes))
    width, height = page.x1 - page.x0, page.bottom - page.top
    within = [
        x0 - x0.min(),
        x1.max() - x1,
        top - top.min(),
        bottom.max() - bottom,
        (x0 + x1 - page.x0 - page.x1) / 2,
    ]
    return [
        (x0 - page.x0) / width, (page.x1 - x1) / width,
        np.tanh(6 * (top - page.top) / height), np.tanh(6 * (page.bottom - bottom) / height),
        (top - page.top) / height, *_squashed(np.array(within) / scene.em),
        ones * np.log(width / height), ones * np.log(60 * scene.em / height),
    ]  # fmt: skip


def _walled(boxes: Floats, walls: Floats, em: float) -> Floats:
    """How far each wall is, and how far it runs on past both ends."""
    gaps = np.abs(walls[:, :, 0] - boxes)
    before, after = boxes[:, [1, 0, 1, 0]] - walls[:, :, 1], walls[:, :, 2] - boxes[:, [3, 2, 3, 2]]
    return np.asarray(2 - _squashed(np.c_[gaps, before, after].T / em))


def _in_figure(boxes: Floats, phrases: list[Phrase]) -> Floats:
    figures, centres = (
        boxes[[not each.tokens for each in phrases]],
        (boxes[:, None, :2] + boxes[:, None, 2:]) / 2,
    )
    return np.asarray(np.any(np.all((centres > figures[:, :2]) & (centres < figures[:, 2:]), 2), 1))


def _neighbours(boxes: Floats) -> Integers:
    """Above and below, one is sought loosely from the left edge and one strictly from the right."""
    own, width = np.arange(len(boxes)), min(len(boxes), 2 * NEARBY)
    near = (own - NEARBY).clip(0, len(boxes) - width)[:, None] + np.arange(width)
    (x0, top, x1, bottom), other = boxes.T[:, :, None], [edge[near] for edge in boxes.T.copy()]
    lefts, rights, ups, downs = x0 - other[2], other[0] - x1, top - other[3], other[1] - bottom
    off = np.abs(ups - downs) / (bottom - top + other[3] - other[1] + 1e-3)  # 1 where they touch
    aside, is_level = np.maximum(lefts, rights).clip(0), off < 0.95
    loose, strict = (
        0.3 * aside + 0.02 * np.abs(other[0] - x0),
        10 * aside + 0.02 * np.abs(other[2] - x1),
    )
    costs = [np.where(is_level & (gap > -0.6), gap + 3 * off, np.inf) for gap in (lefts, rights)]
    for gap in ups, downs:
        gap = np.where((gap > -0.6) & (off > 0.45), gap, np.inf)
        costs += [gap + loose, gap + strict]
    best = [cost.argmin(1) for cost in costs]
    found = [
        np.where(cost[own, at] < np.inf, near[own, at], own)
        for cost, at in zip(costs, best, strict=True)
    ]
    return np.stack(found, 1)


def _relations(
    boxes: Floats, inner: Floats, sizes: Floats, faces: Floats, walls: Floats, neighbours: Integers
) -> Floats:
    (x0, top, x1, bottom), (left, upper, right, lower) = boxes.T[:, :, None], boxes.T[:, neighbours]
    exists = neighbours != np.arange(len(boxes))[:, None]
    down, across = np.maximum(upper - bottom, top - lower), np.maximum(left - x1, x0 - right)
    steps = down[:, -1][exists[:, -1]]
    usual = np.sort(steps)[len(steps) // 3] if len(steps) else 0
    second = inner[:, 1]
    aligned = np.array(
        [
            left - x0,
            right - x1,
            (left + right - x0 - x1) / 2,
            lower - bottom,
            left - second[:, None],
            second[neighbours] - x0,
        ]
    )
    ratio = np.log(sizes[neighbours] / sizes[:, None])
    columns = [
        *_squashed(np.array([down, across])), np.tanh(2 * (down - usual)), np.tanh(down / 2),
        *_squashed(aligned), *np.exp(-4 * np.abs(aligned)), 2 * ratio, np.tanh(10 * np.abs(ratio)),
        faces[neighbours] == faces[:, None], *(walls.T[:, neighbours] == walls.T[:, :, None]),
        exists,
    ]  # fmt: skip
    return np.asarray((np.array(columns, np.float32) * exists).transpose(1, 2, 0))
