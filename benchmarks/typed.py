"""Times Markdown from typed PDFs beside liteparse: `python -m benchmarks.typed PDF...`."""

import sys
from pathlib import Path

from benchmarks.measure import EVERYPAGE, measured, table_head, table_row

LITEPARSE = """import sys
from liteparse import LiteParse
parser = LiteParse(num_workers=1, quiet=True, ocr_enabled=False, output_format="markdown")
for name in sys.argv[1:]:
    print(parser.parse(name).text)"""


def main(files: list[Path]) -> None:
    ours = measured([*EVERYPAGE, "read", "--workers", 1, *files])
    theirs, pages = (
        measured([sys.executable, "-c", LITEPARSE, *files]),
        ours.output.count("<!-- page "),
    )
    table_head(f"{pages:,} pages", "CPU ms a page", "Times liteparse's", "Peak MB")
    for name, run in ("everypage", ours), ("liteparse, without OCR", theirs):
        cpu = f"{1000 * run.cpu / pages:.1f}"
        table_row(name, cpu, f"{run.cpu / theirs.cpu:.1f}", f"{run.megabytes:.0f}")


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
