"""Carries what people typed into a compliance matrix over to the next one."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from html import unescape
from pathlib import Path

Row = dict[str, object]  # by its columns' headings
MACHINE_COLUMNS = (
    *("ID", "Section", "Paragraph", "Page", "Requirement"),
    *("Kind", "Source", "Confidence", "Check", "Party", "File"),
)
PEOPLES_COLUMNS = ("Owner", "Response", "Status")
CHANGED, GONE = "WORDING CHANGED", "NOT FOUND THIS TIME"
ALIKE = 0.9  # of two requirements' letters: the same sentence, corrected or amended


def typed_in(path: Path, format: str) -> list[Row]:
    """Return the rows in which someone has typed, or none if the file is no matrix."""
    reader = {"xlsx": _sheet_rows, "csv": _csv_rows, "md": _markdown_rows}.get(format)
    try:
        table = list(reader(path.read_bytes())) if reader else []
    except Exception:  # whatever it is, it is kept whole beside the new one
        return []
    rows: list[Row] = []
    headings: list[str] = []
    known = {name.lower(): name for name in MACHINE_COLUMNS + PEOPLES_COLUMNS}
    for cells in table:
        names = [known.get(text.lower(), text) for text in (str(c or "").strip() for c in cells)]
        is_heading = {"Requirement", "Owner", "Paragraph"} & {*names}
        if not headings and is_heading and len({*known.values()} & {*names}) > 1:
            headings = _with_requirement(_apart_from_ours(names))
        elif headings:
            pairs = zip(headings, cells, strict=False)
            rows.append({name: cell for name, cell in pairs if name and cell not in (None, "")})
    return [row for row in rows if row.keys() - set(MACHINE_COLUMNS)]


def _apart_from_ours(headings: list[str]) -> list[str]:
    """A matrix of 0.1.0 had neither of these columns, so one alone was added by people."""
    newer = {"Party", "File"}
    is_theirs = len(newer & {*headings}) == 1
    return [f"{name} (yours)" if is_theirs and name in newer else name for name in headings]


def _with_requirement(headings: list[str]) -> list[str]:
    """People rename that column. It is then the first that is not ours."""
    if "Requirement" not in headings:
        others = [name for name in headings if name not in MACHINE_COLUMNS + PEOPLES_COLUMNS]
        return ["Requirement" if [name] == others[:1] else name for name in headings]
    return headings


def with_typed(rows: list[Row], typed: Sequence[Row]) -> list[Row]:
    """Match rows by their wording, since numbers shift. One that has no match goes last."""
    waiting: dict[str, list[Row]] = {}
    for row in rows:
        waiting.setdefault(_wording(row), []).append(row)
    unmatched = [old for old in typed if not _taken_over(waiting, _wording(old), old)]
    gone = []
    for old in unmatched:
        near = get_close_matches(_wording(old), [key for key in waiting if waiting[key]], 1, ALIKE)
        if near and (new := _taken_over(waiting, near[0], old)):
            new["Check"] = f"{new['Check']} {CHANGED}".strip()
        else:
            gone.append(old | {"ID": "", "Check": GONE})
    return rows + gone


def _taken_over(waiting: dict[str, list[Row]], wording: str, old: Row) -> Row | None:
    if not (alike := waiting.get(wording)):
        return None
    places = ("Section", "Page", "ID")
    new = max(alike, key=lambda row: [str(row.get(key)) == str(old.get(key, "")) for key in places])
    alike.remove(new)
    new.update({name: cell for name, cell in old.items() if name not in MACHINE_COLUMNS})
    if CHANGED in str(old.get("Check")):  # until someone clears it
        new["Check"] = f"{new['Check']} {CHANGED}".strip()
    return new


def _wording(row: Row) -> str:
    return "".join(re.findall(r"[a-z0-9]", str(row.get("Requirement", "")).lower()))


def _sheet_rows(data: bytes) -> Iterator[Sequence[object]]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheet = book["Matrix"] if "Matrix" in book.sheetnames else book.worksheets[0]
    yield from sheet.iter_rows(values_only=True)


def _csv_rows(data: bytes) -> Iterator[Sequence[object]]:
    from charset_normalizer import from_bytes

    text = str(from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best())
    beside_heading = re.search(r'(?i)([,;\t|]) *"?(requirement|owner)', text)
    delimiter = beside_heading[1] if beside_heading else ","
    for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter):
        yield [re.sub(r"^'(?=\s*[=+\-@])", "", cell).strip() for cell in row]


def _markdown_rows(data: bytes) -> Iterator[Sequence[object]]:
    for line in data.decode("utf-8-sig").splitlines():
        if line.startswith("|") and line.strip("|-: "):
            cells = re.findall(r"((?:\\.|[^|\\])*)\|", line[1:].removesuffix("|") + "|")
            yield [unescape(re.sub(r"\\(\W|_)", r"\1", cell.strip())) for cell in cells]


def response_of(row: Row) -> dict[str, object]:
    """Return what people typed in a row, as JSON has it."""
    typed = {name.lower(): row.get(name, "") for name in PEOPLES_COLUMNS}
    return {"id": row["ID"] or None, "text": row["Requirement"], **typed}
