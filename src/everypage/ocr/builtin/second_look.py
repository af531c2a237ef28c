"""Has the careful reader read again the words that the quick one doubts."""

from collections.abc import Iterator
from typing import NamedTuple

from everypage.ocr.builtin.alphabet import FOREIGN, ILLEGIBLE
from everypage.ocr.builtin.recognise import CAREFUL, Guess, Span
from everypage.ocr.builtin.straighten import Pyramid

SURE_WORD, SURE_FIGURE = 0.90, 0.97  # a wrong digit costs more, and no spelling gives it away
CONTEXT_EMS = 1.2  # of the neighbouring words, which show the size of capitals and the like
QUICK_SHARE = 0.3  # of the say, in the readers' joint confidence


class Doubt(NamedTuple):
    line: int
    words: slice
    span: Span


def look_again(page: Pyramid, spans: list[Span], lines: list[list[Guess]]) -> None:
    """Replace doubtful guesses in `lines`, which hold what was read in each of `spans`."""
    doubts = [d for at, span in enumerate(spans) for d in _doubts(at, span, lines[at])]
    readings = CAREFUL.read(page, [doubt.span for doubt in doubts])
    for doubt, second in zip(reversed(doubts), reversed(readings), strict=True):
        first = lines[doubt.line][doubt.words]
        for guess in second:
            _weigh_against(guess, first)
        lines[doubt.line][doubt.words] = second


def _is_doubtful(guess: Guess) -> bool:
    if ILLEGIBLE in guess.text or FOREIGN in guess.text:
        return guess.chance < 0.6 or len(set(guess.text)) > 1
    return guess.chance < (SURE_FIGURE if any(map(str.isdigit, guess.text)) else SURE_WORD)


def _doubts(line: int, whole: Span, guesses: list[Guess]) -> Iterator[Doubt]:
    if not guesses:
        yield Doubt(line, slice(0, 0), whole)
    groups: list[list[int]] = []
    for at in (at for at, guess in enumerate(guesses) if _is_doubtful(guess)):
        near = (
            groups
            and guesses[at].start - guesses[groups[-1][1] - 1].end
            < 2 * CONTEXT_EMS * whole.track.size
        )
        groups[len(groups) - bool(near) :] = [[groups[-1][0] if near else at, at + 1]]
    for first, stop in groups:
        start = (guesses[first - 1].end + guesses[first].start) / 2 if first else whole.start
        end = (
            (guesses[stop - 1].end + guesses[stop].start) / 2 if stop < len(guesses) else whole.end
        )
        context = CONTEXT_EMS * whole.track.size
        before, after = min(context, start - whole.start), min(context, whole.end - end)
        yield Doubt(line, slice(first, stop), Span(whole.track, start, end, before, after))


def _weigh_against(guess: Guess, others: list[Guess]) -> None:
    """Set a careful guess's chance from both readers: agreement raises it, and dissent lowers it."""
    rival = max(
        others, key=lambda o: min(o.end, guess.end) - max(o.start, guess.start), default=None
    )
    guess.rival = rival
