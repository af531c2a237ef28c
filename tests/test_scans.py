import io
import threading

import pdfplumber
import pytest
from conftest import needs
from pages import AMOUNT, BODY, at, blotted, flat, pdf, poor_fax, saved, scan, share_read, together
from PIL import Image, ImageDraw, ImageFilter, ImageOps

import everypage
from everypage.page.account import Account
from everypage.page.gate.verdict import judge
from everypage.profiles.profile import load_profile


def only_page(data, **options):
    (page,) = everypage.read(data, **options).pages
    return page


def amount_box(page):
    (word,) = [word for word in page.words if word.text == "$48,250"]
    return word.x0, word.top, word.x1, word.bottom


def test_clean_scan_is_read_and_trusted():
    page = only_page(pdf(scan()))
    assert (page.source, page.status, page.rotation) == ("ocr", "trusted", 0)
    assert share_read(BODY, page) > 0.98
    assert page.confidence > 97
    assert page.engine["name"] == "builtin"


def test_scanned_words_lie_where_the_typed_ones_do():
    assert amount_box(only_page(pdf(scan()))) == pytest.approx(
        amount_box(only_page(pdf(BODY))), abs=2
    )


@pytest.mark.parametrize("engine", ["builtin", pytest.param("tesseract", marks=needs("tesseract"))])
@pytest.mark.parametrize("degrees", [90, 180, 270, 4, -13, 29])
def test_turned_scan_is_read_upright_with_boxes_on_the_ink(degrees, engine):
    turned = scan().rotate(-degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    page = only_page(saved(turned, dpi=(200, 200)), engine=engine)
    assert page.rotation + page.skew == pytest.approx(degrees, abs=0.7)
    assert AMOUNT in flat(page.text)
    assert page.text.startswith(BODY[0][:12])
    assert page.status == "trusted"
    assert turned.crop([round(edge * 200 / 72) for edge in amount_box(page)]).getextrema()[0] < 100


@pytest.mark.parametrize("engine", ["builtin", pytest.param("tesseract", marks=needs("tesseract"))])
def test_poor_fax_falls_below_the_floor(engine):
    page = only_page(saved(poor_fax(harm=1.5)), engine=engine)
    assert (page.source, page.status) == ("ocr", "review")


def test_blot_on_an_amount_holds_a_page_that_is_otherwise_good():
    page = only_page(pdf(blotted()))
    assert page.status == "review"
    x0, top, x1, bottom = amount_box(only_page(pdf(BODY)))
    assert any(
        f.box.x0 < x1 and x0 < f.box.x1 and f.box.top < bottom and top < f.box.bottom
        for f in page.findings
    )


@pytest.mark.parametrize("blur", [5, 9])
def test_smudged_lines_hold_the_page(blur):
    image, area = scan(), (180, 345, 1400, 430)
    image.paste(image.crop(area).filter(ImageFilter.GaussianBlur(blur)), area)
    assert only_page(pdf(image)).status == "review"


def test_dust_and_punch_holes_make_a_blank_page():
    image = Image.new("L", (1700, 2200), 250)
    pen = ImageDraw.Draw(image)
    for step in range(60):
        pen.circle((step * 397 % 1700, step * 911 % 2200), 1 + step % 2, fill=60)
    for y in (400, 1100, 1800):
        pen.circle((80, y), 28, fill=0)
    page = only_page(pdf(image))
    assert (page.source, page.status, page.words) == ("blank", "trusted", [])


def test_scrawl_is_a_signature_only_where_one_belongs():
    def sign(canvas):
        for step in range(7):
            x = 90 + step * 16
            canvas.bezier(x, 400, x + 30, 440 + step % 3 * 12, x - 14, 372, x + 16, 400)

    assert only_page(pdf(scan(together(BODY, at(350, ["Sincerely,"]), sign)))).status == "trusted"
    assert only_page(pdf(scan(together(BODY, sign)))).reasons == ["unread-ink"]


def test_accents_need_no_language():
    lines = [
        "Les dépenses prévues à l'été dépassent déjà le montant accordé.",
        "Für größere Anträge müssen die Prüfer früher zustimmen.",
        "La reunión del próximo año será en Logroño.",
    ]
    assert share_read(lines, only_page(pdf(scan(lines, 300)))) > 0.92


def test_white_on_black_and_pale_lines_are_read():
    image = scan(together(BODY[:3], at(300, [AMOUNT]), at(400, BODY[-1:])))
    image.paste(ImageOps.invert(image.crop((0, 790, 1700, 860))), (0, 790))
    image.paste(image.crop((0, 1050, 1700, 1150)).point(lambda v: 200 + v * 55 // 255), (0, 1050))
    assert share_read([*BODY[:3], AMOUNT, BODY[-1]], only_page(pdf(image))) > 0.97


def _transparent(image):
    return saved(Image.merge("LA", (Image.new("L", image.size, 0), ImageOps.invert(image))))


def _turned_by_exif(image, format):
    (exif := Image.Exif())[0x0112] = 6
    return saved(image.transpose(Image.Transpose.ROTATE_90), format, exif=exif)


FORMS = {
    "png": saved,
    "jpeg": lambda image: saved(image.convert("RGB"), "JPEG"),
    "cmyk": lambda image: saved(image.convert("CMYK"), "JPEG"),
    "webp": lambda image: saved(image, "WEBP"),
    "bmp": lambda image: saved(image, "BMP"),
    "palette": lambda image: saved(image.convert("P")),
    "sixteen-bit": lambda image: saved(
        image.convert("I").point(lambda v: v * 200 + 900).convert("I;16"), "TIFF"
    ),
    "transparent": _transparent,
    "exif jpeg": lambda image: _turned_by_exif(image, "JPEG"),
    "exif tiff": lambda image: _turned_by_exif(image, "TIFF"),
    "fax pixels": lambda image: saved(
        image.resize((1700, 1100)).point(lambda v: 255 * (v > 170)).convert("1"),
        "TIFF",
        dpi=(200, 100),
        compression="group4",
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_image_is_read_however_it_was_saved(form):
    page = only_page(FORMS[form](scan()))
    assert (page.width, page.height, page.rotation) == pytest.approx((612, 792, 0), abs=1)
    assert share_read(BODY, page) > 0.95


def test_every_frame_of_a_tiff_is_a_page():
    data = saved(
        scan(), "TIFF", save_all=True, append_images=[Image.new("1", (800, 600), 1), scan([AMOUNT])]
    )
    assert [page.source for page in everypage.read(data).pages] == ["ocr", "blank", "ocr"]


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_image_that_is_cut_short_is_never_trusted(format):
    data = saved(scan(), format)
    assert only_page(data[: len(data) // 2]).status == "unread"


def test_extract_words_matches_pdfplumber():
    data = pdf(BODY, BODY)
    with pdfplumber.open(io.BytesIO(data)) as plumbed:
        theirs = plumbed.pages[1].extract_words()
    ours = everypage.read(io.BytesIO(data)).pages[1].extract_words()
    assert len(ours) == len(theirs)
    for mine, other in zip(ours, theirs, strict=True):
        assert mine.keys() == other.keys() | {"confidence", "source"}
        assert {key: mine[key] for key in other} == pytest.approx(other, abs=2)


def test_threads_can_read_at_once():
    data, texts = pdf(BODY, scan()), []
    threads = [
        threading.Thread(target=lambda: texts.append(everypage.read(data).to_json()))
        for _ in range(3)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(texts) == 3
    assert len(set(texts)) == 1


def test_dark_margin_with_page_tabs_is_no_blot():
    def margin(canvas):
        canvas.rect(0, 0, 55, 792, fill=1)
        canvas.setFillGray(1)
        at(300, ["One", "Two", "Three"], x=12, step=40)(canvas)

    page = only_page(saved(scan(together(BODY, margin))))
    assert (page.status, "Three" in page.text) == ("trusted", True)


@pytest.mark.parametrize(
    ("text", "is_held"),
    [
        ("$84.865", True),
        ("2,340.5", True),
        ("1/11/2025", True),
        ("12-AB-3400", False),
        ("word", False),
    ],
)
def test_amounts_and_dates_have_a_higher_floor_than_codes(text, is_held):
    word = everypage.Word(text, 72, 72, 120, 84, 60.0, "ocr", 12.0)
    sure = [word._replace(text="sure", confidence=100.0)] * 20
    findings = judge([*sure, word], Account([]), load_profile("default"))
    assert [finding.code for finding in findings] == ["doubtful-value"] * is_held
