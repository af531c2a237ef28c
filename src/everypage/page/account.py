"""What each patch of a page's ink was found to be."""

from collections.abc import Callable
from dataclasses import dataclass, field

from everypage.model.geometry import Box
from everypage.model.records import Mark, Word


@dataclass(frozen=True)
class Account:
    """All that the layout and the gate see of a page."""

    words: list[Word]
    rules_at: Callable[[float], list[Box]] = lambda _: []
    marks: list[Mark] = field(default_factory=list)
    labels: frozenset[Word] = frozenset()  # of figures; doubt about them holds nothing
    illegible: list[Box] = field(default_factory=list)
    foreign: list[Box] = field(default_factory=list)
    rings: list[Box] = field(default_factory=list)
    streaks: list[Box] = field(default_factory=list)
    shrunk_to_dpi: int = 0

    @property
    def figures(self) -> list[Box]:
        return [mark.box for mark in self.marks if mark.kind == "figure"]

    def followed_by(self, later: Account) -> Account:
        """Add the account of a further area, which was given these words and gives them back."""
        return Account(
            later.words,
            lambda angle: self.rules_at(angle) + later.rules_at(angle),
            self.marks + later.marks,
            self.labels | later.labels,
            self.illegible + later.illegible,
            self.foreign + later.foreign,
            self.rings + later.rings,
        )
