"""Writes a notice. Every format opens with the pages that are held or unread."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from everypage.export.json_lines import compact
from everypage.export.markdown import escaped, table
from everypage.model.serialise import SCHEMA
from everypage.model.wording import counted, page_list, printable
from everypage.notices.checks import spoken
from everypage.notices.models import Notice, Requirement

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


def _cells(row: Requirement) -> list[object]:
    return [
        row.id,
        row.section,
        row.paragraph,
        row.page,
        row.text,
        row.kind,
        row.source,
        row.confidence,
        CHECKS[row.page_status],
        "",
        "",
        "",
    ]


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


def _markdown(notice: Notice) -> bytes:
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
        table(
            [list(FIELD_COLUMNS), *([str(cell) for cell in row] for row, _ in _field_rows(notice))]
        ),
    ]
    lines += [
        "## Requirements",
        table(
            [list(COLUMNS), *([str(cell) for cell in _cells(row)] for row in notice.requirements)]
        ),
    ]
    return ("\n\n".join(filter(None, lines)) + "\n").encode()


def _json(notice: Notice) -> bytes:
    return compact({"schema": SCHEMA} | notice.model_dump()) + b"\n"


def _csv(notice: Notice) -> bytes:
    rows: list[list[object]] = [[name.lower() for name in COLUMNS]]
    notes = [
        (p.page, p.message, "PAGE NOT READ" if p.status == "unread" else CHECKS["review"])
        for p in notice.doubted_pages
    ]
    for page, message, check in [
        *notes,
        *(("", warning, "NOT READ") for warning in notice.warnings),
    ]:
        rows.append(["WARNING", "", "", page, message, "", "", "", check, "", "", ""])
    rows += map(_cells, notice.requirements)
    # A spreadsheet runs a cell that starts like a formula, unless an apostrophe stands before it.
    safe = ([re.sub(r"^(?=\s*[=+\-@])", "'", printable(str(cell))) for cell in row] for row in rows)
    csv.writer(text := io.StringIO()).writerows(safe)
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after this mark


def _xlsx(notice: Notice) -> bytes:
    from everypage.export.workbook import workbook

    with workbook(target := io.BytesIO()) as book:
        rows = [(_cells(row), row.page_status != "trusted") for row in notice.requirements]
        sheet = book.listing("Matrix", COLUMNS, rows, headline(notice))
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        book.listing("Fields", FIELD_COLUMNS, list(_field_rows(notice)))
        pages = [((page.page, page.status, page.message), True) for page in notice.doubted_pages]
        book.listing("Pages to check", {"Page": 8, "Status": 10, "Why": 110}, pages)
    return target.getvalue()


WRITERS: dict[str, Callable[[Notice], bytes]] = {
    "md": _markdown,
    "json": _json,
    "csv": _csv,
    "xlsx": _xlsx,
}
