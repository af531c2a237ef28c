"""Draws every document that the tests read."""

import io
import random
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
import pikepdf
import pypdfium2
import reportlab
from PIL import Image, ImageFilter
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

LETTER = (612, 792)
pdfmetrics.registerFont(TTFont("Vera", Path(reportlab.__file__).parent / "fonts/Vera.ttf"))

AMOUNT = "Rent for the field office is capped at $48,250 each year."
_WHO = ("The awardee", "Each member", "The fiscal agent", "A consortium", "The host school")
_WHAT = ("keep its receipts", "name an auditor", "publish the findings", "train new staff")
_WHEN = ("during the first quarter.", "until the grant ends.", "before any money is drawn.")


def font_file(family):
    if sys.platform == "win32":
        raise unittest.SkipTest("needs fontconfig")  # benchmarks import this without pytest
    command = ["fc-match", "-f", "%{file}", family]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def sentences(count, seed=0):
    dice = random.Random(seed)
    return [
        f"{dice.choice(_WHO)} will {dice.choice(_WHAT)} {dice.choice(_WHEN)}" for _ in range(count)
    ]


BODY = [*sentences(6), AMOUNT, *sentences(6, 1)]


def write(canvas, lines, x=72, top=90, font="Helvetica", size=11, step=None):
    canvas.setFont(font, size)
    for row, line in enumerate(lines):
        canvas.drawString(x, LETTER[1] - top - row * (step or size * 1.4), line)


def pdf(*pages, **settings):
    """Each page is a list of lines, a picture that fills it, or a function that draws it."""
    canvas = Canvas(data := io.BytesIO(), LETTER, invariant=True, **settings)
    for page in pages:
        if isinstance(page, Image.Image):
            size = LETTER if page.width < page.height else LETTER[::-1]
            canvas.setPageSize(size)
            canvas.drawImage(ImageReader(page), 0, 0, *size)
        elif callable(page):
            page(canvas)
        else:
            write(canvas, page)
        canvas.showPage()
        canvas.setPageSize(LETTER)
    canvas.save()
    return data.getvalue()


def picture(data, dpi=200, page=0, grey=True):
    with pypdfium2.PdfDocument(data) as document:
        return document[page].render(scale=dpi / 72, grayscale=grey).to_pil().copy()


def scan(page=BODY, dpi=200):
    return picture(pdf(page), dpi)


def poor_fax(page=BODY, harm=1.0):
    blurred = scan(page, 100).filter(ImageFilter.GaussianBlur(1.2 * harm))
    noise = np.random.default_rng(0).normal(0, 14 * harm, blurred.size[::-1])
    return Image.fromarray(np.where(np.asarray(blurred) + noise < 190, 0, 255).astype(np.uint8))


def blotted(page=BODY, word="$48,250"):
    """A scan with a blot over the middle of one word."""

    def draw(canvas):
        write(canvas, page)
        row = next(at for at, line in enumerate(page) if word in line)
        before = page[row][: page[row].index(word) + len(word) // 2]
        canvas.circle(72 + canvas.stringWidth(before), LETTER[1] - 86 - row * 15.4, 7, fill=1)

    return scan(draw)


def saved(image, format="PNG", **settings):
    image.save(data := io.BytesIO(), format, **settings)
    return data.getvalue()


def edited(data, change, **settings):
    with pikepdf.open(io.BytesIO(data)) as document:
        change(document)
        document.save(result := io.BytesIO(), **settings)
    return result.getvalue()


def table(rows, xs=(72, 220, 330, 440), top=200, ruled=True):
    def draw(canvas):
        for row, cells in enumerate(rows):
            for x, text in zip(xs, cells, strict=False):
                write(
                    canvas,
                    [text],
                    x + 5,
                    top + 14 + row * 20,
                    "Helvetica-Bold" if row == 0 else "Helvetica",
                    10,
                )
        if ruled:
            canvas.grid(list(xs), [LETTER[1] - top - row * 20 for row in range(len(rows) + 1)])

    return draw


def together(*parts):
    def draw(canvas):
        for part in parts:
            part(canvas) if callable(part) else write(canvas, part)

    return draw


def at(top, lines, **style):
    return lambda canvas: write(canvas, lines, top=top, **style)


def flat(text):
    return " ".join(text.split())


def share_read(lines, page):
    """The share of the drawn words that a page's text holds."""
    wanted, found = " ".join(lines).split(), page.text.split()
    return sum(min(wanted.count(w), found.count(w)) for w in set(wanted)) / len(wanted)
