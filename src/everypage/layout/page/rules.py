"""A page's straight lines, and which of them wall a box in."""

from collections.abc import Iterable

import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Flags, Floats

THICKNESS_POINTS, BREAK_POINTS = (
    3.5,
    4.0,
)  # lines nearer than these, side by side or end on, are one
OVERHANG_POINTS = 6.0  # in all, past its text; a rule with less is an underline
SLACK_POINTS = 1.5  # by which a word's box may reach past its wall
FAR = 1e7  # points to a wall that is not there
MOST_RULES = 600  # each way; on a page with more, the shortest are a drawing's


class Rules:
    """Each row of `across` and of `down` holds a rule's place, start and end."""

    def __init__(self, boxes: Iterable[Box] = ()) -> None:
        boxes = list(boxes)
        self.across = _joined([b for b in boxes if b.x1 - b.x0 > b.bottom - b.top])
        self.down = _joined(
            [Box(b.top, b.x0, b.bottom, b.x1) for b in boxes if b.x1 - b.x0 <= b.bottom - b.top]
        )

    def walls(self, boxes: Floats) -> Floats:
        """Return, for each box, the nearest rule on its left, top, right and bottom."""
        x0, top, x1, bottom = boxes.T[:, :, None]
        x, y = (x0 + x1) / 2, (top + bottom) / 2
        place, start, end = self.across.T
        covers = (start < x0 + SLACK_POINTS) & (end > x1 - SLACK_POINTS)
        above, below = _nearest(
            self.across, place - y, covers & (end - start > x1 - x0 + OVERHANG_POINTS)
        )
        place, start, end = self.down.T
        left, right = _nearest(self.down, place - x, (start < y) & (end > y))
        return np.stack([left, above, right, below], 1)

    def underlined_shares(self, boxes: Floats) -> Floats:
        x0, top, x1, bottom = boxes.T[:, :, None]
        place, start, end = self.across.T
        is_under = np.abs(place - bottom) < (bottom - top) / 3
        shares = (np.minimum(end, x1) - np.maximum(start, x0)) / (x1 - x0).clip(1) * is_under
        return np.asarray(shares.max(1, initial=0))

    def part(self, lefts: Floats, rights: Floats, ys: Floats) -> Flags:
        """Say of each gap in a line whether a rule stands in it."""
        place, start, end = self.down[1:-1].T[:, :, None]
        stands = (place > lefts - SLACK_POINTS) & (place < rights + SLACK_POINTS)
        return np.asarray((stands & (start < ys) & (end > ys)).any(0))


def _nearest(rules: Floats, offsets: Floats, eligible: Flags) -> tuple[Floats, Floats]:
    """The rules are in order of place, and the first and last stand for none."""
    before, after = eligible & (offsets < 0), eligible & (offsets > 0)
    return rules[-1 - before[:, ::-1].argmax(1)], rules[after.argmax(1)]


def _joined(pieces: list[Box]) -> Floats:
    """Reduce level strips to their middle lines, joining broken and doubled ones."""
    done: list[tuple[float, float, float]] = []
    for piece in sorted(pieces, key=lambda p: p.top + p.bottom):
        y, x0, x1 = (piece.top + piece.bottom) / 2, piece.x0, piece.x1
        at = len(done) - 1
        while at >= 0 and y - done[at][0] < THICKNESS_POINTS:
            if done[at][1] - BREAK_POINTS < x1 and x0 < done[at][2] + BREAK_POINTS:
                _, start, end = done.pop(at)
                x0, x1 = min(x0, start), max(x1, end)
            at -= 1
        done.append((y, x0, x1))
    longest = sorted(sorted(done, key=lambda rule: rule[1] - rule[2])[:MOST_RULES])
    return np.array([(-FAR, -FAR, FAR), *longest, (FAR, -FAR, FAR)], np.float32)
