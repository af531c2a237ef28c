"""The picture types that every stage shares."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Flags = NDArray[np.bool_]

cv2.setNumThreads(1)  # pages are what runs in parallel


@dataclass(frozen=True, slots=True)
class Picture:
    """Part of a page as a viewer shows it. `left` and `top` place it on the page, in points."""

    pixels: Grey
    scale: float  # pixels a point
    left: float = 0.0
    top: float = 0.0


def resized(pixels: Grey, factor: float) -> Grey:
    """Scale a picture, averaging when it shrinks so that thin strokes survive."""
    size = (max(1, round(pixels.shape[1] * factor)), max(1, round(pixels.shape[0] * factor)))
    how = cv2.INTER_AREA if factor < 0.6 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, size, interpolation=how))
