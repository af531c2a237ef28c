"""A typed page gives the same whether its objects prove it or it is drawn."""

import random
import re

import pytest
from pages import AMOUNT, BODY, at, edited, pdf, sentences, together

import everypage
from everypage.model.options import Options
from everypage.ocr.registry import choose
from everypage.page.job import PageJob
from everypage.profiles.profile import load_profile
from everypage.run import tasks
from everypage.run.inputs import snapshot
from everypage.sources.files import close_all
from everypage.sources.pdf.page import PdfSheet


def read_here(data):
    options = Options()
    with snapshot(data, None) as source:
        places = tasks.list_pages(source).places
        jobs = (PageJob(each, options, load_profile("default"), choose(options)) for each in places)
        pages = [tasks.read_page(job, source) for job in jobs]
        close_all()
    return pages


def scattered(seed):
    """Words with boxes, bars and lines of any colour, under them and over them."""
    dice = random.Random(seed)

    def shape(canvas):
        grey = dice.choice([0, 0.3, 0.85, 1])
        canvas.setFillGray(grey)
        canvas.setStrokeGray(grey)
        x, y = dice.uniform(60, 300), dice.uniform(380, 720)
        width, height = dice.choice([(300, 0.6), (5, 0.8), (9, 9), (70, 13), (220, 60), (0.6, 90)])
        is_filled = dice.random() < 0.7
        canvas.rect(x, y, width, height, stroke=not is_filled, fill=is_filled)

    def word(canvas):
        canvas.saveState()
        canvas.setFillGray(dice.choice([0, 0, 1, 0.99]), alpha=dice.choice([None, None, 0]))
        x, y = dice.choice([72, 72, -200]), dice.uniform(200, 360)
        if dice.random() < 0.3:
            (path := canvas.beginPath()).rect(0, 0, dice.choice([50, 600]), 792)
            canvas.clipPath(path, stroke=0)
        canvas.drawString(x, y, f"Note {dice.randrange(1000)}", mode=dice.choice([0, 0, 3]))
        canvas.restoreState()

    def black(canvas):
        canvas.setFillGray(0)

    under, over = ([shape] * dice.randint(0, 2) for _ in range(2))
    return together(*under, black, at(90, sentences(14, seed), step=22), word, *over)


@pytest.mark.parametrize("seed", range(4))
def test_proved_and_drawn_pages_agree(seed, monkeypatch):
    data = pdf(*(scattered(10 * seed + n) for n in range(10)))
    proved = read_here(data)
    monkeypatch.setattr(PdfSheet, "painting", lambda _: None)
    for one, other in zip(proved, read_here(data), strict=True):
        assert (sorted(one.text.split()), one.reasons) == (
            sorted(other.text.split()),
            other.reasons,
        )


def test_plain_page_whose_letters_are_known_is_not_drawn(monkeypatch):
    drawn, picture = [], PdfSheet.picture
    monkeypatch.setattr(
        PdfSheet, "picture", lambda sheet, *a, **k: drawn.append(sheet) or picture(sheet, *a, **k)
    )
    ruled = together(BODY, lambda canvas: canvas.line(72, 300, 500, 300))
    pages = read_here(pdf(*[ruled] * 8))
    assert len({page.text for page in pages}) == 1
    assert 0 < len(set(drawn)) <= 3


def drawn_areas(monkeypatch, page):
    """What is drawn of a page, once earlier ones have settled its letters."""
    drawn, picture = {}, PdfSheet.picture

    def noted(sheet, scale, box=None, *rest, **named):
        drawn.setdefault(sheet, []).append(box)
        return picture(sheet, scale, box, *rest, **named)

    monkeypatch.setattr(PdfSheet, "picture", noted)
    last = read_here(pdf(*[BODY] * 4, together(BODY, page)))[-1]
    return last, list(drawn.values())[-1] if len(drawn) > 1 else []


def test_marks_far_apart_are_drawn_apart(monkeypatch):
    def marks(canvas):
        canvas.circle(60, 706, 2, fill=1)
        canvas.circle(500, 60, 4, fill=1)

    page, areas = drawn_areas(monkeypatch, marks)
    assert page.text.startswith("• ")
    assert len(areas) == 2 and sum(area.area for area in areas) < 0.05 * page.width * page.height


def test_underline_that_skips_descenders_needs_no_drawing(monkeypatch):
    def underline(canvas):
        (path := canvas.beginPath()).rect(0, 0, 612, 792)
        path.rect(100, 698, 3, 5)
        canvas.clipPath(path, stroke=0)
        canvas.rect(72, 700, 90, 0.6, stroke=0, fill=1)

    assert drawn_areas(monkeypatch, underline)[1] == []


def test_blackout_that_grazes_the_next_word_is_seen():
    def redacted(canvas):
        canvas.drawString(72, 500, "Paid to")
        canvas.drawString(170, 500, "in March")
        canvas.rect(110, 497, 61, 12, stroke=0, fill=1)

    assert everypage.read(pdf(redacted)).pages[0].text == "Paid to █ in March"


def test_second_printing_of_a_line_is_no_strike_on_a_page_with_rules():
    twice = together([AMOUNT], at(90.3, [AMOUNT], x=72.5), lambda c: c.line(72, 680, 500, 680))
    assert everypage.read(pdf(twice)).pages[0].text == AMOUNT


@pytest.mark.parametrize(("grey", "is_kept"), [(1, True), (0.2, False)])
def test_word_on_a_drawing_counts_if_it_stands_out(grey, is_kept):
    def button(canvas):
        canvas.setFillGray(0.2)
        canvas.roundRect(60, 290, 200, 30, 9, stroke=0, fill=1)
        canvas.setFillGray(grey)
        canvas.drawString(72, 300, "Apply by 4 May")

    page = everypage.read(pdf(together(BODY, button))).pages[0]
    assert ("Apply by 4 May" in page.text) == is_kept


def test_underscore_on_an_underline_is_kept():
    def underlined(canvas):
        canvas.drawString(72, 500, "Write to grants_office@fund.example")
        canvas.rect(110, 497, 170, 2.5, stroke=0, fill=1)

    assert "grants_office@fund.example" in everypage.read(pdf(underlined)).pages[0].text


def test_underlined_blank_is_kept():
    def blank(canvas):
        canvas.drawString(72, 500, "We certify that ________ is small")
        canvas.rect(145, 497, 70, 2.5, stroke=0, fill=1)

    assert everypage.read(pdf(blank)).pages[0].text == "We certify that ________ is small"


def test_narrow_space_that_is_only_a_step_parts_words():
    def tight(canvas):
        canvas.drawString(72, 500, "We expect 40")
        canvas.drawString(72 + canvas.stringWidth("We expect 40") + 2, 500, "grants in all")

    assert everypage.read(pdf(tight)).pages[0].text == "We expect 40 grants in all"


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_turning_a_page_parts_no_words(rotation):
    def kerned(canvas):
        x = 72
        for piece in re.findall(".{1,3}", "Scientific research is original"):
            canvas.drawString(x, 500, piece)
            x += canvas.stringWidth(piece) - 0.2

    turned = edited(pdf(kerned), lambda file: file.pages[0].rotate(rotation, relative=False))
    assert everypage.read(turned).pages[0].text == "Scientific research is original"
