"""Writes one sheet of a workbook as a page, whichever format it came in."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby

from openpyxl.utils import get_column_letter

from everypage.sources.markup.leaves import Entry, Leaves
from everypage.sources.markup.runs import PLAIN, Run, lines_of, word_of

Place = tuple[int, int]  # a row and a column, from 1
NO_VALUE = (
    "A formula has no stored value, so it is given as written. Open the file in Excel and save it."
)


@dataclass(slots=True)
class Grid:
    name: str
    is_hidden: bool
    cells: dict[Place, list[Run]] = field(default_factory=dict)
    merges: dict[Place, Place] = field(default_factory=dict)  # their rows and columns, by corner
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    comments: dict[Place, str] = field(default_factory=dict)
    lacks_values: bool = False


def name_of(place: Place) -> str:
    return f"{get_column_letter(place[1])}{place[0]}"


def add_grid(grid: Grid, leaves: Leaves) -> None:
    leaves.add_text("heading", grid.name + " (hidden sheet)" * grid.is_hidden, 1)
    entries, hidden = list[Entry](), defaultdict[str, list[Run]](list)
    for place, runs in sorted(grid.cells.items()):
        row, column = place
        if row in grid.hidden_rows and place not in grid.merges:
            hidden[f"row {row}"] += [*runs, ("; ", PLAIN)]
        elif column in grid.hidden_columns and place not in grid.merges:
            hidden[f"column {get_column_letter(column)}"] += [
                (f"({row}) ", PLAIN),
                *runs,
                ("; ", PLAIN),
            ]
        else:
            (text, style), *more = runs
            is_one_word = (
                not more
                and text.isascii()
                and text.isprintable()
                and text
                and " " not in text
                and not style.rise
            )
            entries.append(
                Entry(
                    *place,
                    *grid.merges.get(place, (1, 1)),
                    [[word_of(text, style)]] if is_one_word else lines_of(runs),
                )
            )
    entries = [entry for entry in entries if entry.lines]
    titles = 0
    for _, same in groupby(entries, lambda entry: entry.row):
        if len(row_entries := list(same)) > 1:
            break
        leaves.add("paragraph", row_entries[0].lines)
        titles += 1
    leaves.add_table(entries[titles:], entries[titles].row + 1 if entries[titles:] else 0)
    for what, runs in hidden.items():
        leaves.note("comment", runs[:-1], f"Hidden {what}:")
    for place, text in sorted(grid.comments.items()):
        leaves.note("comment", [(text, PLAIN)], f"{name_of(place)}:")
    if grid.lacks_values:
        leaves.hold("no-value", NO_VALUE)
