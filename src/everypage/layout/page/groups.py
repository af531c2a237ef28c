"""Gathers phrases into paragraphs and cells, and cells into tables, as the network ties them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from everypage.layout.page.judgement import ROLES, SAME_BLOCK, SAME_TABLE, Judgement
from everypage.layout.page.phrases import Phrase
from everypage.layout.page.scene import Scene
from everypage.model.geometry import Box, around, holds_centre, overlap
from everypage.model.pixels import edges_of, gathered

FIGURE_REACH_EMS = 1.0  # a figure and its labels lie within twice this of each other
MARGIN_SHARE = 0.3  # of a figure's side, at most, is a margin that other text may reach into
FEWEST_LINE_NUMBERS = 4  # fewer are the text's own figures
FEWEST_LABELS = 4  # to make a figure where none was seen, such as a chart of thin lines

Tie = tuple[int, int, float]  # two things by number, and the log odds that they belong together


@dataclass(slots=True, eq=False)
class Group:
    """What becomes one block, or one cell."""

    x0: float
    top: float
    x1: float
    bottom: float
    role: str
    members: list[int]  # the scene's phrases
    cells: list["Group"] = field(default_factory=list)


def groups_of(scene: Scene, judgement: Judgement) -> list[Group]:
    phrases = scene.phrases
    weights = np.sqrt([len(each.tokens) for each in phrases])[:, None] * judgement.roles
    worded = {at: at for at, phrase in enumerate(phrases) if phrase.tokens}
    groups = [
        Group(
            *around(phrases[at] for at in members), ROLES[weights[members].sum(0).argmax()], members
        )
        for members in _clusters(worded, ties_between(worded, judgement, SAME_BLOCK))
    ]
    _settle_margins(groups, scene.page)
    return _with_figures(_with_tables(groups, judgement), phrases, scene.em)


def ties_between(
    owners: dict[int, int], judgement: Judgement, kind: int, sides: slice = slice(None)
) -> Iterator[Tie]:
    """Yield the ties of phrases that have different owners, as ties of those owners."""
    neighbours, odds = (
        judgement.neighbours[:, sides].tolist(),
        judgement.ties[:, sides, kind].tolist(),
    )
    for at, owner in owners.items():
        for other, strength in zip(neighbours[at], odds[at], strict=True):
            if owners.get(other, owner) != owner:
                yield owner, owners[other], strength


def _clusters(things: Iterable[int], ties: Iterable[Tie]) -> list[list[int]]:
    """Join the surest pairs first, where all the ties between their two sides agree on balance."""
    members = {thing: [thing] for thing in things}
    home, between = {thing: thing for thing in members}, defaultdict[int, dict[int, float]](dict)
    ties = sorted(ties, key=lambda tie: -tie[2])
    for first, second, odds in ties:
        between[first][second] = between[second][first] = between[first].get(second, 0) + odds
    for first, second, odds in ties:
        if odds <= 0:
            break
        kept, gone = home[first], home[second]
        if kept == gone or between[kept][gone] <= 0:
            continue
        if len(members[kept]) < len(members[gone]):
            kept, gone = gone, kept
        for other, more in between.pop(gone).items():
            del between[other][gone]
            if other != kept:
                between[kept][other] = between[other][kept] = between[kept].get(other, 0) + more
        home.update(dict.fromkeys(members[gone], kept))
        members[kept] += members.pop(gone)
    return [sorted(each) for each in members.values()]


def _settle_margins(groups: list[Group], page: Box) -> None:
    """What is set apart from the text must lie outside it."""
    body = [group for group in groups if group.role in ("paragraph", "table", "code")]
    top, bottom = (
        min((g.bottom for g in body), default=page.bottom),
        max((g.top for g in body), default=page.top),
    )
    numbers = sum(len(group.members) for group in groups if group.role == "numbers")
    for group in groups:
        middle = (group.top + group.bottom) / 2
        if group.role == "running" and middle < (page.top + page.bottom) / 2:
            group.role = "header" if group.top < top else "paragraph"
        elif group.role == "running":
            group.role = "footer" if group.bottom > bottom else "paragraph"
        elif group.role == "numbers" and numbers < FEWEST_LINE_NUMBERS:
            group.role = "paragraph"


def _whole(role: str, box: Box, parts: list[Group]) -> Group:
    return Group(*box, role, sorted(at for part in parts for at in part.members), parts)


def _with_tables(groups: list[Group], judgement: Judgement) -> list[Group]:
    """A table is a rectangle, so whatever lies within one is a cell of it."""
    owners = {
        at: n for n, group in enumerate(groups) if group.role == "table" for at in group.members
    }
    found = _clusters(dict.fromkeys(owners.values()), ties_between(owners, judgement, SAME_TABLE))
    rest, tables = dict.fromkeys(groups), []
    for numbers in sorted(found, key=len, reverse=True):
        if len(own := [groups[n] for n in numbers if groups[n] in rest]) > 1:
            box = around(own)
            cells = [group for group in rest if holds_centre(box, group)]
            tables.append(_whole("table", around(cells), cells))
            for cell in cells:
                del rest[cell]
    return [*rest, *tables]


def _with_figures(groups: list[Group], phrases: list[Phrase], em: float) -> list[Group]:
    drawn = [phrase for phrase in phrases if not phrase.tokens]
    labels = [group for group in groups if group.role == "figure"]
    kept = list(texts := [group for group in groups if group.role != "figure"])
    for box in gathered(edges_of([*drawn, *labels]), FIGURE_REACH_EMS * em):
        own = [each for each in labels if holds_centre(box, each)]
        figure = _whole("figure", around([_clear_of(box, texts), *own]), own)
        if len(figure.members) < FEWEST_LABELS and not any(
            holds_centre(box, each) for each in drawn
        ):
            figure.role = "paragraph"
        kept.append(figure)
    return kept


def _clear_of(box: Box, texts: list[Group]) -> Box:
    for text in texts:
        if overlap(box, text):
            across, down = box.x1 - box.x0, box.bottom - box.top
            loss, smaller = min(
                ((text.x1 - box.x0) / across, box._replace(x0=text.x1)),
                ((box.x1 - text.x0) / across, box._replace(x1=text.x0)),
                ((text.bottom - box.top) / down, box._replace(top=text.bottom)),
                ((box.bottom - text.top) / down, box._replace(bottom=text.top)),
            )
            box = smaller if loss < MARGIN_SHARE else box
    return box
