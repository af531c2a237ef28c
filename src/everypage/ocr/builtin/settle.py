"""Chooses the spelling of each doubtful word from both readers' odds, and says how sure that is."""

import math
from itertools import groupby, islice, product

import numpy as np

from everypage.ocr.builtin import ctc
from everypage.ocr.builtin.alphabet import ALPHABET, CLASS_OF, FOREIGN, ILLEGIBLE
from everypage.ocr.builtin.recognise import Guess
from everypage.ocr.builtin.second_look import SURE_WORD, Opinions
from everypage.ocr.builtin.vocabulary import Vocabulary
from everypage.ocr.confidence import log_odds
from everypage.pixels import Floats

SPACE = CLASS_OF[" "]
QUICK_SHARE = 0.35  # of the say between the two readers
RIVAL_CHANCE = 0.01  # a frame's runner-up is tried from here
UNSURE_FRAMES, MOST_TRIES = 5, 48
LEAST_CHANCE = 1e-7


def settle(opinions: list[Opinions], sure_words: list[str]) -> None:
    """Set each careful guess's text, and the evidence that its confidence is computed from."""
    if not opinions:
        return
    vocabulary = Vocabulary(sure_words)
    spellings = [_spellings(each, vocabulary) for each in opinions]
    careful = _chances([each.careful for each in opinions], spellings)
    quick = _chances([each.quick or each.careful for each in opinions], spellings)
    for each, texts, seconds, firsts in zip(opinions, spellings, careful, quick, strict=True):
        guess = each.careful
        bonuses = [vocabulary.bonus(text) for text in texts]
        scores = [
            (1 - QUICK_SHARE) * math.log(second) + QUICK_SHARE * math.log(first) + bonus
            for second, first, bonus in zip(seconds, firsts, bonuses, strict=True)
        ]
        best = max(range(len(texts)), key=scores.__getitem__)
        spacing = min(1.0, guess.chance / seconds[0])
        lead = min([8.0, *(scores[best] - s for at, s in enumerate(scores) if at != best)])
        guess.text, guess.chance = texts[best], max(guess.chance, seconds[best] * spacing)
        guess.evidence = (
            log_odds(seconds[best] * spacing),
            log_odds(firsts[best]) if each.quick else 0.0,
            float(not each.quick),
            bonuses[best],
            lead,
            math.log(max(spacing, 1e-3)),
        )


def _spellings(opinions: Opinions, vocabulary: Vocabulary) -> list[str]:
    """Return the careful reading first, then the quick one, then known words that are near."""
    text = opinions.careful.text
    if ILLEGIBLE in text or FOREIGN in text or opinions.careful.chance >= SURE_WORD:
        return [text]
    found = [text, opinions.quick.text] if opinions.quick else [text]
    if sum(map(str.isdigit, text)) * 2 < len(text) and sum(map(str.isdigit, text)) < 3:
        found += filter(vocabulary.bonus, _near(opinions.careful.frames))
    return list(dict.fromkeys(found))


def _near(frames: Floats) -> set[str]:
    """Return what the word would be if its least sure frames went another way."""
    path = frames.argmax(1).tolist()
    unsure = np.argsort(frames.max(1))[:UNSURE_FRAMES].tolist()
    choices = []
    for frame in frames[unsure]:
        rivals = np.flatnonzero(frame >= min(RIVAL_CHANCE, frame.max()))
        choices.append(rivals[np.argsort(-frame[rivals])][:3].tolist())
    texts = set()
    ranked = sorted(product(*(range(len(each)) for each in choices)), key=sum)
    for ranks in islice(ranked, MOST_TRIES):
        for at, classes, rank in zip(unsure, choices, ranks, strict=True):
            path[at] = classes[rank]
        texts.add("".join([ALPHABET[number - 1] for number, _ in groupby(path) if number]).strip())
    return texts


def _chances(guesses: list[Guess], spellings: list[list[str]]) -> list[list[float]]:
    """Return the probability of each spelling in its guess's frames."""
    edges = np.cumsum([0, *(len(guess.frames) for guess in guesses)])
    counts = [len(texts) for texts in spellings]
    texts = [text for each in spellings for text in each]
    words = ctc.Spellings(
        np.array([CLASS_OF[letter] for text in texts for letter in text]),
        np.array([len(text) for text in texts]),
        np.repeat(edges[:-1], counts),
        np.repeat(edges[1:], counts),
    )
    found = ctc.probabilities(np.concatenate([guess.frames for guess in guesses]), words, SPACE)
    remaining = iter(found.clip(LEAST_CHANCE).tolist())
    return [list(islice(remaining, count)) for count in counts]
