"""If a person would notice a change to the page, the output changes or the page is held."""

import random

import cv2
import numpy as np
import pikepdf
import pytest
from marking import BOTH_WAYS, ROW, place, read, strike, tick_box
from pages import (
    BODY,
    at,
    edited,
    flat,
    pdf,
    picture,
    saved,
    scan,
    table,
    together,
    write,
)
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth

import everypage
from everypage.model.geometry import Box
from everypage.model.pixels import Picture
from everypage.model.records import Word
from everypage.ocr.engine import Reading
from everypage.ocr.engines.builtin.engine import BuiltinEngine
from everypage.page.ink.frame import Frame
from everypage.page.ink.leftovers import Unsettled, settled


def as_picture(text, x, y, size=11, colour="black", blur=0):
    """Text that only its pixels tell of."""
    ink = ImageOps.invert(scan(at(90, [text], size=size), 300)).crop((290, 290, 1500, 410))
    ink = ink.filter(ImageFilter.GaussianBlur(blur))
    (image := Image.new("RGBA", ink.size, colour)).putalpha(ink)
    return lambda canvas: canvas.drawImage(ImageReader(image), x, y - 8.4, 290.4, 28.8, mask="auto")


def blackout(word, row=ROW):
    left, baseline, right = place(word, row)
    return lambda canvas: canvas.rect(left - 1, baseline - 2.5, right - left + 2, 12, fill=1)


def ring(word, row=ROW):
    left, baseline, right = place(word, row)
    return lambda canvas: canvas.ellipse(left - 4, baseline - 5, right + 4, baseline + 12)


@BOTH_WAYS
def test_struck_words_are_marked_and_bind_nobody(scanned):
    page = together(BODY, strike("$48,250"), at(400, ["Applicants must register."]))
    page = together(page, lambda canvas: canvas.line(72, 395.2, 195, 395.2))
    document = everypage.read(data := pdf(scan(page) if scanned else page))
    assert "capped at ~~$48,250~~ each" in document.pages[0].text
    assert "~~Applicants must register.~~" in document.to_markdown()
    assert not any("register" in row.text for row in everypage.read_notice(data).requirements)


@BOTH_WAYS
def test_underline_highlight_dust_and_holes_change_nothing(scanned):
    left, baseline, right = place("$48,250")

    def harmless(canvas):
        canvas.line(left, baseline - 2, right, baseline - 2)
        dice = random.Random(1)
        for _ in range(30):
            canvas.circle(dice.uniform(60, 550), dice.uniform(50, 450), 0.4, stroke=0, fill=1)
        for y in (150, 400, 650):
            canvas.circle(25, y, 8, stroke=0, fill=1)
        canvas.setFillColorRGB(1, 1, 0, 0.3)
        canvas.rect(70, baseline + 12, 120, 13, stroke=0, fill=1)

    page = read(harmless, scanned=scanned)
    assert (page.status, flat(page.text)) == ("trusted", " ".join(BODY))
    assert "clutter" in {mark.kind for mark in page.marks}


@BOTH_WAYS
def test_blackout_does_not_let_the_sentence_close_up(scanned):
    assert "capped at █ each" in read(blackout("$48,250"), scanned=scanned).text


@pytest.mark.parametrize("ink", ["black", "navy"])
def test_blot_on_a_stored_digit_holds_the_page(ink):
    _, y, right = place("$48,2")

    def blot(canvas):
        canvas.setFillColor(ink)
        canvas.circle(right, y + 4, 4, 0, 1)

    assert read(blot).reasons == ["unread-ink"]


@BOTH_WAYS
def test_cross_on_a_figure_is_noticed(scanned):
    left, y, right = place("$48,250")
    lines = [(left, y - 2, right, y + 10), (left, y + 10, right, y - 2)]
    page = read(lambda canvas: canvas.lines(lines), scanned=scanned)
    assert "unread-ink" in page.reasons or (scanned and "~~$48,250~~" in page.text)


