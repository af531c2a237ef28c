"""Where rules close a table's cells in on all sides, they say what a cell is."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from everypage.layout.page.rules import BREAK_POINTS, FAR
from everypage.layout.page.scene import Scene
from everypage.model.geometry import Box, Placed
from everypage.model.pixels import edges_of

WORDY = 3  # words for each part, from which a box holds prose and not a column of short entries


def boxes_around(things: Iterable[Placed], scene: Scene) -> list[Box | None]:
    """Return the box that each thing's four walls close, if they do."""
    walls = scene.rules.walls(edges_of(things))
    places, starts, ends = walls.transpose(2, 0, 1)
    reach = (starts < places[:, [1, 0, 1, 0]] + BREAK_POINTS) & (
        ends > places[:, [3, 2, 3, 2]] - BREAK_POINTS
    )
    is_closed = reach.all(1) & (np.abs(places) < FAR).all(1)
    return [
        Box(*box) if flag else None for box, flag in zip(places.tolist(), is_closed, strict=True)
    ]


def sharing_a_cell(boxes: list[Box | None], words: list[int]) -> list[list[int]]:
    """Group a table's parts by number. A row in which one box has a single part is one row."""
    inside: dict[Box | int, list[int]] = defaultdict(list)
    for at, box in enumerate(boxes):
        inside[box or at].append(at)
    rows = {box[1::2] for box, parts in inside.items() if isinstance(box, Box) and len(parts) == 1}
    cells = []
    for key, parts in inside.items():
        is_prose = sum(words[at] for at in parts) >= WORDY * len(parts)
        is_one = isinstance(key, Box) and key[1::2] in rows and is_prose
        cells += [parts] if is_one else [[at] for at in parts]
    return cells
