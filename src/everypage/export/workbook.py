"""What the spreadsheets share. Text is always written as text, so none becomes a formula."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

import xlsxwriter

from everypage.export.notes import why
from everypage.model.records import DocumentRecord

LONGEST_CELL = 32_767  # Excel's limit


class Workbook:
    def __init__(self, target: io.BytesIO) -> None:
        self.book = xlsxwriter.Workbook(
            target, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
        )
        self.book.set_properties(
            {"created": datetime(2000, 1, 1)}
        )  # the same input gives the same bytes
        plain = {"text_wrap": True, "valign": "top", "border": 1, "border_color": "#D5D9DF"}
        self.plain = self.book.add_format(plain)
        self.heading = self.book.add_format(
            plain | {"bold": True, "bg_color": "#1F3550", "font_color": "white"}
        )
        self.date = self.book.add_format(plain | {"num_format": "yyyy-mm-dd"})
        self.warning = self.book.add_format(plain | {"bg_color": "#FDEBC2"})

    def put(self, sheet: Any, row: int, column: int, value: object, style: Any) -> None:
        if isinstance(value, int | float):
            sheet.write_number(row, column, value, style)
        elif isinstance(value, datetime):
            sheet.write_datetime(row, column, value, self.date)
        else:
            text = str(value)  # XlsxWriter would take "<r>…</r>" for markup of its own
            text = text + " " if text.startswith("<r>") else text
            sheet.write_string(
                row,
                column,
                text if len(text) <= LONGEST_CELL else text[: LONGEST_CELL - 20] + " [cut short]",
                style,
            )

    def listing(
        self,
        name: str,
        columns: dict[str, int],
        rows: Sequence[tuple[Sequence[object], bool]],
        banner: str = "",
    ) -> Any:
        """Add a sheet with these headings and widths. Each row says whether it is to stand out."""
        sheet, first = self.book.add_worksheet(name), int(bool(banner))
        if banner:
            sheet.merge_range(0, 0, 0, len(columns) - 1, "", self.warning)
            sheet.set_row(0, 16 * (1 + len(banner) // sum(columns.values())) + 6)
            self.put(sheet, 0, 0, banner, self.warning)
        for column, (title, width) in enumerate(columns.items()):
            sheet.set_column(column, column, width)
            self.put(sheet, first, column, title, self.heading)
        for row, (values, stands_out) in enumerate(rows, start=first + 1):
            for column, value in enumerate(values):
                self.put(sheet, row, column, value, self.warning if stands_out else self.plain)
        sheet.freeze_panes(first + 1, 0)
        sheet.autofilter(first, 0, first + len(rows), len(columns) - 1)
        return sheet

    def pages(self, document: DocumentRecord) -> None:
        rows = [
            ((p.number, p.source, p.status, p.confidence, why(p)), p.status != "trusted")
            for p in document.pages
        ]
        self.listing(
            "Pages", {"Page": 8, "Source": 10, "Status": 10, "Confidence": 13, "Why": 100}, rows
        )


@contextmanager
def workbook(target: io.BytesIO) -> Iterator[Workbook]:
    made = Workbook(target)
    yield made
    made.book.close()
