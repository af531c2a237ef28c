import io
import string

import pikepdf
import pytest
from pages import (
    AMOUNT,
    BODY,
    at,
    edited,
    flat,
    font_file,
    pdf,
    picture,
    scan,
    together,
    write,
)
from PIL import Image
from reading import OTHER, only_page
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfbase.ttfonts import TTFont

import everypage


def pasted(lines, top):
    strip = scan(lines).crop((0, 200, 1700, 400))
    return lambda canvas: canvas.drawImage(ImageReader(strip), 0, 792 - top - 72, 612, 72)


def hidden(lines):
    def draw(canvas):
        text = canvas.beginText(72, 702)
        text.setFont("Helvetica", 11, 15.4)
        text.setTextRenderMode(3)
        text.textLines(lines)
        canvas.drawText(text)

    return draw


def whole(image):
    return lambda canvas: canvas.drawImage(ImageReader(image), 0, 0, 612, 792)


def white_box(x, top, width, height=13):
    def draw(canvas):
        canvas.setFillGray(1)
        canvas.rect(x, 792 - top - 3, width, height, stroke=0, fill=1)
        canvas.setFillGray(0)

    return draw


def test_each_page_is_decided_by_itself():
    pages = everypage.read(pdf(BODY, scan(), [], together(BODY, pasted([OTHER], 400)))).pages
    assert [page.source for page in pages] == ["native", "ocr", "blank", "mixed"]
    assert {page.status for page in pages} == {"trusted"}
    assert pages[0].text.split("\n")[0] == BODY[0]
    assert pages[0].engine is None
    assert all(page.route for page in pages)


@pytest.mark.parametrize("font", ["Helvetica", "Times-Italic", "Courier", "Vera"])
def test_no_visible_character_is_dropped_at_any_size(font):
    lines = [string.ascii_letters, string.digits + string.punctuation]
    sizes = (4, 6.5, 8, 9.3, 10, 11, 12, 14)
    page = only_page(
        pdf(
            together(
                *(
                    at(60 + 80 * n, lines, x=50 + n / 7, font=font, size=s)
                    for n, s in enumerate(sizes)
                )
            )
        )
    )
    assert "".join(page.text.split()) == "".join(lines) * len(sizes)
    assert (page.source, page.status) == ("native", "trusted")


def test_scanned_insert_is_read_in_its_place_and_nothing_twice():
    text = flat(
        only_page(pdf(together([AMOUNT], pasted([OTHER], 200), at(400, ["The end."])))).text
    )
    assert text == f"{AMOUNT} {OTHER} The end."


def test_stamp_over_a_scan_is_kept_once():
    page = only_page(pdf(together(whole(scan()), at(30, ["Received 12 May"]))))
    assert page.source == "mixed"
    assert page.text.count("Received 12 May") == 1
    assert AMOUNT in page.text


def test_photograph_yields_no_words():
    photo = Image.effect_mandelbrot((600, 400), (-0.8, 0.05, -0.7, 0.15), 200)
    page = only_page(
        pdf(together(BODY, lambda c: c.drawImage(ImageReader(photo), 72, 150, 300, 200)))
    )
    assert (page.source, page.status) == ("native", "trusted")


@pytest.mark.parametrize("under", [True, False])
def test_wrong_hidden_layer_gives_way_to_the_pixels(under):
    wrong = [line.replace("48,250", "77,777") for line in BODY]
    page = only_page(
        pdf(together(wrong, whole(scan())) if under else together(whole(scan()), hidden(wrong)))
    )
    assert AMOUNT in page.text
    assert "77,777" not in page.text


def test_covered_amount_gives_way_to_the_one_typed_over_it():
    page = only_page(pdf(together([AMOUNT], white_box(70, 90, 400), [OTHER])))
    assert (flat(page.text), page.source) == (OTHER, "native")


