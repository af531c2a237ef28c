"""Reads folders of pages with everypage and its peers: `python -m benchmarks.compare [FOLDER...]`.

A folder holds page images, each with its text in a .txt file of the same name. With no folder,
the pages are drawn here. Every reader gets one thread.
"""

import argparse
import json
import re
import sys
import tempfile
import unicodedata
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

import pikepdf
from rapidfuzz.distance import Levenshtein

from benchmarks import drawn
from benchmarks.measure import EVERYPAGE, Measured, measured, table_head, table_row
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
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")


def words(text: str, upper: bool) -> list[str]:
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    text = re.sub(r"(?<=[a-z])-\s+(?=[a-z])", "", text.replace("- ", " "))
    return re.findall(r"[^\W_]+(?:[.,'/:][^\W_]+)*", text.upper() if upper else text)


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


def run(reader: str, files: list[Path], pdf: Path) -> tuple[list[str], Measured]:
    if reader == "everypage":
        done = measured([*EVERYPAGE, "read", *files, "--format", "json", "--workers", 1])
        return [
            p["text"] for line in done.output.splitlines() for p in json.loads(line)["pages"]
        ], done
    if reader == "tesseract":
        done = measured(["tesseract", "-", "-"], "".join(f"{file}\n" for file in files))
    elif reader == "ocrmypdf":
        done = measured(
            [
                sys.executable,
                "-m",
                "ocrmypdf",
                "-j",
                1,
                "--output-type",
                "pdf",
                "--sidecar",
                "-",
                pdf,
                pdf.with_name("out.pdf"),
            ]
        )
    else:
        done = measured(
            [
                sys.executable,
                "-m",
                "benchmarks.peers",
                reader,
                *(files if "paddle" in reader else [pdf]),
            ]
        )
    return done.output.split("\f"), done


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

    def report(
        name: str, reader: str, truths: list[str], files: list[Path], pdf: Path
    ) -> tuple[float, float]:
        readings, done = run(reader, files, pdf)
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
        images = sorted(path for path in folder.iterdir() if path.suffix.lower() in IMAGE_SUFFIXES)
        truths = [image.with_suffix(".txt").read_text("utf-8") for image in images]
        pdf = as_one_pdf(images, scratch / "scans.pdf")
        for reader in (each for each in given.readers if each != "pdfplumber"):  # it reads no scan
            points[reader].append(report(folder.name, reader, truths, images, pdf))
    pages = list(drawn.texts(200))
    (pdf := scratch / "typed.pdf").write_bytes(drawn.typed(pages))
    for reader in (
        each for each in given.readers if each in ("everypage", "liteparse", "pdfplumber")
    ):
        report("typed", reader, ["\n".join(lines) for lines in pages], [pdf], pdf)
    if given.plot:
        plot(points, given.plot)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
