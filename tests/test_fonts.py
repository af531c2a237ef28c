"""Fonts whose maps lie or have gaps."""

import io
import re

import pikepdf
import pytest
from pages import (
    AMOUNT,
    at,
    edited,
    flat,
    pdf,
    sentences,
    together,
)
from reading import OTHER, only_page
from reportlab.pdfbase.pdfmetrics import stringWidth

import everypage
from everypage.sources.pdf.symbols import symbol_meant


def remapped(change, lines=(AMOUNT, OTHER)):
    def rewrite(document):
        for font in document.pages[0].Resources.Font.values():
            if "/ToUnicode" in font:
                entries = re.compile(rb"(<\w\w> <)(\w{4})>")
                font.ToUnicode.write(
                    entries.sub(
                        lambda m: b"%s%04X>" % (m[1], ord(change(chr(int(m[2], 16))))),
                        font.ToUnicode.read_bytes(),
                    )
                )

    return edited(pdf(together(at(90, sentences(4)), at(200, lines, font="Vera"))), rewrite)


@pytest.mark.parametrize(
    "lie",
    [
        lambda c: str((int(c) + 3) % 10) if c.isdigit() else c,
        lambda c: chr(ord(c) + 1) if "a" <= c < "z" else c,
        lambda c: chr(0xE000 + ord(c)) if c.isalnum() else c,
        lambda c: chr(0x4E00 + ord(c)) if c.isalnum() else c,
    ],
    ids=["digits", "letters", "private use", "another script"],
)
def test_font_whose_map_lies_is_read_from_the_pixels(lie):
    page = only_page(remapped(lie))
    assert f"{AMOUNT} {OTHER}" in flat(page.text)
    assert page.source == "mixed"


def test_font_with_one_wrong_digit_is_never_trusted_with_it():
    page = only_page(remapped(lambda c: "3" if c == "8" else c))
    assert page.status == "review" or AMOUNT in page.text


@pytest.mark.parametrize(
    ("font", "stored", "meant"),
    [("ABC+Webdings", "F", "\uf046"), ("Wingdings", "q", "☐"), ("HeadingSans", "F", "F")],
)
def test_letter_in_a_picture_font_is_not_taken_for_that_letter(font, stored, meant):
    assert symbol_meant(font, stored) == meant


def test_page_is_read_alike_whatever_came_before():
    files = remapped(lambda c: "3" if c == "8" else c), pdf(at(90, [AMOUNT, OTHER], font="Vera"))
    with (
        pikepdf.open(io.BytesIO(files[0])) as document,
        pikepdf.open(io.BytesIO(files[1])) as sound,
    ):
        document.pages.insert(0, sound.pages[0])
        document.save(both := io.BytesIO())
    after, alone = (everypage.read(both.getvalue(), pages=p, workers=1) for p in ("1-2", "2"))
    assert after.pages[1].words == alone.pages[0].words
    assert after.pages[1].findings == alone.pages[0].findings


@pytest.mark.parametrize("claim", ["\0", "\ufffd", "f", "Ö", "§", "Ɵ"])
def test_ligatures_are_repaired_in_place(claim):
    page = only_page(remapped(lambda c: claim if c in "ﬁﬂ" else c, ["The ﬁscal ﬂoor is a beneﬁt."]))
    assert "The fiscal floor is a benefit." in page.text
    assert (page.source, page.status) == ("native", "trusted")


def test_map_of_the_wrong_code_page_is_repaired_on_every_page():
    wrong = {"á": "·", "’": "í", "ﬁ": "Ö"}
    data = remapped(lambda c: wrong.get(c, c), ["Ms Fernández signs the harbor’s ﬁnal plan."])
    with pikepdf.open(io.BytesIO(data)) as document:
        document.pages.extend([document.pages[0]] * 5)
        document.save(longer := io.BytesIO())
    pages = everypage.read(longer.getvalue(), workers=1).pages
    texts = {page.text.splitlines()[-1] for page in pages}
    assert texts == {"Ms Fernández signs the harbor's final plan."}


def test_loose_accent_joins_its_letter():
    start = 72 + stringWidth("under Pe", "Helvetica", 11) - 4.8
    parts = at(90, ["under P"]), at(90, ["´"], x=start), at(90, ["erez"], x=start - 1.3)
    assert only_page(pdf(together(*parts))).text == "under Pérez"