def test_white_clipped_and_off_page_text_is_dropped():
    def unseen(canvas):
        write(canvas, ["off the page"], top=900)
        canvas.setFillGray(1)
        write(canvas, ["white on white"], top=300)
        canvas.setFillGray(0)
        (path := canvas.beginPath()).rect(0, 0, 10, 10)
        canvas.clipPath(path, stroke=0)
        write(canvas, ["clipped away"], top=400)

    assert only_page(pdf(together([AMOUNT], unseen))).text == AMOUNT


def test_bold_by_printing_twice_is_read_once():
    assert only_page(pdf(together([AMOUNT], at(90.3, [AMOUNT], x=72.5)))).text == AMOUNT


def test_footnote_mark_does_not_join_an_amount():
    data = pdf(together(["It costs $500"], at(86, ["2"], x=134.5, size=7)))
    assert only_page(data).text == "It costs $500²"


def form(value):
    def draw(canvas):
        write(canvas, ["Town:", "Nonprofit", "Tribal", "End of form"], step=30)
        canvas.acroForm.textfield(
            name="town", value=value, x=140, y=696, width=150, height=20, maxlen=500
        )
        canvas.acroForm.checkbox(name="a", checked=True, x=140, y=669, size=12)
        canvas.acroForm.checkbox(name="b", checked=False, x=140, y=639, size=12)

    return pdf(draw)


def test_form_values_follow_their_labels():
    page = only_page(form("Port Alder"))
    assert flat(page.text) == "Town: Port Alder Nonprofit ☒ Tribal ☐ End of form"
    assert (page.source, page.status) == ("native", "trusted")


def test_value_too_long_for_its_field_is_kept_whole_and_flagged():
    page = only_page(form(AMOUNT))
    assert AMOUNT in page.text
    assert "field-overflow" in page.reasons


def test_annotation_is_read():
    def add_appearance(document):
        font = pikepdf.Dictionary(
            Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica
        )
        drawing = document.make_stream(
            f"BT /F 12 Tf 4 14 Td ({OTHER}) Tj ET".encode(),
            BBox=[0, 0, 428, 40],
            Subtype=pikepdf.Name.Form,
            Resources={"/Font": {"/F": font}},
        )
        note = {
            "/Subtype": pikepdf.Name.FreeText,
            "/Rect": [72, 600, 500, 640],
            "/AP": {"/N": drawing},
        }
        document.pages[0].Annots = [document.make_indirect(pikepdf.Dictionary(note))]

    assert only_page(edited(pdf([]), add_appearance)).text == OTHER


def with_files(files, portfolio):
    def attach(document):
        for name, data in files.items():
            document.attachments[name] = data
        if portfolio:
            document.Root.Collection = pikepdf.Dictionary()

    return edited(pdf(["Cover sheet"]), attach)


def test_portfolio_files_are_read_and_one_that_cannot_be_is_an_unread_page():
    pages = everypage.read(
        with_files({"a.pdf": pdf([AMOUNT]), "b.docx": b"PK\x03\x04"}, True)
    ).pages
    assert [(p.attachment, p.status) for p in pages] == [
        (None, "trusted"),
        ("a.pdf", "trusted"),
        ("b.docx", "unread"),
    ]
    assert pages[1].text == AMOUNT


def test_portfolios_nested_too_deep_are_not_opened():
    data = pdf([AMOUNT])
    for _ in range(7):
        data = with_files({"in.pdf": data}, True)
    assert [page.status for page in everypage.read(data).pages] == ["trusted"] * 6 + ["unread"]


