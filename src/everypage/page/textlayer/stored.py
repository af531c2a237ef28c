"""What is believed of a page's text layer, and what is left to account for."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Floats, Picture
from everypage.model.records import Finding, Word


class Backdrop(NamedTuple):
    """An area that is in doubt, without its believed words."""

    picture: Picture
    doubts: Floats | None  # the boxes outside which its ink is plain rules, if that is known


@dataclass(frozen=True, slots=True)
class Stored:
    reason: str
    words: list[Word]
    is_scan: bool = True  # so it is to be recognised as a whole
    backdrops: list[Backdrop] = field(default_factory=list)
    hiding: list[int] = field(default_factory=list)  # runs to leave out of what is recognised
    still_drawn: list[Word] = field(default_factory=list)  # believed words of the other runs
    disbelieved: list[Word] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    unshown: list[str] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)  # that are known without the backdrops
    covered: Floats = field(default_factory=lambda: np.zeros((0, 4)))  # the hidden words' boxes
