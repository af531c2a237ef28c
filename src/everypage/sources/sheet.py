"""A page as the rest of the program sees it."""

from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Flags, Floats, Integers, Picture
from everypage.model.records import Finding, Tag, Word
from everypage.sources.source import Member

if TYPE_CHECKING:
    from PIL.Image import Image

    from everypage.sources.markup.leaves import Leaf


class PageError(Exception):
    """A page cannot be read at all. The arguments are a reason code and a sentence."""


@dataclass(slots=True)
class TextLayer:
    """A page's stored characters, without the spaces. Lengths are points on the page as shown.

    A run is a stretch of characters that the file draws in one go, and that can be hidden as one.
    """

    text: str
    boxes: Floats  # x0, top, x1 and bottom of each character's ink
    origins: Floats  # x and y, on its baseline, of each character that may start a word
    after_space: Flags
    run_of: Integers
    run_sizes: Floats
    run_angles: Floats
    run_fonts: Integers
    run_colours: Integers  # red, green and blue
    font_names: list[str]
    bold_fonts: list[bool]
    italic_fonts: list[bool]
    font_notes: list[Counter[Hashable]]  # that last as long as the document is open
    inked_spaces: Floats  # x and y of each glyph that is drawn and claims to be a space

    def run_boxes(self) -> list[Box]:
        order = np.argsort(self.run_of, kind="stable")
        boxes, starts = (
            self.boxes[order],
            np.searchsorted(self.run_of[order], range(len(self.run_sizes))),
        )
        corners = (
            np.minimum.reduceat(boxes[:, :2], starts),
            np.maximum.reduceat(boxes[:, 2:], starts),
        )
        return list(map(Box._make, np.hstack(corners).tolist()))


class Painting(NamedTuple):
    """What a page's list of objects shows without drawing it. A turn is a place in that list."""

    is_plain_run: Flags  # filled, opaque and unclipped
    run_turns: Integers
    rectangles: Floats  # level, opaque and unclipped; a stroke is a thin one
    colours: Floats  # theirs
    turns: Floats
    others: Floats  # the box around each other thing that is painted


@dataclass(slots=True)
class Extras:
    """What a file stores about a page besides its drawing."""

    choices: list[Word] = field(default_factory=list)  # tick boxes, and list boxes' options
    choice_boxes: list[Box] = field(default_factory=list)  # whose ink those words stand for
    comments: list[tuple[str, Box]] = field(default_factory=list)
    field_values: list[tuple[str, Box]] = field(default_factory=list)
    unshown: list[str] = field(default_factory=list)  # lines that belong to the page, off its ink
    findings: list[Finding] = field(default_factory=list)
    links: list[tuple[str, Box]] = field(default_factory=list)


class Sheet(Protocol):
    width: float
    height: float
    extras: Extras

    def text_layer(self) -> TextLayer | None: ...

    def tags(self) -> list[tuple[Tag, Box]]:
        """Return the author's tags of the text layer's runs, once that has been asked for."""

    def painting(self) -> Painting | None:
        """Return None where only drawing can tell. The text layer must have been asked for."""

    def has_scan(self) -> bool:
        """Say whether pictures cover a good part of the page."""

    def picture_boxes(self) -> list[Box]:
        """Return where the file places pictures of its own."""

    def has_drawing(self) -> bool:
        """Say whether the page draws anything besides its text layer."""

    def own_scale(self) -> float:
        """Return the pixels a point at which nothing of the page is lost."""

    def picture(
        self,
        scale: float,
        box: Box | None = None,
        hiding: Collection[int] = (),
        colour: bool = False,
    ) -> Picture:
        """Draw the page, or part of it, without the text layer's runs in `hiding`."""

    def for_people(self, scale: float) -> "Image": ...

    def close(self) -> None: ...


class OpenFile(Protocol):
    def page_count(self) -> int: ...

    def sheet(self, index: int) -> "Sheet | Leaf": ...

    def members(self) -> list[Member]:
        """Return the files that it holds, whose pages follow its own."""

    def close(self) -> None: ...