def test_xfa_form_gives_its_values_and_is_flagged():
    def add(document):
        data = document.make_stream(
            b'<x:datasets xmlns:x="x"><x:data><f><Total>$1,200</Total></f></x:data></x:datasets>'
        )
        document.Root.AcroForm = pikepdf.Dictionary(Fields=[], XFA=["datasets", data])

    page = only_page(edited(pdf(["Please wait"]), add))
    assert "Total: $1,200" in page.text
    assert page.reasons == ["xfa-form"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("source", [BODY, scan()], ids=["typed", "scanned"])
def test_boxes_follow_crop_and_rotation(rotation, source):
    def turn(document):
        document.pages[0].CropBox, document.pages[0].Rotate = [40, 300, 500, 760], rotation

    data = edited(pdf(source), turn)
    page, shown = only_page(data), picture(data, 72)
    assert AMOUNT in page.text
    assert (page.width, page.height) == shown.size
    assert all(
        shown.crop([round(edge) for edge in word[1:5]]).getextrema()[0] < 160 for word in page.words
    )


def test_passwords():
    locked = edited(pdf([AMOUNT]), id, encryption=pikepdf.Encryption(user="open", owner="own"))
    for wrong in (None, "shut"):
        with pytest.raises(everypage.PasswordError, match="--password"):
            everypage.read(locked, password=wrong)
    assert only_page(locked, password="open").text == AMOUNT
    restricted = edited(pdf([AMOUNT]), id, encryption=pikepdf.Encryption(user="", owner="own"))
    assert only_page(restricted, password="for another file").text == AMOUNT


def test_repaired_file_is_read_and_flagged():
    data = pdf([AMOUNT])
    page = only_page(data[: data.rindex(b"startxref")])
    assert (page.text, page.reasons) == (AMOUNT, ["damaged"])


@pytest.mark.parametrize("source", [BODY, scan()], ids=["typed", "scanned"])
def test_page_with_corrupt_data_is_flagged_though_the_file_opens(source):
    with pikepdf.open(io.BytesIO(pdf(source, [AMOUNT]))) as document:
        page = document.pages[0]
        stream = next(iter(page.Resources.get("/XObject", {}).values()), page.Contents)
        stream.write(stream.read_bytes())
        document.save(saved := io.BytesIO())
    with pikepdf.open(saved) as document:
        page = document.pages[0]
        packed = next(
            iter(page.Resources.get("/XObject", {}).values()), page.Contents
        ).read_raw_bytes()
    half = len(packed) // 2
    pages = everypage.read(
        saved.getvalue().replace(packed, packed[:half] + b"\xaa" * (len(packed) - half))
    ).pages
    assert ["damaged" in page.reasons for page in pages] == [True, False]


def test_mark_that_opens_a_note_is_not_part_of_its_figure():
    data = pdf(together(at(86, ["1"], size=7), at(90, ["63 percent is kept."], x=76)))
    assert only_page(data).text == "¹ 63 percent is kept."


def test_line_printed_in_clipped_bands_is_read_once():
    def bands(canvas):
        for place, letter in enumerate(AMOUNT):
            if letter in "Rtfhdli":
                write(canvas, [letter], 72 + stringWidth(AMOUNT[:place], "Helvetica", 11))
        write(canvas, [AMOUNT])

    assert only_page(pdf(bands)).text == AMOUNT


def test_value_typed_over_a_blank_is_whole():
    page = only_page(pdf(together(["Amount: " + "_" * 30], at(89, ["$581,200"], x=140))))
    assert (page.text, page.status) == ("Amount: $581,200", "trusted")


def test_right_to_left_text_is_in_reading_order():
    def draw(canvas):
        write(canvas, ["הנשב 2850 אוה ביצקת"], font="DejaVu")

    pdfmetrics.registerFont(TTFont("DejaVu", font_file("DejaVu Sans")))
    assert only_page(pdf(draw)).text == "תקציב הוא 2850 בשנה"


def test_columns_of_japanese_are_read_downwards_from_the_right():
    columns = ["予算は来月に決まる", "会議は午後に始まる"]
    pdfmetrics.registerFont(TTFont("Hei", font_file("WenQuanYi Micro Hei")))
    parts = [
        at(90, list(text), x=400 - 24 * n, font="Hei", step=12) for n, text in enumerate(columns)
    ]
    assert only_page(pdf(together(*parts))).text.split() == columns
