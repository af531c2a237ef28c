"""Settles what the first reading left over. Writing is read again by itself, and else held."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from everypage.layout.page.phrases import chains_in, levelled
from everypage.model.geometry import Box, Placed, around, holds_centre
from everypage.model.pixels import Floats, Picture, edges_of, gathered, shares_between, shares_in
from everypage.model.records import Word
from everypage.ocr.engine import Engine, Reading
from everypage.ocr.engines.builtin.vocabulary import is_english
from everypage.page.ink.frame import Frame
from everypage.page.ink.second_reading import Leftovers
from everypage.page.ink.spots import Spot

WORTH_READING = 0.15  # the chance of writing from which a patch is read, to see
SURELY_WRITING = 0.75  # the chance from which it holds the page if it cannot be read
NOTE_WORDS, NOTE_EMS, SURE_NOTE = 15, 1.1, 96  # a note has fewer words, and larger
WORD_EMS = 2.0
SAME_PLACE = 0.4  # the overlap from which two readings are of the same ink
SURE, LEGIBLE = 85, 40  # confidences: for a word that was not known to be one; for any word
COVERED_FIGURE = 0.92  # what is left may be its sign
COVERED = 0.7  # of a patch's ink, within the boxes of the words that were read from it
SLACK_EMS = 0.2
LONGEST_LABEL_EMS = 10.0  # a longer line within a figure is text, and doubt about it counts
LINE_SHAPE = 12.0  # times as long as it is thick
TOUCHING_EMS = 0.15
TELLING_LETTERS = 4  # an ornament can read as a shorter word


class Unsettled(NamedTuple):
    """What is known of a page before its leftovers are read."""

    words: list[Word]
    first: Reading
    spots: list[Spot]
    figures: list[Box]
    captioned: list[Box]  # figures for the layout, in which doubt counts as it does in text
    unread_areas: list[Box]  # that may hold words, and that no engine has seen
    must_read: list[Box]  # where the text layer draws words that are not believed
    frame: Frame
    em: float  # in points

    def is_line(self, box: Box) -> bool:
        thin, long = sorted((box.x1 - box.x0, box.bottom - box.top))
        return long > LONGEST_LABEL_EMS * self.em and long > LINE_SHAPE * thin

    def is_in_figure(self, box: Box) -> bool:
        return not self.is_line(box) and any(holds_centre(figure, box) for figure in self.figures)


def settled(page: Unsettled, draw: Callable[[Box], Picture], engine: Engine) -> Reading:
    """Return the further words, and the places where writing stays unread."""
    blackouts = edges_of(
        s.box.grown(SLACK_EMS * page.em) for s in page.spots if s.kind == "blackout"
    )
    covered = shares_between(edges_of(spot.box for spot in page.spots), blackouts)
    spots = [page.spots[at] for at in np.flatnonzero(covered.max(1, initial=0) <= COVERED)]
    writing = [spot for spot in spots if spot.kind == "writing"]
    possible = [s for s in spots if s.kind != "writing" and s.writing > WORTH_READING]
    grounds = edges_of(spot.box for spot in spots if spot.patch.is_solid and spot.kind == "clutter")
    areas = [
        *(_widened(spot.box, grounds, page.em) for spot in writing + possible),
        *page.unread_areas,
        *page.must_read,
    ]
    if not areas:
        return Reading()
    leftovers = Leftovers(draw, areas, page.words, page.em)
    second = leftovers.read(engine)
    guesses = [*second.words, *second.doubtful, *page.first.doubtful]
    words = _best_of(guesses, page, writing)
    if unread := _unexplained(writing, [*_with(words, SURE), *second.foreign], page):
        alone = leftovers.read_as_lines(engine, unread, page.frame, page.em)
        words = _best_of([*guesses, *_with(alone.words + alone.doubtful, SURE)], page, writing)
    unread = _unexplained(writing, _legible(words, page), page)
    foreign, result = edges_of([*second.foreign, *page.first.foreign]), Reading(words)
    figures = edges_of(word for word in [*page.words, *words] if any(map(str.isdigit, word.text)))
    beside = (
        spot
        for spot in unread
        if shares_in(spot.box.grown(page.em / 2), figures).any()
        and shares_in(spot.box, figures).max() < SAME_PLACE  # else it is that figure's ground
    )
    for box in dict.fromkeys(
        s.box for s in [*(s for s in unread if is_surely_writing(s, page.em)), *beside]
    ):
        is_foreign = (shares_in(box, foreign) > 0.3).any() and not page.is_in_figure(box)
        (result.foreign if is_foreign else result.illegible).append(box)
    # The sorter can take large, ornate script for a drawing, which never runs in long lines.
    across = (Box(b.x0 - page.em / 2, b.top, b.x1 + page.em / 2, b.bottom) for b in second.foreign)
    result.foreign += [line for line in gathered(edges_of(across), 0) if page.is_line(line)]
    read = edges_of([*words, *result.foreign, *result.illegible])
    result.illegible += [box for box in page.must_read if not (shares_in(box, read) > 0.2).any()]
    kept = edges_of(words)
    result.illegible += [box for box in second.illegible if (shares_in(box, kept) > 0.5).any()]
    result.illegible += _notes_among_signatures(guesses, spots)
    result.illegible += _rest_of_their_lines(words, page)
    result.illegible += _split_figures(words, page.words, page.em)
    return result


def _widened(box: Box, grounds: Floats, em: float) -> Box:
    """Light letters on a middle tone show only by the gaps between them, and so lose their ends."""
    for x0, _, x1, _ in grounds[shares_in(box, grounds) > COVERED][:1].tolist():
        return box._replace(
            x0=min(box.x0, max(x0, box.x0 - em)), x1=max(box.x1, min(x1, box.x1 + em))
        )
    return box


def is_surely_writing(spot: Spot, em: float) -> bool:
    """Dust can look like one letter, but not like a whole word."""
    length = max(spot.box.x1 - spot.box.x0, spot.box.bottom - spot.box.top)
    return spot.chance > SURELY_WRITING or length > WORD_EMS * em


def _legible(words: list[Word], page: Unsettled) -> list[Word]:
    """A few words on a typed page, or in large letters, are a note, and must be read surely."""
    if len(words) >= NOTE_WORDS:
        return _with(words, LEGIBLE)
    return [
        word
        for word in _with(words, LEGIBLE if page.first.words else SURE)
        if word.confidence >= SURE_NOTE
        or word.size < NOTE_EMS * page.em
        or len(word.text) < 3
        or page.is_in_figure(around([word]))
    ]


def _with(words: list[Word], confidence: float) -> list[Word]:
    return [word for word in words if word.confidence >= confidence]


def _best_of(guesses: list[Word], page: Unsettled, writing: list[Spot]) -> list[Word]:
    """Keep each place's best reading. Where no writing was expected, it must be a sure word."""
    sure = (spot.box for spot in writing if is_surely_writing(spot, page.em))
    expected, likely = edges_of([*sure, *page.must_read]), edges_of(spot.box for spot in writing)
    taken = np.vstack([edges_of(page.words), np.full((len(guesses), 4), -1.0)])
    kept: list[Word] = []
    for word in sorted(guesses, key=lambda word: -word.confidence * word.length**0.5):
        box = around([word])
        is_text = not page.is_in_figure(box)
        is_expected = is_text and (shares_in(box, expected) > 0.3).any()
        is_alone = is_text and (shares_in(box, likely) > 0.3).any()
        is_likely = sum(map(str.isalnum, word.text)) > 1 or is_alone
        is_wanted = is_expected or (word.confidence >= SURE and is_likely)
        if is_wanted and shares_in(box, taken).max() < SAME_PLACE:
            kept.append(word)
            taken[-len(kept)] = box
    return kept


