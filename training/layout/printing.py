"""Prints pages of HTML with Chromium, which is given our fonts and no network."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from everypage.model.records import Tag
from training.layout.html.pages import KINDS, page, paper_size
from training.layout.html.theme import FONT_PACKAGES, Theme
from training.sources import download
from training.synth.dice import weighted

PAGES_A_FILE = 10
STYLE = "<style>body{margin:0}sup,sub{line-height:0;font-size:.68em}</style>"


def printed() -> Iterator[tuple[bytes, list[list[Tag]]]]:
    """Yield PDFs without end, each with its pages' tags by number."""
    folders = "".join(f"<dir>{download.debian(name)}</dir>" for name in FONT_PACKAGES)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        fonts = Path(scratch, "fonts.conf")
        fonts.write_text(f"<fontconfig>{folders}<cachedir>{scratch}</cachedir></fontconfig>")
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND", "--font-render-hinting=none"],
            env={**os.environ, "FONTCONFIG_FILE": str(fonts)},
        )
        tab = browser.new_page(offline=True)
        while True:
            size = paper_size(kind := weighted(KINDS))
            themes = [Theme(kind) for _ in range(PAGES_A_FILE)]
            tab.set_content(
                "<!DOCTYPE html>" + STYLE + "".join(page(theme, size) for theme in themes)
            )
            width, height = (f"{side / 72}in" for side in size)
            yield (
                tab.pdf(width=width, height=height, print_background=True),
                [t.tags for t in themes],
            )
