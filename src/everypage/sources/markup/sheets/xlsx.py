"""Maps an Excel workbook to pages, one for each sheet."""

import re
import warnings
from datetime import date, time, timedelta
from functools import cache
from typing import Any, BinaryIO

from lxml import etree
from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.datetime import MAC_EPOCH, to_excel
from openpyxl.utils.escape import unescape

from everypage.model.wording import followed
from everypage.sources.markup.drawings import add_graphics, text_in
from everypage.sources.markup.leaves import Leaves
from everypage.sources.markup.package import (
    Part,
    attribute,
    embedded,
    main_part,
    related,
    target,
    xml,
)
from everypage.sources.markup.runs import NOMINAL_POINTS, PLAIN, Run, Style
from everypage.sources.markup.sheets.grid import Grid, add_grid
from everypage.sources.markup.values.formats import shown

# A cell whose formula is followed by no value. An empty text has a type, and is a value.
NO_VALUE = re.compile(
    rb'<(?:\w+:)?c (?![^>]*t="str")[^>]*?r="(\w+)"[^>]*>\s*'
    rb"<(?:\w+:)?f\b[^>]*?(?:/>|>([^<]*)</(?:\w+:)?f>)(?!\s*<(?:\w+:)?v>[^<])"
)
RISES = {"superscript": 1, "subscript": -1}
AS_SHOWN = {
    "mm-dd-yy": "m/d/yyyy",
    "m/d/yy h:mm": "m/d/yyyy h:mm",
}  # formats that follow the system


def excel_file(file: BinaryIO) -> Leaves:
    workbook, leaves = main_part(file), Leaves()
    with warnings.catch_warnings(action="ignore"):
        book = load_workbook(file, data_only=True, keep_links=False, rich_text=True)
    for at, entry in enumerate(xml(workbook).iter("sheet")):
        if at:
            leaves.turn()
        name, part = entry.get("name", ""), target(workbook, attribute(entry, "id"))
        grid = Grid(name, entry.get("state", "visible") != "visible")
        if part and name in book and hasattr(book[name], "iter_rows"):
            _fill(grid, book[name], part)
            _add_margins(book[name], leaves)
        add_grid(grid, leaves)
        for drawing in related(part, "drawing") if part else ():
            for shape in (root := xml(drawing)).iter("txBody"):
                leaves.add("paragraph", leaves.shown(text_in(shape, drawing)))
            add_graphics(root, drawing, leaves)
        leaves.held += embedded(part) if part else []
    return leaves.finish()


def _fill(grid: Grid, sheet: Any, part: Part) -> None:
    book = sheet.parent
    looks = cache(
        lambda _: (_style(cell.font), AS_SHOWN.get(cell.number_format, cell.number_format))
    )
    # The public ways to the cells make one for every empty place too.
    for place, cell in sheet._cells.items():
        if cell.comment:
            grid.comments[place] = cell.comment.text
        if (value := cell.value) is None:
            continue
        style, form = looks(tuple(cell._style))
        if cell.hyperlink and cell.hyperlink.target:
            style = style._replace(link=followed(cell.hyperlink.target))
        if isinstance(value, date | time | timedelta):
            value = to_excel(value, book.epoch)
        if isinstance(value, CellRichText):
            grid.cells[place] = [_run(piece, style) for piece in value] or [("", style)]
        else:
            text = (
                str(value).upper()
                if isinstance(value, bool)
                else shown(value, form, book.epoch == MAC_EPOCH)
            )
            grid.cells[place] = [(_unescaped(text), style)]
    for name, formula in NO_VALUE.findall(part.blob):
        text = etree.fromstring(b"<f>%s</f>" % formula).text or "(as in the cell before)"
        grid.cells[coordinate_to_tuple(name.decode())], grid.lacks_values = (
            [("=" + text, PLAIN)],
            True,
        )
    grid.merges = {
        (m.min_row, m.min_col): (m.size["rows"], m.size["columns"])
        for m in sheet.merged_cells.ranges
    }
    grid.hidden_rows = {at for at, row in sheet.row_dimensions.items() if row.hidden}
    grid.hidden_columns = {
        at for c in sheet.column_dimensions.values() if c.hidden for at in range(c.min, c.max + 1)
    }


def _unescaped(text: str) -> str:
    return str(unescape(text)) if "_x" in text else text


def _style(font: Any) -> Style:
    return Style(
        bool(font.b),
        bool(font.i),
        bool(font.strike),
        None,
        font.sz or NOMINAL_POINTS,
        RISES.get(font.vertAlign, 0),
    )


def _run(piece: Any, cell_style: Style) -> Run:
    if isinstance(piece, str):
        return _unescaped(piece), cell_style
    return _unescaped(piece.text), _style(piece.font)._replace(link=cell_style.link)


def _add_margins(sheet: Any, leaves: Leaves) -> None:
    for kind in "header", "footer":
        lines = (getattr(sheet, which + kind.title()) for which in ("first", "odd", "even"))
        texts = dict.fromkeys(
            side.text or "" for line in lines for side in (line.left, line.center, line.right)
        )
        # Codes stand for the page's number, the date and the like.
        text = re.sub(r"&(\[\w+\]|.)", lambda code: "&" * (code[1] == "&"), " ".join(texts))
        leaves.note(kind, [(text, PLAIN)])
