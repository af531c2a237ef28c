"""A page as the rest of the program sees it."""

from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Flags, Floats, Integers, Picture, Tagged, joined_edges
from everypage.model.records import Finding, Word
from everypage.sources.source import Member

if TYPE_CHECKING:
    from PIL.Image import Image

    from everypage.sources.markup.leaves import Leaf


class PageError(Exception):
    """A page cannot be read at all. The arguments are a reason code and a sentence."""


@dataclass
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
    is_unpainted: bool  # all of it, as an earlier recognition's words are

    @cached_property
    def run_boxes(self) -> Floats:
        order = np.argsort(self.run_of, kind="stable")
        starts = np.searchsorted(self.run_of[order], np.arange(len(self.run_sizes)))
        return joined_edges(self.boxes[order], starts)


class Painting(NamedTuple):
    """What a page's list of objects shows without drawing it. A turn is a place in that list."""

    is_plain_run: Flags  # filled and opaque
    run_turns: Integers
    run_windows: Floats  # within which each surely shows, as far as clipping goes
    rectangles: Floats  # level and opaque, as they are clipped; a stroke is a thin one
    colours: Floats  # theirs
    turns: Floats
    others: Floats  # the box around each other thing that is painted
    other_turns: Integers
    loose_text: Floats  # around text that the layer lacks, such as a second printing of a run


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

    def tags(self) -> Tagged:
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
        """Draw the page, or part of it, without the text layer's runs in `hiding`.

        With all of them, any loose text is left out too.
        """

    def for_people(self, scale: float) -> Image: ...

    def close(self) -> None: ...


class OpenFile(Protocol):
    def page_count(self) -> int: ...

    def sheet(self, index: int) -> Sheet | Leaf: ...

    def members(self) -> list[Member]:
        """Return the files that it holds, whose pages follow its own."""

    def close(self) -> None: ...
