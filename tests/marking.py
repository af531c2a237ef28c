"""Lays marks on the body of a page, and reads it typed or scanned."""

import pytest
from pages import (
    AMOUNT,
    BODY,
    LETTER,
    pdf,
    picture,
    together,
)
from reportlab.pdfbase.pdfmetrics import stringWidth

import everypage

ROW = BODY.index(AMOUNT)
BOTH_WAYS = pytest.mark.parametrize("scanned", [False, True], ids=["typed", "scanned"])


def place(word, row=ROW):
    """The left, baseline and right of a word of the body, in the canvas's coordinates."""
    left = 72 + stringWidth(BODY[row][: BODY[row].index(word)], "Helvetica", 11)
    return left, LETTER[1] - 90 - row * 15.4, left + stringWidth(word, "Helvetica", 11)


def read(*parts, scanned=False):
    page = together(BODY, *parts)
    return everypage.read(pdf(picture(pdf(page), grey=False) if scanned else page)).pages[0]


def strike(word, row=ROW):
    left, baseline, right = place(word, row)
    return lambda canvas: canvas.line(left, baseline + 3.2, right, baseline + 3.2)


def tick_box(x, y, is_ticked, side=9):
    def draw(canvas):
        canvas.rect(x, y, side, side)
        if is_ticked:
            canvas.lines([(x, y, x + side, y + side), (x, y + side, x + side, y)])

    return draw
