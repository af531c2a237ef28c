"""Marks real pages, and counts what goes unnoticed: `python -m benchmarks.planted FILE...`.

It takes pages that are trusted as they stand, and lays one mark over a copy of each. A mark that
changes the meaning must change the text or hold the page. A harmless one must do neither.
"""

import argparse
import io
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pikepdf
from reportlab.pdfgen.canvas import Canvas

import everypage
from benchmarks.compare import as_one_pdf
from benchmarks.measure import table_head, table_row
from benchmarks.scoring import IMAGE_SUFFIXES, pages_of
from tests.pages import picture

Mark = Callable[[Canvas, float, float, random.Random], None]  # given a word's width and height
INKS = ((0, 0, 0), (0.1, 0.1, 0.6), (0.7, 0.1, 0.1))
ROOM = (1.0, 7.0, 2.0)  # word heights of bare paper: to the left, to the right, and above


def blackout(canvas: Canvas, width: float, height: float, dice: random.Random) -> None:
    canvas.rect(-1, -1, width + 2, height + 2, stroke=0, fill=1)


def strike(canvas: Canvas, width: float, height: float, dice: random.Random) -> None:
    canvas.line(-1, height * dice.uniform(0.4, 0.55), width + 1, height * dice.uniform(0.4, 0.55))


def circle(canvas: Canvas, width: float, height: float, dice: random.Random) -> None:
    canvas.ellipse(-0.4 * height, -0.35 * height, width + 0.4 * height, 1.35 * height)


def blot(canvas: Canvas, width: float, height: float, dice: random.Random) -> None:
    middle = width * dice.uniform(0.3, 0.7)
    canvas.setFillColorRGB(*dice.choice(INKS))
    for _ in range(6):
        x, y = dice.gauss(middle, height / 5), dice.gauss(height / 2, height / 8)
        canvas.circle(x, y, height / 4, stroke=0, fill=1)


def cross(canvas: Canvas, width: float, height: float, dice: random.Random) -> None:
    canvas.setStrokeColorRGB(*dice.choice(INKS))
    for start, end in (0, height), (height, 0):
        past = [height * dice.uniform(-0.1, 0.3) for _ in range(4)]
        canvas.line(-past[0], start + past[1], width + past[2], end - past[3])


def scribble(canvas: Canvas, width: float, height: float, dice: random.Random) -> None:
    canvas.setStrokeColorRGB(*dice.choice(INKS))
    xs = np.arange(-1, width + 2, height / 4)
    points = [(x, height * dice.gauss(0.2 + 0.6 * (at % 2), 0.1)) for at, x in enumerate(xs)]
    canvas.lines([(*start, *end) for start, end in pairwise(points)])


def pasted_over(canvas: Canvas, width: float, height: float, dice: random.Random) -> None:
    canvas.setFillGray(1)
    blackout(canvas, width, height, dice)
    canvas.setFillGray(0)
    canvas.setFont("Times-Roman", height)
    digits = max(1, int(2 * width / height))
    canvas.drawString(0, 0.2 * height, "".join(dice.choices("123456789", k=digits)))


def note(canvas: Canvas, width: float, height: float, dice: random.Random, grey=0.0) -> None:
    canvas.setFillGray(grey)
    canvas.rotate(dice.uniform(0, 6))
    text = canvas.beginText(0, 0.2 * height)
    text.setFont("Times-Italic", height)
    text.textOut(dice.choice(["withdrawn", "see page 9", "not 2027", "less 15%"]))
    canvas.drawText(text)


def dust(canvas: Canvas, width: float, height: float, dice: random.Random) -> None:
    for _ in range(3):
        canvas.circle(dice.uniform(0, 6 * height), dice.uniform(0, height), 0.3, stroke=0, fill=1)


def underline(canvas: Canvas, width: float, height: float, dice: random.Random) -> None:
    canvas.line(0, -1, width, -1)


def highlight(canvas: Canvas, width: float, height: float, dice: random.Random) -> None:
    canvas.setBlendMode("Multiply")
    canvas.setFillColorRGB(1, 1, 0.3)
    blackout(canvas, width, height, dice)


