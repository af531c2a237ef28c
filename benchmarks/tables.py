"""Scores table cells: `python -m benchmarks.tables FOLDER`.

The folder holds X.pdf and X-str.xml, as the ICDAR 2013 table competition gave them.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from lxml import etree

from benchmarks.measure import table_head, table_row
from benchmarks.scoring import f1, neighbours, pages_of


def wanted(pdf: Path) -> Iterator[tuple]:
    def span(cell: etree._Element, axis: str) -> range:
        start = cell.get(f"start-{axis}")
        return range(int(start), int(cell.get(f"end-{axis}", start)) + 1)

    for region in etree.parse(pdf.with_name(f"{pdf.stem}-str.xml")).iterfind(".//region"):
        yield from neighbours(
            (span(cell, "row"), span(cell, "col"), cell.findtext("content", ""))
            for cell in region.iterfind("cell")
        )


def found(pages: list[dict]) -> Iterator[tuple]:
    def span(cell: dict, axis: str) -> range:
        return range(cell[axis], cell[axis] + cell[f"{axis}_span"])

    for table in (table for page in pages for table in page["tables"]):
        yield from neighbours((span(c, "row"), span(c, "col"), c["text"]) for c in table["cells"])


def main(folder: Path) -> None:
    files = sorted(folder.glob("*.pdf"))
    table_head(f"{len(files)} documents", "Mean F1 of neighbouring cells")
    for name, options in ("Typed", []), ("With `--force-ocr`", ["--force-ocr"]):
        scores = map(f1, map(wanted, files), map(found, pages_of(files, *options)), strict=True)
        table_row(name, f"{fmean(scores):.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