def _unexplained(spots: list[Spot], read: Sequence[Placed], page: Unsettled) -> list[Spot]:
    edges = edges_of(read) + np.array([-1, -1, 1, 1]) * SLACK_EMS * page.em
    is_figure = np.array([isinstance(w, Word) and w.text[-1].isdigit() for w in read], np.bool_)
    left = []
    for spot in spots:
        is_near = shares_in(spot.box, edges) > 0
        near, least = edges[is_near], COVERED_FIGURE if is_figure[is_near].all() else COVERED
        xs, ys = page.frame.points(spot.patch)[:, :, None]
        inside = (xs >= near[:, 0]) & (xs <= near[:, 2]) & (ys >= near[:, 1]) & (ys <= near[:, 3])
        is_ground = spot.patch.is_solid and len(near)
        if inside.any(1).mean() < least and not is_ground:
            left.append(spot)
    return left


def _notes_among_signatures(guesses: list[Word], spots: list[Spot]) -> list[Box]:
    """A signature is a name. One that reads as a common word is a note."""
    signatures = edges_of(spot.box for spot in spots if spot.kind == "signature")
    common = (w for w in guesses if len(w.text) > 3 and w.text.islower() and is_english(w.text))
    return [around([word]) for word in common if (shares_in(word, signatures) > 0.5).any()]


def _rest_of_their_lines(new: list[Word], page: Unsettled) -> list[Box]:
    """One sure word shows that a line which read poorly is writing, so its others are unread."""
    telling = edges_of(w for w in _with(new, SURE) if len(w.text) >= TELLING_LETTERS)
    if not (len(telling) and page.first.doubtful):
        return []
    read, unread = edges_of([*page.words, *new]), []
    for line in chains_in(levelled(page.first.doubtful, page.frame.angle)):
        words = [token.word for token in line if sum(map(str.isalnum, token.word.text)) > 1]
        if any(shares_in(word, telling).max() > SAME_PLACE for word in words):
            unread += [around([w]) for w in words if shares_in(w, read).max() < SAME_PLACE]
    return unread


def _split_figures(new: list[Word], known: list[Word], em: float) -> list[Box]:
    """A digit that was read apart from the figure that it touches leaves both in doubt."""
    figures = edges_of(word for word in known if any(map(str.isdigit, word.text)))
    reach = TOUCHING_EMS * em
    return [
        around([word])
        for word in new
        if any(map(str.isdigit, word.text))
        for middle in [(word.top + word.bottom) / 2]
        if shares_in(Box(word.x0 - reach, middle - 1, word.x1 + reach, middle + 1), figures).any()
    ]