@BOTH_WAYS
def test_ring_holds_the_page(scanned):
    assert "circled" in read(ring("$48,250"), scanned=scanned).reasons


@BOTH_WAYS
def test_minus_set_apart_and_lone_digit_are_kept(scanned):
    def minus(canvas):
        canvas.line(170, 395.3, 175, 395.3)

    figures = at(400, ["Postage"]), at(400, ["57.40"], x=195), as_picture("7", 300, 392)
    assert "Postage - 57.40 7" in flat(read(minus, *figures, scanned=scanned).text)


@BOTH_WAYS
def test_comb_field_is_one_value(scanned):
    def comb(canvas):
        canvas.grid(list(range(150, 263, 14)), [388, 404])
        for cell, digit in enumerate("40718265"):
            write(canvas, [digit], 154 + 14 * cell, 400)

    assert "40718265" in read(at(400, ["Account:"]), comb, scanned=scanned).text


@BOTH_WAYS
@pytest.mark.parametrize("colour", ["#e2e2e2", "#fae13c"])
def test_faint_and_pale_writing_is_read(scanned, colour):
    note = as_picture("Raised to $61,400", 200, 300, 12, colour)
    assert "Raised to $61,400" in read(note, scanned=scanned).text


@BOTH_WAYS
def test_colours_of_one_brightness_are_told_apart(scanned):
    def banner(canvas):
        canvas.setFillColorRGB(0, 0.51, 0)
        canvas.rect(60, 380, 400, 34, stroke=0, fill=1)
        canvas.setFillColorRGB(1, 0, 0)
        write(canvas, ["The ceiling is now $250,000."], size=13, top=400)

    data = pdf(together(BODY, banner))
    data = saved(picture(data, grey=False)) if scanned else data
    assert "The ceiling is now $250,000." in everypage.read(data).pages[0].text


def test_blurred_picture_of_a_line_is_no_logo():
    assert read(as_picture("Now due June 9", 200, 300, blur=7)).status == "review"


@pytest.mark.parametrize(("harm", "status"), [(0, "trusted"), (3, "review")])
def test_pasted_form_under_a_caption_is_held_if_its_entries_are_unread(harm, status):
    entries = [["Alder Works", "Birch Supply", "Cedar Paving"]] * 7
    form = np.array(
        scan(table([["Name", "Company", "Trade"], *entries], top=100, ruled=False), 200)
    )
    written = form[330:800]
    noise = np.random.default_rng(0).normal(0, 1, (2, *written.shape))
    rows, columns = np.indices(written.shape) + 6 * harm * cv2.GaussianBlur(noise.T, (0, 0), 3).T
    written[:] = cv2.remap(written, np.float32(columns), np.float32(rows), cv2.INTER_LINEAR)
    pasted = ImageReader(Image.fromarray(form[250:800, 180:1260]))

    def paste(canvas):
        canvas.drawImage(pasted, 72, 200, 389, 198)
        canvas.drawString(72, 180, "Figure 1. Who came to the site")

    assert read(paste).status == status


def test_caption_takes_nothing_from_a_pasted_table():
    rows = [["Item", "Year 1", "Year 2"], ["Staff", "7", "12"], ["Travel", "$4,200", "$4,900"]]
    pasted = ImageReader(scan(table(rows, top=100), 300).crop((270, 380, 1900, 720)))

    def paste(canvas):
        canvas.drawImage(pasted, 72, 200, 391, 82)
        canvas.drawString(72, 180, "Figure 1. The budget")

    assert set(flat(" ".join(map(" ".join, rows))).split()) <= set(read(paste).text.split())


