"""Pages with known text, from Python's own reference manual, which the engine has not seen."""

import io
import random
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np
import pikepdf
from PIL import Image, ImageFilter

from tests.pages import at, pdf, picture

FONTS = ("Times-Roman", "Helvetica", "Vera", "Times-Roman")
DISTINCT_SCANS = 20


def texts(count: int) -> Iterator[list[str]]:
    dice = random.Random(0)
    words = re.findall(r"(?<!\S)[A-Za-z][a-z]*[,.]?(?!\S)", " ".join(topics.values()))
    for _ in range(count):
        start = dice.randrange(len(words) - 500)
        page = words[start : start + 480]
        for place in dice.sample(range(len(page)), 10):
            page[place] = f"${dice.randrange(1000, 999_999):,}"
        yield textwrap.wrap(" ".join(page), 82)[:40]


def typed(pages: list[list[str]]) -> bytes:
    return pdf(
        *(at(80, lines, font=FONTS[n % len(FONTS)], size=10.5) for n, lines in enumerate(pages))
    )


def copied(page: Image.Image, seed: int, is_fax: bool = False) -> Image.Image:
    """Return a page as a copier, or a standard fax, gives it."""
    dice = np.random.default_rng(seed)
    worn = page.rotate(dice.uniform(-1.2, 1.2), Image.Resampling.BICUBIC, fillcolor=255).filter(
        ImageFilter.GaussianBlur(0.8)
    )
    worn = worn.resize((page.width, page.height // 2), Image.Resampling.BOX) if is_fax else worn
    bits = np.asarray(worn) + dice.normal(0, 16, worn.size[::-1]) > 160
    return Image.fromarray(bits).resize(page.size)


def draw_set(folder: Path, count: int, is_fax: bool) -> Path:
    folder.mkdir()
    pages, dpi = list(texts(count)), 200 if is_fax else 300
    original = typed(pages)
    for number, lines in enumerate(pages):
        image = copied(picture(original, dpi, number), number, is_fax)
        image.save(folder / f"{number}.tif", dpi=(dpi, dpi), compression="group4")
        (folder / f"{number}.txt").write_text("\n".join(lines), "utf-8")
    return folder


def scanned(count: int) -> bytes:
    """Return a 300 dpi scan. Its pictures recur, but each page holds a copy of its own."""
    original = typed(list(texts(min(count, DISTINCT_SCANS))))
    images = [copied(picture(original, 300, n), n) for n in range(min(count, DISTINCT_SCANS))]
    images[0].save(
        distinct := io.BytesIO(), "PDF", resolution=300, save_all=True, append_images=images[1:]
    )
    whole, copies = pikepdf.new(), []
    while len(whole.pages) < count:
        copies.append(pikepdf.open(io.BytesIO(distinct.getvalue())))
        whole.pages.extend(copies[-1].pages[: count - len(whole.pages)])
    whole.save(saved := io.BytesIO())
    return saved.getvalue()
