"""Runs a peer's library, and prints pages' text or files' Markdown with form feeds between."""

import os
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path


def liteparse(**settings: object):
    from liteparse import LiteParse

    installed = next(Path("/usr/share").glob("tesseract-ocr/*/tessdata"), "")
    languages = os.environ.get("TESSDATA_PREFIX", str(installed))  # or it would download them
    return LiteParse(num_workers=1, quiet=True, tessdata_path=languages, **settings)


def pages(peer: str, files: list[str]) -> Iterator[str]:
    if peer.startswith("paddle-"):
        from faster_paddle import OcrEngine

        engine = OcrEngine(model_size=peer.removeprefix("paddle-"), threads=1)
        yield from (engine.ocr(Path(file).read_bytes())["text"] for file in files)
    elif peer == "liteparse":
        file, language = files
        yield from (page.text for page in liteparse(ocr_language=language).parse(file).pages)
    elif peer == "liteparse-markdown":
        parser = liteparse(ocr_enabled=False, output_format="markdown")
        yield from (parser.parse(file).text.replace("\f", "") for file in files)
    elif peer == "pymupdf4llm-markdown":
        from pymupdf4llm import to_markdown

        for file in files:
            yield to_markdown(file, use_ocr=False, header=False, footer=False).replace("\f", "")
    else:
        import pdfplumber

        for page in pdfplumber.open(files[0]).pages:
            yield " ".join(word["text"] for word in page.extract_words())
            page.close()


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):  # some of them talk
        texts = list(pages(sys.argv[1], sys.argv[2:]))
    print(*texts, sep="\f")
