"""Writes a notice. Every format opens with the pages that are held or unread."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence

from everypage.export.json_lines import compact
from everypage.model.serialise import SCHEMA
from everypage.model.wording import printable
from everypage.notices.models import Notice, spoken
from everypage.notices.output import listings
from everypage.notices.output.markdown import markdown
from everypage.notices.output.typed import PEOPLES_COLUMNS, Row, response_of, with_typed
from everypage.notices.output.wording import headline, page_in_file


def _json(notice: Notice, typed: Sequence[Row]) -> bytes:
    data = {"schema": SCHEMA} | notice.model_dump()
    if typed:
        rows = with_typed(list(map(listings.requirement_row, notice.requirements)), typed)
        data["responses"] = [response_of(row) for row in rows if row.keys() & set(PEOPLES_COLUMNS)]
    return compact(data) + b"\n"


def _csv(notice: Notice, typed: Sequence[Row]) -> bytes:
    columns, rows = listings.matrix(notice, typed, [*_warning_rows(notice), *_field_rows(notice)])
    headings = [name.lower() if name in listings.MATRIX else name for name in columns]
    lines: list[Sequence[object]] = [headings, *(cells for cells, _ in rows)]
    # A spreadsheet runs a cell that starts like a formula, unless an apostrophe stands before it.
    safe = (
        [re.sub(r"^(?=\s*[=+\-@])", "'", _printable_lines(str(cell))) for cell in row]
        for row in lines
    )
    csv.writer(text := io.StringIO()).writerows(safe)
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after this mark


def _warning_rows(notice: Notice) -> Iterator[Row]:
    for page in notice.doubted_pages:
        check = "PAGE NOT READ" if page.status == "unread" else listings.CHECKS["review"]
        where = {"Page": page_in_file(page), "File": page.file}
        yield {"ID": "WARNING", "Requirement": page.message, "Check": check, **where}
    for warning in notice.warnings:
        yield {"ID": "WARNING", "Requirement": warning, "Check": "NOT READ"}
    for problem in notice.problems:
        if problem.field not in notice.fields:
            yield {"ID": "WARNING", "Requirement": problem.message, "Check": "NOT FOUND"}


def _field_rows(notice: Notice) -> Iterator[Row]:
    for name, values in notice.fields.items():
        for each in values:
            said = [
                str(part)
                for part in (each.value, each.time_zone, each.currency)
                if part is not None
            ]
            yield {
                "ID": "FIELD",
                "Section": name,
                "Page": page_in_file(each),
                "Requirement": " ".join([f"{spoken(name)}:", *said]),
                "Source": each.source,
                "Confidence": each.confidence,
                "Check": listings.check_of(each),
                "File": each.file or "",
            }


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.splitlines()))


def _xlsx(notice: Notice, typed: Sequence[Row]) -> bytes:
    from everypage.export.workbook import workbook

    with workbook(target := io.BytesIO()) as book:
        sheets = [
            book.listing("Matrix", *listings.matrix(notice, typed), headline(notice)),
            book.listing("Fields", *listings.fields(notice)),
            book.listing("Documents", *listings.documents(notice)),
            book.listing("Criteria", *listings.criteria(notice)),
            book.listing("Changes", *listings.changes(notice)),
            book.listing("Pages to check", *listings.pages_to_check(notice)),
        ]
        for sheet in sheets:
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)
    return target.getvalue()


def _ics(notice: Notice, typed: Sequence[Row]) -> bytes:
    from everypage.notices.output.calendar import calendar

    return calendar(notice, typed)


WRITERS: dict[str, Callable[[Notice, Sequence[Row]], bytes]] = {
    "md": markdown,
    "json": _json,
    "csv": _csv,
    "xlsx": _xlsx,
    "ics": _ics,
}
