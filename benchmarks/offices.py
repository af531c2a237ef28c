"""Times Word and Excel files beside markitdown: `python -m benchmarks.offices [FILE...]`.

With no files it makes some, at two sizes each, to show how time and memory grow.
"""

import random
import sys
import tempfile
from pathlib import Path

import docx
import xlsxwriter

from benchmarks.measure import EVERYPAGE, measured, table_head, table_row

WORDS = "the applicant shall submit one budget for each year of work under this award".split()  # noqa: SIM905


def word_file(path: Path, pages: int) -> Path:
    dice, document = random.Random(pages), docx.Document()
    for page in range(pages):
        document.add_heading(f"Section {page + 1}", 1 + page % 2)
        for style in [None] * 5 + ["List Number"] * 4:
            document.add_paragraph(" ".join(dice.choices(WORDS, k=45)), style)
        for cell in document.add_table(5, 4)._cells:
            cell.text = f"{dice.randrange(10**6):,}"
        document.add_page_break()
    document.save(path)
    return path


def sheet(path: Path, rows: int) -> Path:
    dice = random.Random(rows)
    with xlsxwriter.Workbook(path) as book:
        costs, money = book.add_worksheet(), book.add_format({"num_format": "$#,##0.00"})
        for row in range(rows):
            costs.write_row(row, 0, [row, dice.choice(WORDS), " ".join(dice.choices(WORDS, k=3))])
            costs.write_row(row, 3, [dice.uniform(0, 10**5) for _ in range(3)], money)
    return path


def main(given: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as name:
        files = given or [
            *(word_file(Path(name, f"{n}-pages.docx"), n) for n in (20, 200)),
            *(sheet(Path(name, f"{n}-rows.xlsx"), n) for n in (10_000, 100_000)),
        ]
        table_head("File", "everypage, CPU s", "MB", "markitdown, CPU s", "MB")
        for file in files:
            ours, theirs = (
                measured([*EVERYPAGE, "read", file]),
                measured([sys.executable, "-m", "markitdown", file]),
            )
            table_row(
                file.name, *(f"{run.cpu:.2f} | {run.megabytes:.0f}" for run in (ours, theirs))
            )


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
