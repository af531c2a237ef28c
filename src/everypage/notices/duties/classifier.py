"""Says whom each sentence binds, with a small network that `python -m training.duties` trains."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np

from everypage.model.pixels import Floats
from everypage.ocr.runtime import network

WEIGHTS, VOCABULARY = (Path(__file__).with_name(name) for name in ("duties.onnx", "words.txt"))
UNKNOWN, LEAD_ENDS = "<unknown>", "<lead>"
MOST_TOKENS, MOST_OF_A_LEAD = 56, 20  # who must do what is said early
BATCH = 64  # sentences, which bounds the memory
Sentence = tuple[str, str]  # with what introduces its list, or ""


def tokens(text: str, lead: str) -> list[str]:
    def split(each: str) -> list[str]:
        return re.findall(r"[^\W\d_]+|0|\S", re.sub(r"\d+", "0", each.lower().replace("’", "'")))

    return [*split(lead)[-MOST_OF_A_LEAD:], LEAD_ENDS, *split(text)][:MOST_TOKENS]


@cache
def _numbers() -> dict[str, int]:
    return {word: at for at, word in enumerate(VOCABULARY.read_text("utf-8").split())}


def chances(sentences: Sequence[Sentence]) -> Floats:
    """Return a row for each: the chances that it binds the applicant, the awardee and nobody."""
    numbers = _numbers()
    rows = [tuple(numbers.get(word, 0) for word in tokens(*each)) for each in sentences]
    known: dict[tuple[int, ...], Floats] = {}
    for _, group in groupby(sorted(set(rows), key=len), len):  # so that none needs padding
        same = list(group)
        for part in (same[at : at + BATCH] for at in range(0, len(same), BATCH)):
            known.update(zip(part, network(WEIGHTS)(np.array(part, np.int64))[0], strict=True))
    return np.array([known[row] for row in rows], np.float32).reshape(-1, 3)
