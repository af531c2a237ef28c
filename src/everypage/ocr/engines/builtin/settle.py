"""Chooses the spelling of each doubtful word from both readers' odds, and says how sure that is."""

import math
import re
from collections.abc import Iterator
from itertools import combinations, compress, groupby, islice

import numpy as np

from everypage.model.pixels import Floats
from everypage.ocr.confidence import log_odds
from everypage.ocr.engines.builtin.second_look import OTHER_VIEWS, Opinions, may_be_respelled
from everypage.ocr.engines.builtin.vocabulary import PUNCTUATION, Vocabulary
from everypage.ocr.read import ctc
from everypage.ocr.read.alphabet import ALPHABET, CLASS_OF, FOREIGN, ILLEGIBLE
from everypage.ocr.read.recognise import Guess

SPACE = CLASS_OF[" "]
QUICK_SHARE = 0.35  # of the say between the two readers
RIVAL_ODDS = 0.015  # against a frame's best class, from which another is tried
MOST_RIVALS = 10
NOT_A_WORD = re.compile(f"[{ILLEGIBLE}{FOREIGN}]")
CODE = re.compile(r"(?=.*\d)(?=.*\w[-–—(]\w)[^$€£¥%]+")  # such as MIL-STD-810 or 12-3.4(a)
IN_A_CODE = re.compile(r"[^\W_]|(?<=\d)\.(?=\d)")
LONGEST_LEAD = 8.0  # in log odds over the next spelling; more says nothing more
LEAST_CHANCE = 1e-7


def settle(opinions: list[Opinions], vocabulary: Vocabulary) -> None:
    """Set each careful guess's text, and the evidence that its confidence is computed from."""
    if not opinions:
        return
    spellings = [_spellings(each, vocabulary) for each in opinions]
    careful = _chances([each.careful for each in opinions], spellings)
    quick = _chances([each.quick for each in opinions], spellings)
    views = [
        _chances([each.others[view] if each.others else None for each in opinions], spellings)
        for view in range(len(OTHER_VIEWS))
    ]
    for each, texts, *chances in zip(opinions, spellings, careful, quick, *views, strict=True):
        _settle_word(
            each, texts, chances[0], chances[1], list(filter(None, chances[2:])), vocabulary
        )


def _settle_word(
    opinions: Opinions,
    texts: list[str],
    careful: list[float],
    quick: list[float],
    views: list[list[float]],
    vocabulary: Vocabulary,
) -> None:
    """Each list has a chance for each spelling; `quick` is empty if it saw no such word."""
    guess, bonuses = opinions.careful, [vocabulary.bonus(text) for text in texts]
    logs = np.log([careful, *views]).mean(0)
    scores = (
        (1 - QUICK_SHARE) * logs + QUICK_SHARE * np.log(quick or np.exp(logs)) + bonuses
    ).tolist()
    best = max((at for at, text in enumerate(texts) if " " not in text), key=scores.__getitem__)
    is_code = bool(CODE.fullmatch(texts[best]))
    alike = [_essence(text, is_code) == _essence(texts[best], is_code) for text in texts]
    spacing = 1.0 if is_code else min(1.0, guess.chance / careful[0])
    rivals = (scores[best] - score for score, same in zip(scores, alike, strict=True) if not same)
    guess.text = texts[best]
    guess.chance = max(guess.chance, spacing * sum(compress(careful, alike)))
    guess.evidence = (
        log_odds(spacing * _share(careful, bonuses, alike)),
        log_odds(sum(compress(quick, alike))) if quick else 0.0,
        float(not quick and not is_code),
        bonuses[best],
        min([LONGEST_LEAD, *rivals]),
        math.log(max(spacing, 1e-3)),
    )
    if opinions.others:
        seen = [log_odds(sum(compress(view, alike))) for view in views]
        seen += [0.0] * (len(opinions.others) - len(views))  # it was cut into other words there
        guess.evidence += (min(seen), max(seen))


def _essence(text: str, is_code: bool) -> str:
    """Doubt about a comma at a word's end, or about a code's dashes, is not doubt about it."""
    return "".join(IN_A_CODE.findall(text)) if is_code else text.strip(PUNCTUATION + " ")


def _share(chances: list[float], bonuses: list[float], chosen: list[bool]) -> float:
    """Return the chosen spellings' probability once the bonuses are counted."""
    weights = [chance * math.exp(bonus) for chance, bonus in zip(chances, bonuses, strict=True)]
    untried = max(0.0, 1 - sum(chances)) * math.exp(min(0.0, *bonuses))
    return sum(compress(weights, chosen)) / (sum(weights) + untried)


def _spellings(opinions: Opinions, vocabulary: Vocabulary) -> list[str]:
    """Return the careful reading first, then the quick one, then those that are near."""
    text = opinions.careful.text
    others = [each.text for each in opinions.others if each and each.text != text]
    if NOT_A_WORD.search(text) or not (others or may_be_respelled(opinions.careful, vocabulary)):
        return [text]
    quick = opinions.quick.text if opinions.quick else ""
    found = [text, quick, *others, *_near(opinions.careful.frames)]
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


def _chances(given: list[Guess | None], spellings: list[list[str]]) -> list[list[float]]:
    """Return the probability of each spelling in its guess's frames, and none without a guess."""
    if not (guesses := list(filter(None, given))):
        return [[] for _ in given]
    spellings = list(compress(spellings, given))
    edges = np.cumsum([0, *(len(guess.frames) for guess in guesses)])
    counts = [len(texts) for texts in spellings]
    texts = [text for each in spellings for text in each]
    classes = np.array([CLASS_OF[letter] for text in texts for letter in text])
    classes = classes.clip(max=guesses[0].frames.shape[1] - 1)  # the quick reader's last is FOREIGN
    used = np.union1d(
        classes, [ctc.BLANK, SPACE]
    )  # a small part of the alphabet, and of the memory
    words = ctc.Spellings(
        used.searchsorted(classes),
        np.array([len(text) for text in texts]),
        np.repeat(edges[:-1], counts),
        np.repeat(edges[1:], counts),
    )
    frames = np.concatenate([guess.frames.take(used, 1) for guess in guesses])
    found = ctc.probabilities(frames, words, int(used.searchsorted(SPACE)))
    remaining = iter(found.clip(LEAST_CHANCE).tolist())
    each = iter([list(islice(remaining, count)) for count in counts])
    return [next(each) if guess else [] for guess in given]
