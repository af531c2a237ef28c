"""Reads the lines that the finder found, and gives their words."""

import math
import re
from dataclasses import replace

from everypage.model.geometry import Box
from everypage.model.pixels import Picture
from everypage.model.records import Word
from everypage.ocr import confidence
from everypage.ocr.engine import Reading, box_at
from everypage.ocr.engines.builtin.addresses import with_addresses_joined
from everypage.ocr.engines.builtin.second_look import SURE_ODDITY, SURE_WORD, look_again
from everypage.ocr.engines.builtin.settle import settle
from everypage.ocr.engines.builtin.type_size import size_correction
from everypage.ocr.engines.builtin.vocabulary import Vocabulary, is_english
from everypage.ocr.find.straighten import Track
from everypage.ocr.find.survey import Survey
from everypage.ocr.find.trace import FoundLine
from everypage.ocr.read.alphabet import FOREIGN, GREEK, ILLEGIBLE
from everypage.ocr.read.lines import quality, read_lines, whole
from everypage.ocr.read.recognise import QUICK, Guess

BOX_DROP_EMS = 0.03  # from a line's middle to that of a box with 0.8 em above the baseline
SHORT_EMS = 1.6  # dust and ornaments make words this short, so lines of them must read more clearly
CLEAR_LINE, CLEAR_SHORT_LINE = 0.5, 0.9  # in the mean chance of a line's characters
MEANINGFUL = re.compile(r"[^\W_]|[☐☒✓$€£¥%&§#<>≤≥±+=†]")  # dots and dashes alone are for the sorter
GREEK_WORD = re.compile(f"[{GREEK}].?[{GREEK}].?[{GREEK}]")  # it knows only those of formulas
UNBROKEN, CROSSED_ODDS = 0.98, 2.0  # the share of a word under one line, and what that is worth
MAYBE_STRUCK, STRUCK = 0.35, 0.55  # mean chances over a word; between them, a person must look
CAREFUL_EVIDENCE = 6
EN_DASH_EMS = 0.75
RUN_TOGETHER = re.compile(r"\d,\d{4,6},\d{3}")  # two figures; no one number is grouped so
BOLD_WEIGHT = 1.27  # times the thickness of the page's regular strokes
MAYBE_BOLD = 0.4  # the reader's chance that says neither; fitted on drawn pages


class BuiltinEngine:
    def read(self, picture: Picture, survey: Survey) -> Reading:
        survey, lines = read_lines(QUICK, survey)
        vocabulary = Vocabulary(g.text for line in lines for g in line if g.chance >= SURE_ODDITY)
        spans = [whole(line) for line in survey.lines]
        settle(look_again(survey.page, spans, lines, vocabulary), vocabulary)
        lines = list(map(with_addresses_joined, lines))
        reading = gathered(picture, survey, lines, "quick")
        by_hand = (
            _box(picture, line.track, guess.start, guess.end)
            for line, guesses in zip(survey.lines, lines, strict=True)
            for guess in (guesses if line.by_hand and _reads_as_text(line, guesses) else ())
            if _is_unsure_by_hand(guess)
        )
        return replace(reading, illegible=[*reading.illegible, *by_hand])


def _is_unsure_by_hand(guess: Guess) -> bool:
    """Real hands vary more than the drawn ones that confidence was fitted on."""
    letters = sum(map(str.isalpha, guess.text))
    return letters > 2 and (guess.chance < SURE_WORD or not is_english(guess.text))


def gathered(picture: Picture, survey: Survey, lines: list[list[Guess]], curve: str) -> Reading:
    reading = Reading()
    weights = sorted(guess.weight for line in lines for guess in line)
    regular = weights[len(weights) // 3] if weights else 0.0
    for line, guesses in zip(survey.lines, lines, strict=True):
        track, is_text = line.track, _reads_as_text(line, guesses)
        angle = round(math.degrees(math.atan2(track.dy, track.dx)), 1)
        size = round(track.size * size_correction(guesses) / picture.scale, 2)
        for guess in guesses:
            box, text = _box(picture, track, guess.start, guess.end), guess.text
            if text.count(FOREIGN) * 2 > len(text) or GREEK_WORD.search(text):
                reading.foreign.append(box)
                continue
            if text == "—" and guess.end - guess.start < EN_DASH_EMS * track.size:
                text = "–"  # alone, the reader has nothing to measure it by
            struck = _chance_of_strike(guess)
            is_spoilt = ILLEGIBLE in text or FOREIGN in text
            if is_text and (is_spoilt or MAYBE_STRUCK < struck < STRUCK):
                reading.illegible.append(box)
            if not is_spoilt or any(map(str.isalnum, text)):
                sure = 0.0 if is_spoilt else _confidence(guess, curve)
                styles = (
                    guess.bold > 0.9 if struck >= STRUCK else _is_bold(guess, regular),
                    guess.italic > 0.5,
                    struck >= STRUCK,
                    guess.fixed_pitch > 0.5,
                )
                word = Word(
                    text.replace(FOREIGN, ILLEGIBLE), *box, sure, "ocr", size, angle, *styles
                )
                (reading.words if is_text else reading.doubtful).append(word)
    return reading


def _is_bold(guess: Guess, regular: float) -> bool:
    """The reader's eye, if it has one, moves the thickness that is needed."""
    eased = (guess.bold - MAYBE_BOLD) / 2 if guess.bold else 0.0
    return guess.weight > (BOLD_WEIGHT - eased) * regular


def _chance_of_strike(guess: Guess) -> float:
    """The reader can take a strike for part of a short word's letters, so the ink has a say."""
    is_crossed = guess.crossed >= UNBROKEN and len(guess.text) > 1
    return min(1.0, guess.struck * CROSSED_ODDS) if is_crossed else guess.struck


def _reads_as_text(line: FoundLine, guesses: list[Guess]) -> bool:
    """A line that fails is not dropped: its ink is left over, and is accounted for."""
    is_short = all(guess.end - guess.start < SHORT_EMS * line.track.size for guess in guesses)
    least = CLEAR_SHORT_LINE if is_short or line.in_picture else CLEAR_LINE
    return quality(guesses) >= least and any(MEANINGFUL.search(guess.text) for guess in guesses)


def _confidence(guess: Guess, curve: str) -> float:
    if RUN_TOGETHER.search(guess.text):
        return 0.0
    if guess.evidence:
        is_figure = len(guess.evidence) > CAREFUL_EVIDENCE  # and was read in other views too
        return confidence.calibrated("figure" if is_figure else "careful", guess.evidence)
    return confidence.calibrated(curve, [confidence.log_odds(guess.chance)])


def _box(picture: Picture, track: Track, start: float, end: float) -> Box:
    along = (start + end) / 2
    down = track.sag(along) + BOX_DROP_EMS * track.size
    x, y = (
        track.x + along * track.dx - down * track.dy,
        track.y + along * track.dy + down * track.dx,
    )
    return box_at(picture, x, y, end - start, track.size, math.atan2(track.dy, track.dx))
