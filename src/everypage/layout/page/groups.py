"""Gathers phrases into paragraphs and cells, and cells into tables, as the network ties them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from everypage.layout.page.judgement import ROLES, SAME_BLOCK, SAME_TABLE, Judgement
from everypage.layout.page.phrases import Phrase
from everypage.layout.page.ruled import boxes_around, sharing_a_cell
from everypage.layout.page.scene import Scene
from everypage.model.geometry import Box, around, holds_centre, overlap
from everypage.model.pixels import edges_of, gathered

FIGURE_REACH_EMS = 1.0  # a figure and its labels lie within twice this of each other
MARGIN_SHARE = 0.3  # of a figure's side, at most, is a margin that other text may reach into
FEWEST_LINE_NUMBERS = 4  # fewer are the text's own figures
FEWEST_RULED_CELLS = 3  # fewer closed boxes are a frame, which may hold a title and notes too
RUNNING_SHARE = 0.25  # of a page's height, from its edge, within which headers and footers lie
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
    cells: list[Group] = field(default_factory=list)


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
    return _with_figures(_with_tables(groups, scene, judgement), phrases, scene.em)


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
        share = ((group.top + group.bottom) / 2 - page.top) / (page.bottom - page.top)
        if group.role == "running" and share < RUNNING_SHARE:
            group.role = "header" if group.top < top else "paragraph"
        elif group.role == "running":
            is_last = share > 1 - RUNNING_SHARE and group.bottom > bottom
            group.role = "footer" if is_last else "paragraph"
        elif group.role == "numbers" and numbers < FEWEST_LINE_NUMBERS:
            group.role = "paragraph"


def _whole(role: str, box: Box, parts: list[Group]) -> Group:
    return Group(*box, role, sorted(at for part in parts for at in part.members), parts)


def _with_tables(groups: list[Group], scene: Scene, judgement: Judgement) -> list[Group]:
    """A table is a rectangle, so whatever lies within one, or within its rules, is a cell of it."""
    owners = {at: n for n, g in enumerate(groups) if g.role == "table" for at in g.members}
    found = _clusters(dict.fromkeys(owners.values()), ties_between(owners, judgement, SAME_TABLE))
    rest, tables = dict(zip(groups, boxes_around(groups, scene), strict=True)) if found else {}, []
    for numbers in sorted(found, key=len, reverse=True):
        if len(own := [groups[n] for n in numbers if groups[n] in rest]) > 1:
            closed = set(filter(None, map(rest.get, own)))
            box = around([*own, *(closed if len(closed) >= FEWEST_RULED_CELLS else ())])
            parts = [group for group in rest if holds_centre(box, group)]
            words = [sum(len(scene.phrases[at].tokens) for at in each.members) for each in parts]
            cells = [
                [parts[at] for at in each]
                for each in sharing_a_cell([rest.pop(p) for p in parts], words)
            ]
            tables.append(
                _whole(
                    "table",
                    around(parts),
                    [c[0] if len(c) == 1 else _whole("paragraph", around(c), c) for c in cells],
                )
            )
    return [*rest, *tables] if found else groups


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
