"""Turns an example's tags into the answers that the network should give. -1 is not known."""

from collections import Counter, defaultdict

import numpy as np

from everypage.layout.page.features import RIGHT, Features, features_of
from everypage.layout.page.judgement import ROLES
from everypage.layout.page.phrases import Phrase
from everypage.layout.page.rules import Rules
from everypage.layout.page.scene import Scene, scene_of
from everypage.model.pixels import Integers, edges_of
from everypage.model.records import Tag
from everypage.model.wording import MARKER
from training.layout.examples import UNTAGGED, Example

MARGIN_SHARE = 0.1  # of a page's height, in which a real file's untagged text is a running line
OUT_OF_ORDER = ("", "running", "numbers", "footnote")  # which are set apart, wherever they stand


def lesson(example: Example) -> tuple[Features, tuple[Integers, Integers, Integers]]:
    scene = scene_of(example.words, Rules(example.rules), example.figures, example.page)
    features, tag_of = features_of(scene), dict(zip(example.words, example.tags, strict=True))
    tags = [
        max(
            counts := Counter(tag_of[w] for w in each.words),
            key=lambda t: counts[t] * bool(t.role),
            default=UNTAGGED,
        )
        for each in scene.phrases
    ]
    for at, phrase in enumerate(scene.phrases):  # a drawn bullet has no tag of its own
        if (
            not tags[at].role
            and [len(word.text) for word in phrase.words] == [1]
            and not example.is_real
        ):
            tags[at] = tags[features.neighbours[at, RIGHT]]
    roles, flags = _roles(scene, tags, example.is_real)
    return features, (roles, flags, _ties(scene, tags, features.neighbours))


def _roles(scene: Scene, tags: list[Tag], is_real: bool) -> tuple[Integers, Integers]:
    roles, flags = np.full(len(tags), -1), np.full((len(tags), 3), -1)
    blocks: dict[Tag, list[int]] = defaultdict(list)
    for at, tag in enumerate(tags):
        blocks[tag].append(at)
    for at in blocks.pop(UNTAGGED, ()):
        phrase, edge = scene.phrases[at], MARGIN_SHARE * (scene.page.bottom - scene.page.top)
        is_outside = phrase.bottom < scene.page.top + edge or phrase.top > scene.page.bottom - edge
        if is_real and is_outside and phrase.tokens and phrase.size < 1.2 * scene.em:
            roles[at] = ROLES.index("running")
    for tag, members in blocks.items():
        phrases = [scene.phrases[at] for at in members]
        is_first = [each.top < phrases[0].bottom - 0.4 * each.size for each in phrases]
        first = min(
            (p for p, flag in zip(phrases, is_first, strict=True) if flag),
            key=lambda p: p.x0,
            default=phrases[0],
        )
        if is_real and _is_doubtful(tag, first, phrases, scene.em):
            continue
        roles[members] = ROLES.index("paragraph" if tag.role == "item" else tag.role)
        flags[members, 0] = np.multiply(is_first, tag.role == "item")
        if tag.role == "table" and not is_real:
            flags[members, 1:] = tag.heads_column, tag.spans_columns
    return roles, flags


def _is_doubtful(tag: Tag, first: Phrase, phrases: list[Phrase], em: float) -> bool:
    """Authors leave headings, items, notes and captions tagged as paragraphs."""
    opener, words = first.words[0].text, [word for each in phrases for word in each.words]
    is_marked = bool(MARKER.fullmatch(opener)) or not opener[0].isalnum()
    if tag.role != "paragraph":
        return tag.role == "item" and not is_marked
    is_title = len(words) < 20 and words[-1].text[-1] != "."
    is_odd = abs(first.size / em - 1) > 0.07 or all(word.bold for word in words)
    return is_marked or is_title or is_odd or opener in ("Table", "Figure")


def _ties(scene: Scene, tags: list[Tag], neighbours: Integers) -> Integers:
    blocks, tables = (np.array([getattr(tag, name) for tag in tags]) for name in ("block", "table"))
    ties = np.full((*neighbours.shape, 3), -1)
    known = (blocks[:, None] * blocks[neighbours] > 0) & (
        neighbours != np.arange(len(tags))[:, None]
    )
    ties[known, 0] = (blocks[:, None] == blocks[neighbours])[known]
    in_table = known & (tables[:, None] + tables[neighbours] > 0)
    ties[in_table, 1] = (tables[:, None] == tables[neighbours])[in_table]
    _, tops, _, bottoms = edges_of(scene.phrases).T
    in_order = np.array([tag.role not in OUT_OF_ORDER for tag in tags])
    for at, side in np.argwhere(known[:, :2] & in_order[:, None] & in_order[neighbours[:, :2]]):
        left, right = (at, neighbours[at, side])[:: 1 if side == RIGHT else -1]
        if not tables[left] or tables[left] != tables[right]:
            # A gutter lies between them if the eye goes down and up again on its way.
            between = in_order & (blocks > blocks[left]) & (blocks < blocks[right])
            detours = (tops[between] > bottoms[right]) | (bottoms[between] < tops[left])
            ties[at, side, 2] = blocks[right] < blocks[left] or detours.any()
    return ties
