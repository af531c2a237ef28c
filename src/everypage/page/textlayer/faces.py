"""Tells a text layer's faces apart, whatever their names say."""

import re
import zlib

import numpy as np

from everypage.model.pixels import Flags, Floats, Integers
from everypage.sources.sheet import TextLayer

FIXED_NAME = re.compile(r"(?i)mono(?!type)|courier|consol|typewriter|(cm|sf)(sl|i)?tt|menlo")
FEWEST_STEPS = 12  # from letter to letter, to judge a font by
EVEN_STEPS = 0.075  # their spread over their mean; a proportional font's is about 0.2
VISIBLE_BITS = 0xF0  # of each channel


def faces(layer: TextLayer, runs: Integers) -> list[int]:
    """Return a number for each run's font and colour, which is the same on every page."""
    names = [name.rpartition("+")[2] or str(at) for at, name in enumerate(layer.font_names)]
    fonts = np.array([zlib.crc32(name.encode()) for name in names])[layer.run_fonts[runs]]
    return list(
        (
            (fonts + (layer.run_colours[runs] & VISIBLE_BITS) @ [1 << 16, 1 << 8, 1]) % 65_521 + 1
        ).tolist()
    )


def fixed_pitch(layer: TextLayer, text: str, runs: Integers, along: Floats, parted: Flags) -> Flags:
    """Say of each font whether all its letters are equally wide.

    The other arguments give each character, its run and its middle, and which start a new word.
    """
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    is_small, fonts = (codes >= ord("a")) & (codes <= ord("z")), layer.run_fonts[runs]
    counted = is_small[1:] & is_small[:-1] & ~parted & (fonts[1:] == fonts[:-1])
    steps = (np.diff(along) / layer.run_sizes[runs[1:]])[counted]
    count, total, squares = (
        np.bincount(fonts[1:][counted], steps**power, len(layer.font_names)) for power in range(3)
    )
    is_even = count * squares < (1 + EVEN_STEPS**2) * total**2
    is_named = np.array([bool(FIXED_NAME.search(name)) for name in layer.font_names])
    return np.asarray(is_named | (is_even & (count >= FEWEST_STEPS)))