def test_show_through_is_clutter():
    back = ImageOps.mirror(scan(at(400, BODY))).filter(ImageFilter.GaussianBlur(1.2))
    both = np.minimum(np.asarray(scan()), 215 + np.asarray(back) // 7).astype(np.uint8)
    (page,) = everypage.read(saved(Image.fromarray(both))).pages
    assert (page.status, flat(page.text)) == ("trusted", " ".join(BODY))


def test_blank_streak_through_the_lines_holds_the_page():
    ImageDraw.Draw(image := scan()).rectangle((560, 0, 600, 2200), 255)
    assert any("streak" in f.message for f in everypage.read(saved(image)).pages[0].findings)


def test_light_figure_on_a_grey_band_keeps_its_last_digit():
    def band(canvas):
        canvas.setFillGray(0.62)
        canvas.rect(60, 290, 480, 24, stroke=0, fill=1)

    assert "FROM 2011" in read(band, as_picture("RESULTS FROM 2011", 72, 290, colour="white")).text


def test_comments_list_boxes_and_layers_that_are_off():
    def form(canvas):
        write(canvas, BODY)
        choices = ["College", "Clinic"]
        canvas.acroForm.listbox(value="Clinic", options=choices, x=72, y=300, height=40)
        canvas.textAnnotation("Now due on 9 June", Rect=(400, 600, 420, 620))
        canvas.freeTextAnnotation("Draft $99,000", "/Helv 11 Tf 0 g", (72, 200, 300, 220))

    def switch_off(document):
        layer = document.make_indirect(pikepdf.Dictionary(Type=pikepdf.Name.OCG, Name="Draft"))
        document.Root.OCProperties = {"/OCGs": [layer], "/D": {"/OFF": [layer]}}
        note = document.pages[0].Annots[-1]
        look = document.make_stream(b"0 0 200 15 re f", BBox=[0, 0, 228, 20])
        note.OC, note.AP = layer, {"/N": look}

    document = everypage.read(edited(pdf(form), switch_off))
    assert "☐ College ☒ Clinic" in flat(document.pages[0].text)
    assert "> Comment: Now due on 9 June" in document.to_markdown()
    assert (document.status, document.pages[0].marks) == ("trusted", [])


def test_report_shows_what_ink_was_taken_for(tmp_path):
    data = pdf(together(BODY, blackout("$48,250")))
    everypage.read(data).save(tmp_path / "a.html", original=data)
    assert 'title="blackout"' in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize("seed", range(24))
def test_no_visible_change_goes_unnoticed(seed):
    dice = random.Random(seed)
    row = dice.randrange(len(BODY))
    word = dice.choice([word for word in BODY[row].split() if len(word) > 3])
    _, baseline, _ = place(word, row)
    end = 72 + stringWidth(BODY[row], "Helvetica", 11)
    figure = str(dice.randrange(100))
    change, sign = [
        (strike(word, row), "~~"),
        (blackout(word, row), "█"),
        (ring(word, row), "no text can show it"),
        (tick_box(dice.uniform(52, 59), baseline - 1, True, dice.uniform(7, 10)), "☒"),
        (as_picture(figure, end + dice.uniform(15, 80), baseline), f" {figure}"),
        (as_picture("Void", dice.uniform(50, 300), dice.uniform(60, 400), 14, "navy"), "Void"),
    ][seed % 6]
    page = read(change, scanned=seed // 6 % 2)
    assert page.status == "review" or sign in flat(page.text)


def test_line_of_which_only_one_word_reads_surely_is_not_dropped_around_it():
    def word(text, x, confidence):
        return Word(text, x, 50, x + 40, 60, confidence, "ocr", 10)

    line = [word("Ceiling", 20, 94), word("ra1sed", 64, 40), word("$295.00", 108, 5)]
    elsewhere = word("xqz", 400, 5)
    first, frame = Reading(doubtful=[*line, elsewhere]), Frame(Box(0, 0, 500, 100), 1.0, 0.0)
    page = Unsettled([], first, [], [], [], [Box(10, 45, 160, 65)], [], frame, 10.0)
    paper = Picture(np.full((100, 500), 255, np.uint8), 1.0)
    result = settled(page, paper.part, BuiltinEngine())
    assert [each.text for each in result.words] == ["Ceiling"]
    assert [box.x0 for box in result.illegible] == [64, 108]
