"""Writes a table with pipes or, if it has merged cells, as HTML."""

from collections.abc import Iterator, Sequence

from everypage.export.markdown.inline import styled
from everypage.layout.document.flow import cell_words
from everypage.model.records import Page, Table


def piped(rows: Sequence[Sequence[str]]) -> str:
    """The cells are Markdown already, and the first row is the heading."""
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join([lines[0], "|" + " --- |" * len(rows[0]), *lines[1:]])


def rows_of(page: Page, table: Table, as_html: bool = False) -> list[list[str]]:
    rows = table.rows()
    for cell in table.cells:
        rows[cell.row][cell.col] = styled(
            cell_words(page, cell), as_html, cell.row >= table.header_rows
        )
    return rows


def headed(rows: list[list[str]], table: Table) -> list[list[str]]:
    return rows if table.header_rows else [[""] * table.columns, *rows]


def table_of(page: Page, table: Table) -> str:
    if any(cell.row_span * cell.col_span > 1 for cell in table.cells):
        return "\n".join(["<table>", *_html_rows(page, table), "</table>"])
    return piped(headed(rows_of(page, table), table))


def _html_rows(page: Page, table: Table) -> Iterator[str]:
    cells = {(cell.row, cell.col): cell for cell in table.cells}
    covered = {
        (c.row + down, c.col + across)
        for c in table.cells
        for down in range(c.row_span)
        for across in range(c.col_span)
    }
    for row, texts in enumerate(rows_of(page, table, as_html=True)):
        name, parts = "th" if row < table.header_rows else "td", []
        for column, text in enumerate(texts):
            if cell := cells.get((row, column)):
                spans = {"rowspan": cell.row_span, "colspan": cell.col_span}
                more = "".join(f' {key}="{span}"' for key, span in spans.items() if span > 1)
                parts.append(f"<{name}{more}>{text}</{name}>")
            elif (row, column) not in covered:
                parts.append(f"<{name}></{name}>")
        yield f"<tr>{''.join(parts)}</tr>"
