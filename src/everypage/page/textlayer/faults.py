"""What is wrong with stored words that are kept, and so holds their page."""

import re
from collections.abc import Iterator

import numpy as np

from everypage.model.geometry import Box, around
from everypage.model.pixels import Flags, edges_of, shares_in
from everypage.model.records import Finding, Word
from everypage.page.textlayer.spelling import UNKNOWN
from everypage.page.textlayer.words import LayerWords
from everypage.sources.sheet import Sheet, TextLayer

IN_A_WORD = re.compile(rf"{UNKNOWN}(\d|[a-z]{{3}})|(\d|[a-z]{{3}}){UNKNOWN}", re.IGNORECASE)
TYPED_OVER, LIKE_SIZES = 0.5, 1.5  # of the smaller word; and a ratio, which a watermark exceeds
PARTLY_HIDDEN = "Part of this figure is covered or cut off."
OVERPRINTED = "Other text is printed over this figure."


def disputed(word: Word, reading: str) -> Finding:
    message = f'The file stores "{word.text}" where the page seems to show "{reading}".'
    return Finding("text-layer-mismatch", message, around([word]))


def lacking_a_letter(words: list[Word]) -> Iterator[Finding]:
    """An unknown sign of a formula says so by itself. In a word or a figure, something is lost."""
    for word in (each for each in words if UNKNOWN in each.text and IN_A_WORD.search(each.text)):
        message = f'The file does not say what a character of "{word.text}" is.'
        yield Finding("text-layer-mismatch", message, around([word]))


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


def overflowing(sheet: Sheet, words: list[Word]) -> list[tuple[str, Box]]:
    """Return the fields that hold more than their boxes show."""
    if not sheet.extras.field_values:
        return []
    edges, lengths = edges_of(words), np.array([len(word.text) for word in words], int)
    return [
        (value, box)
        for value, box in sheet.extras.field_values
        if lengths[shares_in(box, edges) > 0.3].sum() < sum(map(str.isalnum, value))
    ]