ON_A_WORD: dict[str, Mark] = {
    each.__name__.replace("_", " "): each
    for each in (blackout, strike, circle, blot, cross, scribble, pasted_over, underline, highlight)
}
ON_PAPER: dict[str, Mark] = {"note": note, "faint note": partial(note, grey=0.75), "dust": dust}
HARMLESS = {"dust", "underline", "highlight"}


def bare_place(page: bytes, height: float, dice: random.Random) -> tuple[float, float] | None:
    pixels = np.asarray(picture(page, 72))
    left, right, above = (round(height * each) for each in ROOM)
    for _ in range(200):
        x = dice.randrange(3 * left, pixels.shape[1] - right)
        y = dice.randrange(3 * above, pixels.shape[0] - 2 * above)
        if pixels[y - above : y + left, x - left : x + right].min() > 200:
            return x, y
    return None


def marked(page: bytes, read: everypage.Page, name: str, dice: random.Random) -> bytes | None:
    word = dice.choice([word for word in read.words if is_target(word)])
    width, height = word.x1 - word.x0, word.bottom - word.top
    if not (
        place := bare_place(page, height, dice) if name in ON_PAPER else (word.x0, word.bottom)
    ):
        return None
    canvas = Canvas(layer := io.BytesIO(), (read.width, read.height))
    canvas.translate(place[0], read.height - place[1])
    canvas.setLineWidth(height / 14)
    (ON_A_WORD | ON_PAPER)[name](canvas, width, height, dice)
    canvas.save()
    with pikepdf.open(io.BytesIO(page)) as file, pikepdf.open(layer) as over:
        file.pages[0].add_overlay(over.pages[0], pikepdf.Rectangle(file.pages[0].cropbox))
        file.save(saved := io.BytesIO())
    return saved.getvalue()


def is_target(word: everypage.Word) -> bool:
    is_level = word.x1 - word.x0 > word.bottom - word.top > 5
    return is_level and sum(map(str.isdigit, word.text)) > 1 and not word.struck


def one_page(file: Path, scratch: Path, dice: random.Random) -> bytes:
    if file.suffix.lower() in IMAGE_SUFFIXES:
        return as_one_pdf([file], scratch / "scan.pdf").read_bytes()
    with pikepdf.open(file) as whole, pikepdf.new() as part:
        part.pages.append(dice.choice(whole.pages))
        part.save(saved := io.BytesIO())
    return saved.getvalue()


def outcome(name: str, before: str, after: dict) -> str:
    if after["status"] != "trusted":
        return "held"
    # A misread letter elsewhere on a scan must count neither as noticing nor as an alarm.
    old, new = (Counter(text.split()) for text in (before, after["text"]))
    changed = "".join((old - new) + (new - old))
    has_grown = name in ON_PAPER and name not in HARMLESS and new.total() > old.total()
    return "read" if has_grown or any(c.isdigit() or c in "~█" for c in changed) else "same"


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--pages", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    dice, counts = random.Random(given.seed), defaultdict(Counter)
    for file in dice.sample(given.files, len(given.files)):
        read = everypage.read(page := one_page(file, scratch, dice), workers=1).pages[0]
        if read.status != "trusted" or not any(map(is_target, read.words)):
            continue
        copies = {}
        for name in ON_A_WORD | ON_PAPER:
            if copy := marked(page, read, name, dice):
                copies[name] = scratch / f"{name}.pdf"
                copies[name].write_bytes(copy)
        for name, (after,) in zip(copies, pages_of(copies.values()), strict=True):
            result = outcome(name, read.text, after)
            counts[name][result] += 1
            counts["all harmless" if name in HARMLESS else "all that matter"][result] += 1
        if counts["strike"].total() == given.pages:
            break
    table_head("Mark", "Text changed", "Page held", "Neither")
    for name, count in sorted(counts.items()):
        table_row(name, count["read"], count["held"], count["same"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
