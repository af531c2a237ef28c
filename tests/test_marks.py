"""If a person would notice a change to the page, the output changes or the page is held."""

import random

import cv2
import numpy as np
import pikepdf
import pytest
from pages import (
    AMOUNT,
    BODY,
    LETTER,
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

ROW = BODY.index(AMOUNT)
BOTH_WAYS = pytest.mark.parametrize("scanned", [False, True], ids=["typed", "scanned"])


def place(word, row=ROW):
    """The left, baseline and right of a word of the body, in the canvas's coordinates."""
    left = 72 + stringWidth(BODY[row][: BODY[row].index(word)], "Helvetica", 11)
    return left, LETTER[1] - 90 - row * 15.4, left + stringWidth(word, "Helvetica", 11)


def read(*parts, scanned=False):
    page = together(BODY, *parts)
    return everypage.read(pdf(picture(pdf(page), grey=False) if scanned else page)).pages[0]


def as_picture(text, x, y, size=11, colour="black", blur=0):
    """Text that only its pixels tell of."""
    ink = ImageOps.invert(scan(at(90, [text], size=size), 300)).crop((290, 290, 1500, 410))
    ink = ink.filter(ImageFilter.GaussianBlur(blur))
    (image := Image.new("RGBA", ink.size, colour)).putalpha(ink)
    return lambda canvas: canvas.drawImage(ImageReader(image), x, y - 8.4, 290.4, 28.8, mask="auto")


def strike(word, row=ROW):
    left, baseline, right = place(word, row)
    return lambda canvas: canvas.line(left, baseline + 3.2, right, baseline + 3.2)


def blackout(word, row=ROW):
    left, baseline, right = place(word, row)
    return lambda canvas: canvas.rect(left - 1, baseline - 2.5, right - left + 2, 12, fill=1)


def ring(word, row=ROW):
    left, baseline, right = place(word, row)
    return lambda canvas: canvas.ellipse(left - 4, baseline - 5, right + 4, baseline + 12)


def tick_box(x, y, is_ticked, side=9):
    def draw(canvas):
        canvas.rect(x, y, side, side)
        if is_ticked:
            canvas.lines([(x, y, x + side, y + side), (x, y + side, x + side, y)])

    return draw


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
def test_boxes_say_which_is_ticked(scanned):
    labels = at(400, ["Library", "Museum", "School"], x=88, step=14)
    boxes = [tick_box(72, 391 - 14 * row, row == 1) for row in range(3)]
    assert "☐ Library ☒ Museum ☐ School" in flat(read(labels, *boxes, scanned=scanned).text)


@pytest.mark.parametrize(
    ("scanned", "rounding", "sign"), [(False, 0, "☒"), (True, 0, "☒"), (False, 4.5, "•")]
)
def test_box_that_is_filled_in_is_ticked_and_a_bullet_is_not(scanned, rounding, sign):
    def filled(canvas):
        canvas.roundRect(72, 377, 9, 9, rounding, fill=1)

    labels = at(400, ["Library", "Museum", "School"], x=88, step=14)
    page = read(labels, tick_box(72, 391, False), filled, tick_box(72, 363, False), scanned=scanned)
    assert f"☐ Library {sign} Museum ☐ School" in flat(page.text)


@BOTH_WAYS
def test_filled_box_among_crossed_ones_is_ticked(scanned):
    def boxes(canvas):
        tick_box(72, 391, True, 10)(canvas)
        canvas.rect(72, 371, 10, 10, fill=1)
        tick_box(72, 351, True, 10)(canvas)

    page = read(at(400, ["Library", "Museum", "School"], x=90, step=20), boxes, scanned=scanned)
    assert "☒ Library ☒ Museum ☒ School" in flat(page.text)


@pytest.mark.parametrize(("signs", "meant"), [("❏■❏", "❏☒❏"), ("■■■", "■■■")])
def test_typed_square_is_a_tick_only_among_boxes(signs, meant):
    labels = at(400, ["Library", "Museum", "School"], x=90, step=20)
    page = read(labels, at(400, list(signs), font="ZapfDingbats", step=20))
    assert "{} Library {} Museum {} School".format(*meant) in flat(page.text)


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


def test_form_box_stays_with_the_label_before_it():
    def form(canvas):
        for x, label in (72, "Yes"), (144, "No"):
            canvas.drawString(x, 400, label)
            canvas.acroForm.checkbox(x=x + 22, y=392, size=18, checked=label == "Yes")

    assert "Yes ☒ No ☐" in read(form).text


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
