"""Maps a workbook of Excel 97 to 2003 to pages, one for each sheet."""

import io
import struct
from typing import Any

import xlrd
from olefile import OleFileIO

from everypage.model.errors import InputError
from everypage.model.wording import followed
from everypage.sources.kinds import HAS_PASSWORD
from everypage.sources.markup.leaves import Leaves
from everypage.sources.markup.runs import Run, Style
from everypage.sources.markup.sheets.grid import Grid, add_grid
from everypage.sources.markup.values.formats import shown

EMPTY = (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)
AS_SHOWN = {"m/d/yy": "m/d/yyyy", "m/d/yy h:mm": "m/d/yyyy h:mm"}  # formats that follow the system
RISES = {1: 1, 2: -1}
OBJECT_RECORD, PASSWORD_RECORD = 0x5D, 0x2F
WORDLESS_OBJECTS = (
    0x00,
    0x01,
    0x14,
    0x19,
)  # groups, lines, drop-downs; and comments, which are read
DRAWINGS = (
    "This workbook has text boxes, pictures or charts, which were not read. "
    "Install LibreOffice, or save it as .xlsx."
)


def has_drawings(data: bytes) -> bool:
    """xlrd passes over them without a word."""
    with OleFileIO(io.BytesIO(data)) as storage:
        records = storage.openstream("Workbook" if storage.exists("Workbook") else "Book").read()
    at = 0
    while at + 10 <= len(records):
        record, length, kind = struct.unpack_from("<HH4xH", records, at)
        if record == PASSWORD_RECORD:
            return False
        if record == OBJECT_RECORD and kind not in WORDLESS_OBJECTS:
            return True
        at += 4 + length
    return False


def old_excel_file(data: bytes, is_drawn_on: bool) -> Leaves:
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise InputError(HAS_PASSWORD) from None
        raise
    leaves = Leaves()
    for at, sheet in enumerate(book.sheets()):
        if at:
            leaves.turn()
        add_grid(_grid(book, sheet), leaves)
        if is_drawn_on and not at:
            leaves.hold("unread-ink", DRAWINGS)
    return leaves.finish()


def _grid(book: Any, sheet: Any) -> Grid:
    grid = Grid(sheet.name, bool(sheet.visibility))
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            if cell.ctype not in EMPTY:
                grid.cells[row + 1, column + 1] = _runs(book, sheet, cell, (row, column))
    grid.merges = {
        (top + 1, left + 1): (bottom - top, right - left)
        for top, bottom, left, right in sheet.merged_cells
    }
    grid.hidden_rows = {at + 1 for at, row in sheet.rowinfo_map.items() if row.hidden}
    grid.hidden_columns = {at + 1 for at, column in sheet.colinfo_map.items() if column.hidden}
    grid.comments = {
        (row + 1, column + 1): note.text for (row, column), note in sheet.cell_note_map.items()
    }
    return grid


def _runs(book: Any, sheet: Any, cell: Any, place: tuple[int, int]) -> list[Run]:
    look, link = book.xf_list[cell.xf_index], sheet.hyperlink_map.get(place)
    form = book.format_map[look.format_key].format_str if look.format_key in book.format_map else ""
    if cell.ctype == xlrd.XL_CELL_ERROR:
        text = xlrd.error_text_from_code.get(cell.value, "#N/A")
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        text = str(bool(cell.value)).upper()
    else:
        text = shown(cell.value, AS_SHOWN.get(form, form), bool(book.datemode))
    starts = [(0, look.font_index), *sheet.rich_text_runlist_map.get(place, ())]
    address = followed(link.url_or_path) if link and link.type == "url" else None
    runs = []
    for (start, index), (end, _) in zip(starts, [*starts[1:], (len(text), 0)], strict=True):
        font = book.font_list[index]
        looks = font.weight >= 700, bool(font.italic), bool(font.struck_out)
        runs.append(
            (
                text[start:end],
                Style(*looks, address, font.height / 20, RISES.get(font.escapement, 0)),
            )
        )
    return runs
