"""Times Markdown from typed PDFs beside liteparse: `python -m benchmarks.typed PDF...`."""

import sys
from pathlib import Path

from benchmarks.measure import EVERYPAGE, PEERS, measured, table_head, table_row


def main(files: list[Path]) -> None:
    ours = measured([*EVERYPAGE, "read", "--workers", 1, *files])
    theirs = measured([*PEERS, "liteparse-markdown", *files])
    pages = ours.output.count("<!-- page ")
    table_head(f"{pages:,} pages", "CPU ms a page", "Times liteparse's", "Peak MB")
    for name, run in ("everypage", ours), ("liteparse, without OCR", theirs):
        cpu = f"{1000 * run.cpu / pages:.1f}"
        table_row(name, cpu, f"{run.cpu / theirs.cpu:.1f}", f"{run.megabytes:.0f}")


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
