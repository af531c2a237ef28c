"""What an engine is given and what it gives back."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from everypage.model.geometry import Box, centred
from everypage.model.pixels import Picture
from everypage.model.records import Word

if TYPE_CHECKING:
    from everypage.ocr.find.survey import Survey


@dataclass(slots=True)
class Reading:
    """Words, and the places where there is writing that gave none. All are in page points."""

    words: list[Word] = field(default_factory=list)
    illegible: list[Box] = field(default_factory=list)
    foreign: list[Box] = field(default_factory=list)  # in a script that the engine cannot read
    doubtful: list[Word] = field(default_factory=list)  # of lines that may be no text at all


class Engine(Protocol):
    def read(self, picture: Picture, survey: Survey) -> Reading:
        """Read a picture on which the finder has already found the lines and their direction."""


def box_at(picture: Picture, x: float, y: float, length: float, size: float, angle: float) -> Box:
    """Return the page box around a strip of pixels centred at (x, y) and turned `angle` radians."""
    cos, sin, scale = abs(math.cos(angle)), abs(math.sin(angle)), picture.scale
    x, y = picture.left + x / scale, picture.top + y / scale
    across, down = (length * cos + size * sin) / 2 / scale, (length * sin + size * cos) / 2 / scale
    return centred(x, y, across, down)
