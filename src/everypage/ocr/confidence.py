"""One scale of confidence for every engine: the chance, 0 to 100, that a word is right."""

import json
import math
from collections.abc import Sequence
from functools import cache

from everypage.ocr.weights import WEIGHTS

CURVES = WEIGHTS / "confidence.json"  # fitted by `python -m training.calibrate`


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-3), 1 - 1e-4)
    return math.log(chance / (1 - chance))


def calibrated(curve: str, evidence: Sequence[float]) -> float:
    intercept, *slopes = _curves()[curve]
    return round(100 / (1 + math.exp(-intercept - math.sumprod(slopes, evidence))), 1)


@cache
def _curves() -> dict[str, list[float]]:
    curves: dict[str, list[float]] = json.loads(CURVES.read_text())
    return curves
