"""Runs a peer's Python library, and prints each page's text after a form feed."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path


def pages(peer: str, files: list[str]) -> Iterator[str]:
    if peer.startswith("paddle-"):
        from faster_paddle import OcrEngine

        engine = OcrEngine(model_size=peer.removeprefix("paddle-"), threads=1)
        yield from (engine.ocr(Path(file).read_bytes())["text"] for file in files)
    elif peer == "liteparse":
        from liteparse import LiteParse

        installed = next(Path("/usr/share").glob("tesseract-ocr/*/tessdata"), "")
        languages = os.environ.get("TESSDATA_PREFIX", str(installed))  # or it would download them
        parser = LiteParse(num_workers=1, quiet=True, tessdata_path=languages)
        yield from (page.text for page in parser.parse(files[0]).pages)
    else:
        import pdfplumber

        for page in pdfplumber.open(files[0]).pages:
            yield " ".join(word["text"] for word in page.extract_words())
            page.close()


if __name__ == "__main__":
    print(*pages(sys.argv[1], sys.argv[2:]), sep="\f")
