"""Scores Markdown beside the peers': `python -m benchmarks.structure FOLDER`.

The folder holds X.pdf, and in X.md the structure that its author gave it.
"""

import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import fmean
from urllib.parse import unquote

from lxml import html
from markdown_it import MarkdownIt
from rapidfuzz import fuzz

from benchmarks.measure import EVERYPAGE, PEERS, measured, table_head, table_row
from benchmarks.scoring import HALVES, bare, f1, neighbours

KINDS = ("order", "headings", "lists", "tables", "code", "links")
ITEM_LETTERS = 30  # by which a list's item is known, since readers end one at different places
NUMBERING = re.compile(r"\s*(\(?(\d[\d.]*|[a-zA-Z]|[ivxIVX]+)[.)]|o)\s")


def cells_of(table: html.HtmlElement) -> Iterator[tuple[range, range, str]]:
    free_from: dict[int, int] = {}  # the row, for each column
    for top, row in enumerate(table.iter("tr")):
        for cell in row.iterchildren("td", "th"):
            left = next(column for column in count() if free_from.get(column, 0) <= top)
            rows = range(top, top + int(cell.get("rowspan", 1)))
            columns = range(left, left + int(cell.get("colspan", 1)))
            free_from |= dict.fromkeys(columns, rows.stop)
            yield rows, columns, cell.text_content()


def parts_of(markdown: str) -> dict:
    shown = MarkdownIt("gfm-like", {"linkify": False}).render(
        re.sub(r"[\0-\b\v-\x1f]", "", markdown)
    )
    page = html.fragment_fromstring(shown, create_parent=True)
    items = (li.text_content() for li in page.xpath(".//li[not(ancestor::td or ancestor::th)]"))
    headings = page.iter(*(f"h{level}" for level in range(1, 7)))
    code = "\n".join(block.text_content() for block in page.iter("pre"))
    return {
        "order": bare(page.text_content()),
        "headings": [bare(each.text_content()) for each in headings],
        "lists": [
            bare(item[label.end() :] if (label := NUMBERING.match(item)) else item)[:ITEM_LETTERS]
            for item in items
        ],
        "tables": [pair for table in page.iter("table") for pair in neighbours(cells_of(table))],
        "code": list(filter(None, map(bare, code.split("\n")))),
        "links": {
            unquote(target).rstrip("/")
            for target in page.xpath(".//a/@href")
            if target.startswith(("http", "mailto:"))
        },
    }


def scored(truth: str, reading: str) -> dict[str, float | None]:
    wanted, found = parts_of(truth), parts_of(reading)
    scores = {kind: f1(wanted[kind], found[kind]) for kind in KINDS[1:]}
    scores["order"] = fuzz.ratio(wanted["order"], found["order"])
    return scores | {"overall": mean_of(scores[kind] for kind in KINDS[:4])}


def mean_of(scores: Iterator[float | None]) -> float:
    return fmean([score for score in scores if score is not None] or [0])


def read_all(reader: str, files: list[Path]) -> tuple[list[str], float]:
    """Return each file's Markdown from one process, and its CPU seconds."""
    name, *options = reader.split()
    if name != "everypage":
        done = measured([*PEERS, f"{name}-markdown", *files])
        return done.output.split("\f"), done.cpu
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as out:
        for file in files:
            shutil.copy(file, folder)
        done = measured([*EVERYPAGE, "batch", folder, "-o", out, "--workers", 1, *options])
        return [Path(out, f"{file.name}.md").read_text("utf-8") for file in files], done.cpu


def main(folder: Path) -> None:
    files = sorted(folder.glob("*.pdf"))
    truths = [file.with_suffix(".md").read_text("utf-8") for file in files]
    table_head("Reader", "Half", "Overall", *map(str.title, KINDS), "CPU s a document")
    for reader in "everypage", "everypage --force-ocr", "pymupdf4llm", "liteparse":
        readings, cpu = read_all(reader, files)
        scores = [scored(*pair) for pair in zip(truths, readings, strict=True)]
        for half, chosen in HALVES.items():
            means = (mean_of(each[kind] for each in scores[chosen]) for kind in ("overall", *KINDS))
            table_row(reader, half, *(f"{mean:.1f}" for mean in means), f"{cpu / len(files):.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
