"""Asks the network what each phrase is and which belong together, and weighs in the file's tags."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from everypage.layout.page.features import features_of
from everypage.layout.page.phrases import SAME_ROW_EMS
from everypage.layout.page.scene import Scene
from everypage.model.pixels import Flags, Floats, Integers, edges_of
from everypage.model.records import Tag
from everypage.ocr.runtime import network

WEIGHTS = Path(__file__).with_name("layout.onnx")
ROLES = (
    "paragraph", "heading", "table", "code", "caption", "formula", "footnote", "running",
    "numbers", "figure",
)  # fmt: skip
OPENS_ITEM, HEADS_COLUMN, SPANS_COLUMNS = range(3)  # among a phrase's flags
SAME_BLOCK, SAME_TABLE, GUTTER = range(3)  # among its ties to a neighbour
# In log odds: a tag decides what the look leaves open, and loses where the look is plain.
TAG_WEIGHT = 4.0
# A sentence that is cut at a space comes out scrambled, which is worse than two blocks as one.
SPACE_WEIGHT, WIDEST_SPACE_EMS = 6.0, 1.3


class Judgement(NamedTuple):
    roles: Floats  # a row for each phrase, of the logs of chances
    flags: Floats  # log odds
    ties: Floats  # log odds, for each of its neighbours
    neighbours: Integers


def judged(scene: Scene, tags: list[Tag | None]) -> Judgement:
    """`tags` has one for each phrase. Many files call all text a paragraph, so that is ignored."""
    features = features_of(scene)
    roles, flags, ties = network(WEIGHTS)(*features)
    told = [(at, tag) for at, tag in enumerate(tags) if tag and tag.role != "paragraph"]
    blocks, tables = np.zeros((2, len(tags)), int)
    for at, tag in told:
        roles[at, ROLES.index("paragraph" if tag.role == "item" else tag.role)] += TAG_WEIGHT
        flags[at, OPENS_ITEM] += TAG_WEIGHT / 2 * (tag.role == "item")
        blocks[at], tables[at] = tag.block, tag.table
    for tie, own in (SAME_BLOCK, blocks[:, None]), (SAME_TABLE, tables[:, None]):
        others = own[features.neighbours, 0]
        ties[:, :, tie] += TAG_WEIGHT * np.where(own == others, 1, -1) * (own * others > 0)
    ties[:, :2, SAME_BLOCK] += SPACE_WEIGHT * _are_spaces(
        scene, roles, ties, features.neighbours[:, :2]
    )
    return Judgement(roles, flags, ties, features.neighbours)


def _are_spaces(scene: Scene, roles: Floats, ties: Floats, beside: Integers) -> Flags:
    """Say which gaps to the left and right are narrow, and no rule, gutter or table's."""
    boxes, is_text = edges_of(scene.phrases), roles.argmax(1) != ROLES.index("table")
    (x0, top, x1, bottom), others = boxes.T[:, :, None], boxes[beside]
    gaps = np.maximum(others[..., 0] - x1, x0 - others[..., 2]) / (bottom - top)
    walls = scene.rules.walls(boxes)[:, 0, 0]
    is_open = (walls[beside] == walls[:, None]) & (ties[:, :2, GUTTER] < 0)
    is_level = np.abs(others[..., 3] - bottom) < SAME_ROW_EMS * (bottom - top)
    return np.asarray(
        is_text[:, None] & is_text[beside] & is_open & is_level & (gaps < WIDEST_SPACE_EMS)
    )
