"""A workbook with a sheet for each table, and a last one with each page's verdict."""

import io
from collections.abc import Iterator

from everypage.export.formats import Settings
from everypage.export.workbook import Workbook, workbook
from everypage.layout.document.flow import Flow, Passage
from everypage.model.records import DocumentRecord


def write(document: DocumentRecord, settings: Settings) -> Iterator[bytes]:
    with workbook(target := io.BytesIO()) as book:
        tables = [passage for passage in Flow(document.pages).passages() if passage.kind == "table"]
        for number, passage in enumerate(tables, start=1):
            _add_table(book, number, passage)
        book.pages(document)
    yield target.getvalue()


def _add_table(book: Workbook, number: int, passage: Passage) -> None:
    held = any(page.status != "trusted" for page, _ in passage.parts)
    sheet = book.book.add_worksheet(
        f"Table {number} p{passage.parts[0][0].number}{' REVIEW' * held}"
    )
    top = 0
    for page, table in ((page, block.table) for page, block in passage.parts if block.table):
        skipped = table.header_rows if table.repeats_header else 0
        for cell in (cell for cell in table.cells if cell.row >= skipped):
            row = top + cell.row - skipped
            style = (
                book.heading
                if row < table.header_rows and not top
                else book.plain
                if page.status == "trusted"
                else book.warning
            )
            if cell.row_span * cell.col_span > 1:
                sheet.merge_range(
                    row, cell.col, row + cell.row_span - 1, cell.col + cell.col_span - 1, "", style
                )
            book.put(sheet, row, cell.col, cell.text, style)
        top += len(table.rows()) - skipped
    for column, texts in enumerate(zip(*passage.rows(), strict=True)):
        sheet.set_column(column, column, min(60, max(8, *(len(text) + 2 for text in texts))))
