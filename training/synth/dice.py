"""Short names for the random draws that every generator makes. `random.seed` fixes them all."""

import math
import random
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
GRAIN_SIDE = 2048


def chance(probability: float) -> bool:
    return random.random() < probability


def log_uniform(low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))


def weighted[T](weights: dict[T, float]) -> T:
    return random.choices(list(weights), list(weights.values()))[0]


def grain(height: int, width: int, coarseness: int = 0) -> Floats:
    """Return unit Gaussian noise, cut from a stock because drawing it afresh is slow."""
    top, left = random.randint(0, GRAIN_SIDE - height), random.randint(0, GRAIN_SIDE - width)
    return _grain_stock(coarseness)[top : top + height, left : left + width]


def clouds(height: int, width: int, cell_height: float, cell_width: float) -> Floats:
    """Return smooth unit noise whose patches are about the given pixels across."""
    small = grain(
        min(GRAIN_SIDE, int(height / cell_height) + 2), min(GRAIN_SIDE, int(width / cell_width) + 2)
    )
    return np.asarray(cv2.resize(small, (width, height), interpolation=cv2.INTER_LINEAR))


@cache
def _grain_stock(coarseness: int) -> Floats:
    noise = np.random.default_rng(coarseness).standard_normal((GRAIN_SIDE,) * 2, np.float32)
    if coarseness:
        noise = np.asarray(cv2.GaussianBlur(noise, (0, 0), 0.6 * coarseness))
    return noise / noise.std()
