"""A stored figure that is covered, cut off or typed over never passes for a whole one."""

import pytest
from marking import ROW, place, read, strike
from pages import (
    BODY,
    at,
    flat,
    scan,
)
from PIL import ImageFilter
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth


def retyped(old, new, shift=0.0):
    """White a figure out and type on it, in a form of its own as editors do."""
    left, y, right = place(old)

    def correction(canvas):
        canvas.beginForm("correction")
        canvas.setFillGray(1)
        canvas.rect(left, y - 3, right - left, 12, stroke=0, fill=1)
        canvas.setFillGray(0)
        canvas.setFont("Helvetica", 11)
        canvas.drawString(left + shift, y, new)
        canvas.endForm()
        canvas.doForm("correction")

    return correction


@pytest.mark.parametrize("shift", [0, 0.4])
@pytest.mark.parametrize("new", ["$84,520", "$98,250", "$8,250", "$48,250"])
def test_figure_typed_on_a_white_box_replaces_the_old_one(new, shift):
    page = read(retyped("$48,250", new, shift))
    assert (page.status, flat(page.text)) == ("trusted", " ".join(BODY).replace("$48,250", new))


def cover(word, colour):
    left, y, right = place(word)

    def bar(canvas):
        canvas.setFillColor(colour)
        canvas.rect(left, y - 3, right - left, 13, stroke=0, fill=1)

    return bar


@pytest.mark.parametrize("colour", ["grey", "red"])
def test_bar_of_any_colour_over_a_stored_figure_is_a_blackout(colour):
    assert "capped at █ each" in read(cover("$48,250", colour)).text


@pytest.mark.parametrize("blur", [5, 12])
def test_blurred_picture_over_a_stored_figure_is_no_blackout_and_holds_the_page(blur):
    left, y, right = place("$48,250")
    box = [round(edge * 300 / 72) for edge in (left - 1, 792 - y - 9, right + 1, 792 - y + 3)]
    blurred = scan(at(90, BODY), 300).crop(box).filter(ImageFilter.GaussianBlur(blur))

    def paste(canvas):
        canvas.drawImage(ImageReader(blurred), left - 1, y - 3, right - left + 2, 12)

    page = read(paste)
    assert page.status == "review" and "█" not in page.text


@pytest.mark.parametrize(
    "change",
    [
        cover("48", "white"),
        cover("250", "white"),
        cover("8", "black"),
        strike("8,"),
        at(90 + ROW * 15.4, ["XXXXX"], x=place("$48,250")[0]),
    ],
    ids=["start covered", "end covered", "digit blacked out", "digit struck", "typed over"],
)
def test_figure_that_is_partly_hidden_or_cancelled_holds_the_page(change):
    page = read(change)
    assert page.status == "review"
    assert not any("48,250" in finding.message for finding in page.findings)


def clipped(text, x0, x1):
    def draw(canvas):
        canvas.saveState()
        (window := canvas.beginPath()).rect(x0, 380, x1 - x0, 30)
        canvas.clipPath(window, stroke=0)
        at(400, [text])(canvas)
        canvas.restoreState()

    return draw


def test_figure_that_a_cell_cuts_through_holds_the_page_unless_the_rest_is_printed_too():
    cut = 72 + stringWidth("Up to $11,250,00", "Helvetica", 11) - 3
    assert read(clipped("Up to $11,250,00", 60, cut)).reasons == ["text-layer-mismatch"]
    tiled = read(clipped("Up to $11,250,000", 60, cut), clipped("Up to $11,250,000", cut, 300))
    assert tiled.status == "trusted" and "Up to $11,250,000" in tiled.text
