"""A notice's lists as rows, which every format with tables shares."""

from collections.abc import Sequence
from typing import NamedTuple

from everypage.notices.models import Change, FieldValue, Located, Notice, Requirement, spoken
from everypage.notices.output.typed import Row, with_typed
from everypage.notices.output.wording import page_in_file

MATRIX = {
    "ID": 8, "Section": 30, "Paragraph": 11, "Page": 7, "Requirement": 80, "Kind": 12, "Source": 9,
    "Confidence": 12, "Check": 16, "Owner": 14, "Response": 30, "Status": 12, "Party": 11,
    "File": 30,
}  # fmt: skip
FIELDS = {
    "Field": 22, "Value": 34, "Page": 7, "Quoted": 60, "Source": 9, "Confidence": 12, "Check": 50,
    "Zone or currency": 20, "File": 30,
}  # fmt: skip
PLACE = {"File": 30, "Page": 7}
ADDED_WIDTH = 20  # of a column that people added
CHECKS = {"trusted": "", "review": "PAGE NEEDS REVIEW", "unread": "PAGE PARTLY UNREAD"}
CHANGES = {"requirement": "requirement", "struck": "struck out", "text": "the amendment says"}


class Listing(NamedTuple):
    columns: dict[str, int]  # with their widths, in characters
    rows: list[tuple[list[object], bool]]  # each with whether it is to stand out


def matrix(notice: Notice, typed: Sequence[Row], above: Sequence[Row] = ()) -> Listing:
    rows = with_typed([*above, *map(requirement_row, notice.requirements)], typed)
    columns = MATRIX | {name: ADDED_WIDTH for row in typed for name in row if name not in MATRIX}
    return Listing(
        columns, [([row.get(name, "") for name in columns], bool(row["Check"])) for row in rows]
    )


def requirement_row(row: Requirement) -> Row:
    amended = f"AMENDED: SEE {row.amended_by}" if row.amended_by else ""
    return {
        "ID": row.id,
        "Section": row.section,
        "Paragraph": row.paragraph,
        "Page": page_in_file(row),
        "Requirement": row.text,
        "Kind": row.kind,
        "Source": row.source,
        "Confidence": row.confidence,
        "Check": f"{CHECKS[row.page_status]} {amended}".strip(),
        "Party": row.party,
        "File": row.file,
    }


def check_of(value: FieldValue) -> str:
    return " ".join(value.problems) or (f"Set by {value.reviewer}." if value.reviewer else "")


def fields(notice: Notice) -> Listing:
    rows: list[tuple[list[object], bool]] = []
    for name, values in notice.fields.items():
        for v in values:
            cells = [spoken(name), _cell(v.value), page_in_file(v), v.text, v.source, v.confidence]
            cells += [check_of(v), v.time_zone or v.currency or "", v.file or ""]
            rows.append((cells, bool(v.problems)))
    for problem in notice.problems:
        if problem.field not in notice.fields:
            rows.append(([spoken(problem.field), *[""] * 5, problem.message, "", ""], True))
    return Listing(FIELDS, rows)


def documents(notice: Notice) -> Listing:
    return Listing(
        {"Document": 45, "Page limit": 11, "Format": 70, **PLACE, "Quoted": 60},
        [
            _located(notice, each, [each.name, each.page_limit, " ".join(each.format)], each.quote)
            for each in notice.documents
        ],
    )


def criteria(notice: Notice) -> Listing:
    return Listing(
        {"Criterion": 55, "Points": 9, **PLACE, "Quoted": 70},
        [_located(notice, each, [each.name, each.points], each.quote) for each in notice.criteria],
    )


def what_changed(change: Change) -> str:
    return CHANGES.get(change.what) or spoken(change.what)


def changes(notice: Notice) -> Listing:
    return Listing(
        {"What": 22, "Before": 50, "After": 50, **PLACE, "Quoted": 50},
        [
            _located(notice, each, [what_changed(each), each.before, each.after], each.quote)
            for each in notice.changes
        ],
    )


def pages_to_check(notice: Notice) -> Listing:
    return Listing(
        {"Page": 8, "Status": 10, "Why": 110, "File": 30, "Page in file": 12},
        [
            ([each.page, each.status, each.message, each.file, _cell(each.file_page)], True)
            for each in notice.doubted_pages
        ],
    )


def _located(
    notice: Notice, item: Located, cells: list[object], quote: str
) -> tuple[list[object], bool]:
    is_doubted = any(page.page == item.page for page in notice.doubted_pages)
    quote = "" if quote in cells else quote
    return [*map(_cell, cells), item.file, page_in_file(item), quote], is_doubted


def _cell(value: object) -> object:
    return "" if value is None else value
