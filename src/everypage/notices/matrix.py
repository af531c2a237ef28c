"""Writes a notice. Every format opens with the pages that are held or unread."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from everypage.export.json_lines import compact
from everypage.export.markdown.inline import escaped
from everypage.export.markdown.tables import piped
from everypage.model.serialise import SCHEMA
from everypage.model.wording import counted, page_list, printable
from everypage.notices.checks import spoken
from everypage.notices.models import Notice
from everypage.notices.typed import MACHINE_COLUMNS, Row, with_typed

COLUMNS = {
    "ID": 8,
    "Section": 30,
    "Paragraph": 11,
    "Page": 7,
    "Requirement": 80,
    "Kind": 12,
    "Source": 9,
    "Confidence": 12,
    "Check": 16,
    "Owner": 14,
    "Response": 30,
    "Status": 12,
}
FIELD_COLUMNS = {
    "Field": 22,
    "Value": 34,
    "Page": 7,
    "Quoted": 60,
    "Source": 9,
    "Confidence": 12,
    "Check": 50,
}
ADDED_WIDTH = 20  # of a column that people added
CHECKS = {"trusted": "", "review": "PAGE NEEDS REVIEW", "unread": "PAGE PARTLY UNREAD"}


def headline(notice: Notice) -> str:
    parts = [
        f"{what}: {page_list(numbers)}"
        for status, what in (("unread", "Pages not read"), ("review", "Pages that need review"))
        if (numbers := [page.page for page in notice.doubted_pages if page.status == status])
    ]
    if parts := parts + notice.warnings:
        return "This matrix may be incomplete. " + ". ".join(parts) + "."
    found = "" if notice.requirements else " No obligation was found in them."
    return f"Every page was read and is trusted ({counted(notice.pages, 'page')}).{found}"


def _table(notice: Notice, typed: Sequence[Row]) -> tuple[dict[str, int], list[list[object]]]:
    """Return the matrix's columns with their widths, and its rows."""
    found = (
        (r.id, r.section, r.paragraph, r.page, r.text, r.kind, r.source, r.confidence, check)
        for r in notice.requirements
        for check in [CHECKS[r.page_status]]
    )
    rows = with_typed([dict(zip(MACHINE_COLUMNS, each, strict=True)) for each in found], typed)
    added = {name: ADDED_WIDTH for row in typed for name in row if name not in COLUMNS}
    return COLUMNS | added, [[row.get(name, "") for name in COLUMNS | added] for row in rows]


def _field_rows(notice: Notice) -> Iterator[tuple[list[object], bool]]:
    for name, values in notice.fields.items():
        for v in values:
            check = " ".join(v.problems) or (f"Set by {v.reviewer}." if v.reviewer else "")
            yield (
                [
                    spoken(name),
                    "" if v.value is None else v.value,
                    v.page or "",
                    v.text,
                    v.source,
                    v.confidence,
                    check,
                ],
                bool(v.problems),
            )
    for problem in notice.problems:
        if problem.field not in notice.fields:
            yield [spoken(problem.field), "", "", "", "", "", problem.message], True


def _piped(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    return piped([[escaped(str(cell)) for cell in row] for row in [columns, *rows]])


def _markdown(notice: Notice, typed: Sequence[Row]) -> bytes:
    columns, rows = _table(notice, typed)
    lines = [
        f"# Compliance matrix: {escaped(Path(notice.path).name)}",
        f"> **{escaped(headline(notice))}**",
    ]
    lines += [
        "\n".join(
            f"- Page {p.page} ({p.status}): {escaped(p.message)}" for p in notice.doubted_pages
        )
    ]
    lines += [
        "## Fields",
        _piped(FIELD_COLUMNS, [row for row, _ in _field_rows(notice)]),
    ]
    lines += [
        "## Requirements",
        _piped(columns, rows),
    ]
    return ("\n\n".join(filter(None, lines)) + "\n").encode()


def _json(notice: Notice, typed: Sequence[Row]) -> bytes:
    return compact({"schema": SCHEMA} | notice.model_dump()) + b"\n"


def _csv(notice: Notice, typed: Sequence[Row]) -> bytes:
    columns, requirements = _table(notice, typed)
    rows: list[list[object]] = [[name.lower() if name in COLUMNS else name for name in columns]]
    notes = [
        (p.page, p.message, "PAGE NOT READ" if p.status == "unread" else CHECKS["review"])
        for p in notice.doubted_pages
    ]
    for page, message, check in [
        *notes,
        *(("", warning, "NOT READ") for warning in notice.warnings),
    ]:
        rows.append(["WARNING", "", "", page, message, "", "", "", check, "", "", ""])
    rows += requirements
    # A spreadsheet runs a cell that starts like a formula, unless an apostrophe stands before it.
    safe = (
        [re.sub(r"^(?=\s*[=+\-@])", "'", _printable_lines(str(cell))) for cell in row]
        for row in rows
    )
    csv.writer(text := io.StringIO()).writerows(safe)
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after this mark


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.splitlines()))


def _xlsx(notice: Notice, typed: Sequence[Row]) -> bytes:
    from everypage.export.workbook import workbook

    with workbook(target := io.BytesIO()) as book:
        columns, requirements = _table(notice, typed)
        rows = [(row, bool(row[MACHINE_COLUMNS.index("Check")])) for row in requirements]
        sheet = book.listing("Matrix", columns, rows, headline(notice))
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        book.listing("Fields", FIELD_COLUMNS, list(_field_rows(notice)))
        pages = [((page.page, page.status, page.message), True) for page in notice.doubted_pages]
        book.listing("Pages to check", {"Page": 8, "Status": 10, "Why": 110}, pages)
    return target.getvalue()


WRITERS: dict[str, Callable[[Notice, Sequence[Row]], bytes]] = {
    "md": _markdown,
    "json": _json,
    "csv": _csv,
    "xlsx": _xlsx,
}
