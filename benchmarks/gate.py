"""Counts the gate's mistakes beside Tesseract's: `python -m benchmarks.gate FOLDER...`.

The folders are those that `benchmarks.compare` takes.
"""

import csv
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.measure import measured, table_head, table_row
from benchmarks.scoring import bare, f1, images_in, pages_of, words

RIGHT_UNDER, WRONG_OVER = 2, 10  # percent of word error
TESSERACT_FLOOR = 70  # the mean confidence that its users often ask for


def tesseract_page(image: Path) -> dict:
    lines = measured(["tesseract", image, "-", "tsv"]).output.splitlines()
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    read = [{"text": r["text"], "confidence": float(r["conf"])} for r in rows if r["text"].strip()]
    is_sure = read and fmean(word["confidence"] for word in read) >= TESSERACT_FLOOR
    text = "\n".join(word["text"] for word in read)  # so that a broken word is joined
    return {"text": text, "words": read, "status": "trusted" if is_sure else "review"}


def tally(truth: str, page: dict) -> Counter:
    wanted = words(truth, truth.isupper())
    error = 100 - f1(wanted, words(page["text"], truth.isupper()))
    if page["status"] != "trusted":
        return Counter(
            wrong=error > WRONG_OVER, right=error < RIGHT_UNDER, held=error < RIGHT_UNDER
        )
    figures = [word.upper() for word in wanted if sum(c.isdigit() for c in word) >= 2]
    closed_up = "".join(page["text"].upper().split())
    return Counter(
        wrong=error > WRONG_OVER,
        trusted=error > WRONG_OVER,
        right=error < RIGHT_UNDER,
        figures=len(figures),
        lost=sum(figure not in closed_up for figure in figures),
    )


def calibration_error(truths: list[str], pages: list[dict]) -> float:
    """Return the mean gap, in points, between confidence and accuracy over ten bins."""
    said, were = [], []
    for truth, page in zip(truths, pages, strict=True):
        known = set(words(truth, truth.isupper()))
        for word in page["words"]:
            if bare(word["text"]) and not word["text"].endswith("-"):
                said.append(word["confidence"])
                were.append(100 * (set(words(word["text"], truth.isupper())) <= known))
    gaps = np.histogram(said, 10, (0, 100), weights=np.subtract(said, were))[0]
    return np.abs(gaps).sum() / len(said)


def row(name: str, reader: str, count: Counter, calibration: str = "") -> None:
    shares = ("trusted", "wrong"), ("held", "right"), ("lost", "figures")
    table_row(name, reader, *(f"{count[a]:d} of {count[b]:,d}" for a, b in shares), calibration)


def main(folders: list[Path]) -> None:
    totals = {"everypage": Counter(), "tesseract": Counter()}
    heads = "Wrong pages trusted", "Right pages held", "Wrong figures", "Calibration error"
    table_head("Set", "Reader", *heads)
    for folder in folders:
        images = images_in(folder)
        truths = [image.with_suffix(".txt").read_text("utf-8") for image in images]
        ours, theirs = [pages[0] for pages in pages_of(images)], list(map(tesseract_page, images))
        for reader, pages in zip(totals, (ours, theirs), strict=True):
            count = sum(map(tally, truths, pages, strict=True), Counter())
            totals[reader] += count
            row(folder.name, reader, count, f"{calibration_error(truths, pages):.1f}")
    for reader, count in totals.items():
        row("all", reader, count)


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
