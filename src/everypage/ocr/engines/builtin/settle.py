"""Chooses the spelling of each doubtful word from both readers' odds, and says how sure that is."""

import math
import re
from collections.abc import Iterator
from itertools import combinations, compress, groupby, islice

import numpy as np

from everypage.model.pixels import Floats
from everypage.ocr.confidence import log_odds
from everypage.ocr.engines.builtin.second_look import Opinions, may_be_respelled
from everypage.ocr.engines.builtin.vocabulary import PUNCTUATION, Vocabulary
from everypage.ocr.read import ctc
from everypage.ocr.read.alphabet import ALPHABET, CLASS_OF, FOREIGN, ILLEGIBLE
from everypage.ocr.read.recognise import Guess

SPACE = CLASS_OF[" "]
QUICK_SHARE = 0.35  # of the say between the two readers
RIVAL_ODDS = 0.015  # against a frame's best class, from which another is tried
MOST_RIVALS = 10
NOT_A_WORD = re.compile(f"[{ILLEGIBLE}{FOREIGN}]")
CODE = re.compile(r"(?=.*\d)(?=.*\w[-(]\w)[^$€£¥%]+")  # such as MIL-STD-810 or 60-4.3(a)
LEAST_CHANCE = 1e-7


def settle(opinions: list[Opinions], vocabulary: Vocabulary) -> None:
    """Set each careful guess's text, and the evidence that its confidence is computed from."""
    if not opinions:
        return
    spellings = [_spellings(each, vocabulary) for each in opinions]
    careful = _chances([each.careful for each in opinions], spellings)
    seen = [
        (each.quick, texts) for each, texts in zip(opinions, spellings, strict=True) if each.quick
    ]
    found = iter(_chances(*map(list, zip(*seen, strict=True))) if seen else ())
    quick = [next(found) if o.quick else own for o, own in zip(opinions, careful, strict=True)]
    for each, texts, seconds, firsts in zip(opinions, spellings, careful, quick, strict=True):
        guess = each.careful
        bonuses = [vocabulary.bonus(text) for text in texts]
        scores = [
            (1 - QUICK_SHARE) * math.log(second) + QUICK_SHARE * math.log(first) + bonus
            for second, first, bonus in zip(seconds, firsts, bonuses, strict=True)
        ]
        best = max((at for at, text in enumerate(texts) if " " not in text), key=scores.__getitem__)
        is_code = bool(CODE.fullmatch(texts[best]))
        alike = [_essence(text, is_code) == _essence(texts[best], is_code) for text in texts]
        spacing = 1.0 if is_code else min(1.0, guess.chance / seconds[0])
        chance = spacing * sum(compress(seconds, alike))
        lead = min(
            [8.0, *(scores[best] - s for s, same in zip(scores, alike, strict=True) if not same)]
        )
        guess.text, guess.chance = texts[best], max(guess.chance, chance)
        guess.evidence = (
            log_odds(spacing * _share(seconds, bonuses, alike)),
            log_odds(sum(compress(firsts, alike))) if each.quick else 0.0,
            float(not each.quick and not is_code),
            bonuses[best],
            lead,
            math.log(max(spacing, 1e-3)),
        )


def _essence(text: str, is_code: bool) -> str:
    """Doubt about a comma at a word's end, or about a code's dashes, is not doubt about it."""
    return "".join(filter(str.isalnum, text)) if is_code else text.strip(PUNCTUATION)


def _share(chances: list[float], bonuses: list[float], chosen: list[bool]) -> float:
    """Return the chosen spellings' probability once the bonuses are counted."""
    weights = [chance * math.exp(bonus) for chance, bonus in zip(chances, bonuses, strict=True)]
    untried = max(0.0, 1 - sum(chances)) * math.exp(min(0.0, *bonuses))
    return sum(compress(weights, chosen)) / (sum(weights) + untried)


def _spellings(opinions: Opinions, vocabulary: Vocabulary) -> list[str]:
    """Return the careful reading first, then the quick one, then those that are near."""
    text = opinions.careful.text
    if NOT_A_WORD.search(text) or not may_be_respelled(opinions.careful, vocabulary):
        return [text]
    found = [text, opinions.quick.text if opinions.quick else "", *_near(opinions.careful.frames)]
    return [each for each in dict.fromkeys(found) if each and not NOT_A_WORD.search(each)]


def _near(frames: Floats) -> Iterator[str]:
    """Yield what the word would be if one or two of its frames went another way."""
    path, best = frames.argmax(1), frames.max(1)
    places, classes = np.nonzero(frames > RIVAL_ODDS * best[:, None])
    odds = frames[places, classes] / best[places]
    rivals = sorted(zip(odds.tolist(), places.tolist(), classes.tolist(), strict=True))
    changes = [rival for rival in reversed(rivals) if rival[0] < 1][:MOST_RIVALS]
    pairs = [
        (a, b) for a, b in combinations(changes, 2) if a[0] * b[0] > RIVAL_ODDS and a[1] != b[1]
    ]
    for chosen in [*zip(changes), *pairs[:MOST_RIVALS]]:
        numbers = path.tolist()
        for _, place, number in chosen:
            numbers[place] = number
        yield "".join([ALPHABET[number - 1] for number, _ in groupby(numbers) if number]).strip()


def _chances(guesses: list[Guess], spellings: list[list[str]]) -> list[list[float]]:
    """Return the probability of each spelling in its guess's frames."""
    edges = np.cumsum([0, *(len(guess.frames) for guess in guesses)])
    counts = [len(texts) for texts in spellings]
    texts = [text for each in spellings for text in each]
    classes = np.array([CLASS_OF[letter] for text in texts for letter in text])
    words = ctc.Spellings(
        classes.clip(max=guesses[0].frames.shape[1] - 1),  # the quick reader's last is FOREIGN
        np.array([len(text) for text in texts]),
        np.repeat(edges[:-1], counts),
        np.repeat(edges[1:], counts),
    )
    found = ctc.probabilities(np.concatenate([guess.frames for guess in guesses]), words, SPACE)
    remaining = iter(found.clip(LEAST_CHANCE).tolist())
    return [list(islice(remaining, count)) for count in counts]
