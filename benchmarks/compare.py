"""Reads folders of pages with everypage and its peers: `python -m benchmarks.compare [FOLDER...]`.

A folder holds page images, each with its text in a .txt file of the same name. With no folder,
the pages are drawn here. Every reader gets one thread. A name such as deu_1.png gives Tesseract
its language.
"""

import argparse
import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from functools import partial
from itertools import groupby
from pathlib import Path

import pikepdf
from rapidfuzz.distance import Levenshtein

from benchmarks import drawn
from benchmarks.measure import EVERYPAGE, PEERS, Measured, measured, table_head, table_row
from benchmarks.scoring import images_in, words
from everypage.export.searchable.images import pdf_of_images
from everypage.sources.image.file import ImageFile

READERS = (
    "everypage",
    "tesseract",
    "ocrmypdf",
    "paddle-tiny",
    "paddle-small",
    "liteparse",
    "pdfplumber",
)
ON_TESSERACT = ("tesseract", "ocrmypdf", "liteparse")


def errors(truths: list[str], readings: list[str]) -> tuple[float, float]:
    """Return word error, which ignores order, and character error, which does not; in percent."""
    missed = total = edits = length = 0
    for truth, reading in zip(truths, readings, strict=False):
        wanted, found = (words(text, truth.isupper()) for text in (truth, reading))
        missed += (Counter(wanted) - Counter(found)).total() + (
            Counter(found) - Counter(wanted)
        ).total()
        total += len(wanted) + len(found)
        edits += Levenshtein.distance(" ".join(wanted), " ".join(found))
        length += len(" ".join(wanted))
    return 100 * missed / total, 100 * edits / length


def language_of(file: Path) -> str:
    return named[1] if (named := re.match("([a-z]{3})_", file.name)) else "eng"


def run(reader: str, files: list[Path], scratch: Path) -> tuple[list[str], Measured]:
    """Return each page's text. `files` are images, or one PDF."""
    if reader == "everypage":
        done = measured([*EVERYPAGE, "read", *files, "--format", "json", "--workers", 1])
        documents = map(json.loads, done.output.splitlines())
        return [page["text"] for document in documents for page in document["pages"]], done
    if reader not in ON_TESSERACT:
        done = measured([*PEERS, reader, *files])
        return done.output.split("\f"), done
    texts, runs = [], []
    for language, group in groupby(files, language_of):
        runs.append(in_language(reader, language, alike := list(group), scratch))
        texts += runs[-1].output.split("\f")[: None if len(files) == 1 else len(alike)]
    _, cpu, wall, megabytes = zip(*runs, strict=True)
    return texts, Measured("", sum(cpu), sum(wall), max(megabytes))


def in_language(reader: str, language: str, files: list[Path], scratch: Path) -> Measured:
    if reader == "tesseract":
        return measured(["tesseract", "-", "-", "-l", language], "\n".join(map(str, files)))
    pdf = files[0] if files[0].suffix == ".pdf" else as_one_pdf(files, scratch / "scans.pdf")
    if reader == "liteparse":
        return measured([*PEERS, reader, pdf, language])
    options = ["-j", 1, "-l", language, "--output-type", "pdf", "--sidecar", "-"]
    return measured([sys.executable, "-m", "ocrmypdf", *options, pdf, scratch / "out.pdf"])


def as_one_pdf(images: list[Path], target: Path) -> Path:
    parts = [pdf_of_images(ImageFile(partial(image.open, "rb"))) for image in images]
    whole = pikepdf.new()
    for part in parts:
        whole.pages.append(part.pages[0])
    whole.save(target)
    return target


def plot(points: dict[str, list[tuple[float, float]]], target: Path) -> None:
    from matplotlib import pyplot, ticker

    figure, axes = pyplot.subplots(figsize=(7, 4), layout="constrained")
    for reader, sets in points.items():
        seconds, error = (sum(values) / len(values) for values in zip(*sets, strict=True))
        axes.plot(
            seconds,
            error,
            "o",
            markersize=9,
            color="#17663a" if reader == "everypage" else "#7b8594",
        )
        axes.annotate(reader, (seconds, error), (8, 4), textcoords="offset points")
    axes.set(
        xscale="log",
        xlabel="CPU seconds a page (mean of the sets)",
        ylabel="Word error, % (mean of the sets)",
    )
    axes.set_xticks([0.1, 0.2, 0.5, 1, 2, 5])
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(ticker.NullFormatter())
    axes.set_ylim(0, axes.get_ylim()[1] * 1.1)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(target, dpi=130)


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--readers", nargs="+", choices=READERS, default=READERS)
    parser.add_argument("--plot", type=Path, help="save a plot of error against time here")
    given = parser.parse_args()
    folders = given.folders or [
        drawn.draw_set(scratch / name, 16, name == "fax") for name in ("copy", "fax")
    ]
    points = defaultdict(list)

    def report(name: str, reader: str, truths: list[str], files: list[Path]) -> tuple[float, float]:
        readings, done = run(reader, files, scratch)
        word, character = errors(truths, readings + [""] * len(truths))
        cpu, wall = done.cpu / len(truths), done.wall / len(truths)
        table_row(
            name,
            reader,
            f"{word:.2f}",
            f"{character:.2f}",
            f"{cpu:.3f}",
            f"{wall:.3f}",
            f"{done.megabytes:.0f}",
        )
        return cpu, word

    table_head(
        "Set", "Reader", "Word error %", "Character error %", "CPU s/page", "Wall s/page", "Peak MB"
    )
    for folder in folders:
        images = images_in(folder)
        truths = [image.with_suffix(".txt").read_text("utf-8") for image in images]
        for reader in (each for each in given.readers if each != "pdfplumber"):  # it reads no scan
            points[reader].append(report(folder.name, reader, truths, images))
    pages = list(drawn.texts(200))
    (pdf := scratch / "typed.pdf").write_bytes(drawn.typed(pages))
    for reader in (
        each for each in given.readers if each in ("everypage", "liteparse", "pdfplumber")
    ):
        report("typed", reader, ["\n".join(lines) for lines in pages], [pdf])
    if given.plot:
        plot(points, given.plot)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
