"""Has the careful reader read again the words that the quick one doubts."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from everypage.ocr.engines.builtin.vocabulary import Vocabulary
from everypage.ocr.find.straighten import Pyramid
from everypage.ocr.read.alphabet import FOREIGN, ILLEGIBLE
from everypage.ocr.read.recognise import CAREFUL, Guess
from everypage.ocr.read.strip import Span

SURE_WORD, SURE_FIGURE = 0.90, 0.99  # a wrong digit costs more, and no spelling gives it away
SURELY_UNSTRUCK = 0.12
LONGEST_SYMBOL = 2  # characters; the careful reader knows more signs and letters
SURE_ODDITY = 0.985
CONTEXT_EMS = 1.2  # of the neighbouring words, which show the size of capitals and the like
SAME_EDGE_EMS = 0.45
OTHER_VIEWS = ((0.88, 1.1), (1.12, 0.75))  # times the size and the pitch that the finder gave
SETTLED_FIGURE = 0.995  # a careful reading this sure needs no other view


class Doubt(NamedTuple):
    line: int
    words: slice
    span: Span


class Opinions(NamedTuple):
    careful: Guess
    quick: Guess | None  # if it saw one word in the same place
    others: tuple[Guess | None, ...] = ()  # the careful reader's, of a figure in `OTHER_VIEWS`


def look_again(
    page: Pyramid, spans: list[Span], lines: list[list[Guess]], vocabulary: Vocabulary
) -> list[Opinions]:
    """Replace doubtful guesses in `lines`, which hold what was read in each of `spans`."""
    doubts = [d for at, span in enumerate(spans) for d in _doubts(at, span, lines[at], vocabulary)]
    readings = CAREFUL.read(page, [doubt.span for doubt in doubts])
    figures = [at for at, reading in enumerate(readings) if any(map(_is_unsettled, reading))]
    views = [
        dict(
            zip(
                figures,
                CAREFUL.read(page, [_seen_as(doubts[at].span, *view) for at in figures], False),
                strict=True,
            )
        )
        for view in OTHER_VIEWS
    ]
    opinions = []
    for at, doubt in reversed(list(enumerate(doubts))):
        first, near = lines[doubt.line][doubt.words], SAME_EDGE_EMS * doubt.span.track.size
        for guess in readings[at]:
            others = [_same_word(guess, view[at], near) for view in views if _is_unsettled(guess)]
            opinions.append(Opinions(guess, _same_word(guess, first, near), tuple(others)))
        lines[doubt.line][doubt.words] = readings[at]
    return opinions


def _is_unsettled(guess: Guess) -> bool:
    return guess.chance < SETTLED_FIGURE and any(map(str.isdigit, guess.text))


def _seen_as(span: Span, size: float, pitch: float) -> Span:
    track = span.track
    return span._replace(track=replace(track, size=track.size * size, pitch=track.pitch * pitch))


def _same_word(guess: Guess, others: list[Guess], near: float) -> Guess | None:
    same = (o for o in others if max(abs(o.start - guess.start), abs(o.end - guess.end)) < near)
    return next(same, None)


def may_be_respelled(guess: Guess, vocabulary: Vocabulary) -> bool:
    return guess.chance < SURE_WORD or (
        guess.chance < SURE_ODDITY and vocabulary.is_odd(guess.text)
    )


def _is_doubtful(guess: Guess, vocabulary: Vocabulary) -> bool:
    if ILLEGIBLE in guess.text or FOREIGN in guess.text:
        return set(guess.text) != {FOREIGN} or len(guess.text) <= LONGEST_SYMBOL
    if guess.struck > SURELY_UNSTRUCK or (guess.text.istitle() and not guess.text.isascii()):
        return True
    is_figure = guess.chance < SURE_FIGURE and any(map(str.isdigit, guess.text))
    return is_figure or may_be_respelled(guess, vocabulary)


def _doubts(
    line: int, whole: Span, guesses: list[Guess], vocabulary: Vocabulary
) -> Iterator[Doubt]:
    if not guesses:
        yield Doubt(line, slice(0, 0), whole)
    context = CONTEXT_EMS * whole.track.size
    groups: list[tuple[int, int]] = []
    for at in (at for at, guess in enumerate(guesses) if _is_doubtful(guess, vocabulary)):
        near = groups and guesses[at].start - guesses[groups[-1][1] - 1].end < 2 * context
        groups.append((groups.pop()[0] if near else at, at + 1))
    for first, stop in groups:
        start = (guesses[first - 1].end + guesses[first].start) / 2 if first else whole.start
        end = (
            (guesses[stop - 1].end + guesses[stop].start) / 2 if stop < len(guesses) else whole.end
        )
        before, after = min(context, start - whole.start), min(context, whole.end - end)
        yield Doubt(line, slice(first, stop), Span(whole.track, start, end, before, after))
