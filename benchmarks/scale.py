"""Measures start-up, growth, Ray and long batches: `python -m benchmarks.scale [PART...]`."""

import filecmp
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import drawn
from benchmarks.measure import EVERYPAGE, Measured, measured, table_head, table_row
from tests.ray_cluster import private_cluster

OWN_CPU = """import time
from everypage.cli.main import main
try:
    main()
finally:
    print(time.process_time())"""


def row(what: str, done: Measured, pages: int) -> None:
    table_row(
        what,
        f"{done.wall:.2f}",
        f"{done.cpu:.2f}",
        f"{pages / done.wall:.1f}",
        f"{done.megabytes:.0f}",
    )


def scan_of(pages: int, path: Path) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(drawn.scanned(pages))
    return path


def start(scratch: Path) -> None:
    page = drawn.draw_set(scratch / "one", 1, is_fax=False) / "0.tif"
    commands = {
        "`--help`": [*EVERYPAGE, "--help"],
        "One scan": [*EVERYPAGE, "read", page],
        "One scan, Tesseract": ["tesseract", page, "-"],
    }
    for what, command in commands.items():
        runs = [measured(command)[1:] for _ in range(9)]
        row(what, Measured("", *map(median, zip(*runs, strict=True))), int("scan" in what))


def growth(scratch: Path) -> None:
    for pages, workers in ((200, 1), (200, 2), (2000, 2)):
        command = ["read", scan_of(pages, scratch / "scan.pdf"), "--workers", workers]
        row(f"{pages:,} pages, `--workers {workers}`", measured([*EVERYPAGE, *command]), pages)


def searchable(scratch: Path) -> None:
    scan, out = scan_of(50, scratch / "scan.pdf"), scratch / "out.pdf"
    theirs = [sys.executable, "-m", "ocrmypdf", "--output-type", "pdf", scan, out]
    for who, command in (("", [*EVERYPAGE, "read", scan, "-o", out]), (", OCRmyPDF", theirs)):
        done, added = measured(command), (out.stat().st_size - scan.stat().st_size) / 50_000
        row(f"50 pages to searchable PDF ({added:+.1f} KB a page){who}", done, 50)


def driver(scratch: Path) -> None:
    """The CPU of `batch` itself, less that of a run with nothing to do."""
    (folder := scratch / "in").mkdir()
    (scratch / "none").mkdir()
    typed = drawn.typed(list(drawn.texts(20)))
    for number in range(150):
        (folder / f"{number}.pdf").write_bytes(typed + b"%%%d\n" % number)

    def compare(where: str, *more: str) -> None:
        idle, busy = (
            measured([sys.executable, "-c", OWN_CPU, "batch", each, "-o", scratch / where, *more])
            for each in (scratch / "none", folder)
        )
        own = (float(busy.output) - float(idle.output)) / 3
        row(
            f"150 typed files of 20 pages, {where}: the driver spends {own:.2f} ms a page",
            busy,
            3000,
        )

    compare("locally")
    with private_cluster(scratch / "home", os.cpu_count() or 1) as cluster:
        compare("on Ray", "--ray", cluster.address)


def kills(scratch: Path) -> None:
    (folder := scratch / "in").mkdir()
    scan = drawn.scanned(10)
    for files in (100, 1000):
        for number in range(files):
            (folder / f"{number:04}.pdf").write_bytes(scan)
        row(
            f"Batch of {files * 10:,} pages",
            measured([*EVERYPAGE, "batch", folder, "-o", scratch / f"whole{files}"]),
            files * 10,
        )
    command, out = [*EVERYPAGE, "batch", folder, "-o", scratch / "out"], scratch / "out"
    for files in (200, 500, 800):
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
            while len(list(out.glob("*.md"))) < files:
                time.sleep(0.5)
            run.kill()
    done, names = measured(command), [path.name for path in (scratch / "whole1000").glob("[!.]*")]
    same = len(filecmp.cmpfiles(scratch / "whole1000", out, names, shallow=False)[0])
    row(f"Its last part after three kills ({same:,} of {len(names):,} files identical)", done, 2000)


PARTS = {part.__name__: part for part in (start, growth, searchable, driver, kills)}

if __name__ == "__main__":
    table_head("Run", "Wall s", "CPU s", "Pages a second", "Peak MB")
    for name in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as temporary:
            PARTS[name](Path(temporary))
