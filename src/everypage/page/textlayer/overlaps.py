"""Finds words that lie on each other, and figures of which only a part shows."""

from collections.abc import Iterator

import numpy as np

from everypage.model.geometry import Box, around
from everypage.model.pixels import Flags, after, shares_in
from everypage.model.records import Finding
from everypage.page.textlayer.words import LayerWords
from everypage.sources.sheet import Sheet, TextLayer

CELL = 2.0  # points; the grid on which words are checked for lying on each other
TYPED_OVER, LIKE_SIZES = 0.5, 1.5  # of the smaller word; and a ratio, which a watermark exceeds
PARTLY_HIDDEN = "Part of this figure is covered or cut off."
OVERPRINTED = "Other text is printed over this figure."


def lying_on_others(words: LayerWords, sheet: Sheet) -> Flags:
    """Say of each level word whether another's middle band crosses its own."""
    level = np.flatnonzero(np.abs((words.angles + 45) % 90 - 45) < 2)
    cell, edges = max(CELL, max(sheet.width, sheet.height) / 1000), words.boxes[level].T
    inset = np.minimum(words.sizes[level] * 0.3, (edges[2:] - edges[:2]) * 0.4)
    limit = np.array([sheet.width, sheet.height] * 2)[:, None]
    boxes = np.minimum(np.maximum(edges + np.concatenate([inset, -inset]), 0), limit) / cell
    x0, y0, x1, y1 = boxes.astype(int) + np.array([0, 0, 1, 1])[:, None]
    # Each word has a stretch in each of its rows. With the rows end to end, one sweep compares all.
    owners, width = np.repeat(np.arange(len(level)), y1 - y0), int(sheet.width / cell) + 2
    rows = np.arange(len(owners)) + (y1 - np.cumsum(y1 - y0))[owners]
    order = np.argsort(starts := rows * width + x0[owners])
    starts, ends = starts[order], (rows * width + x1[owners])[order]
    meets = starts[1:] < np.maximum.accumulate(ends)[:-1]
    is_crossed = np.zeros(len(words.sizes), np.bool_)
    if meets.any():
        both = after(False, meets) | np.append(ends[:-1] > starts[1:], False)
        is_crossed[level[owners[order][both]]] = True
    return is_crossed


def partly_hidden(
    layer: TextLayer, words: LayerWords, visible: Flags, is_hidden: Flags
) -> Iterator[Finding]:
    """What is left of a figure may pass for a whole one. `words` hold all the characters."""
    for at in np.flatnonzero(words.having(is_hidden) & words.having(visible)).tolist():
        if any(visible[each] and layer.text[each].isdigit() for each in words.characters(at)):
            yield Finding("text-layer-mismatch", PARTLY_HIDDEN, Box(*words.boxes[at].tolist()))


def overprinted(words: LayerWords, crossed: list[int]) -> Iterator[Finding]:
    """Name the figures among these words that another of them cancels or confuses."""
    own = [at for at in crossed if any(map(str.isalnum, words.words[at].text))]
    boxes, sizes = words.boxes[own], words.sizes[own]
    for word in (words.words[at] for at in own):
        if any(map(str.isdigit, word.text)):
            is_alike = np.maximum(sizes / word.size, word.size / sizes) < LIKE_SIZES
            if np.count_nonzero(is_alike & (shares_in(word, boxes) > TYPED_OVER)) > 1:
                yield Finding("text-layer-mismatch", OVERPRINTED, around([word]))
