"""Notices worse weights: drawn pages in several faces must read nearly without error."""

import random

import pytest
from pages import at, flat, font_file, poor_fax, saved, scan, sentences, share_read, together
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

import everypage
from everypage.model.records import Word
from everypage.page.gate.figures import doubtful_figures
from everypage.profiles.profile import load_profile


def lines(seed):
    dice = random.Random(seed)
    return [
        f"{line[:-1]} for ${dice.randrange(10**6):,} on 5/{dice.randrange(1, 29)}"
        for line in sentences(25, seed)
    ]


@pytest.mark.parametrize("font", ["Helvetica", "Times-Roman", "Times-Italic", "Courier", "Vera"])
def test_print_is_read_nearly_without_error(font):
    text = lines(font)
    drawn = at(90, text, x=40, font=font, size=10)
    for image, least in (scan(drawn), 0.995), (scan(drawn, 100), 0.98), (poor_fax(drawn, 0.5), 0.9):
        assert share_read(text, everypage.read(saved(image)).pages[0]) >= least


def test_columns_of_short_figures_lose_no_cell():
    dice = random.Random(2)
    rows = [[str(dice.choice([0, 1, dice.randrange(100)])) for _ in range(5)] for _ in range(30)]
    columns = (
        at(90, [row[n] for row in rows], x=160 + 60 * n, size=9, step=10.5) for n in range(5)
    )
    page = together(at(90, ["Ward"] * 30, size=9, step=10.5), *columns)
    assert flat(everypage.read(saved(scan(page))).pages[0].text) == " ".join(
        " ".join(["Ward", *row]) for row in rows
    )


def test_letters_signs_and_addresses():
    pdfmetrics.registerFont(TTFont("DejaVu", font_file("DejaVu Sans")))
    text = ["Zażółć in Kraków, Třebíč and Eskişehir", "where ΔT is 4 and β is 0.2"]
    text += ["Write to ana_ruiz@fund.example or see https://fund.example/fy_27/apply"]
    page = everypage.read(saved(scan(at(90, text, font="DejaVu", step=20), 300))).pages[0]
    assert page.text.split() == " ".join(text).split()


@pytest.mark.parametrize("dpi", [200, 300])
def test_underscore_that_stands_apart_joins_its_words(dpi):
    text = "Write to ana_ruiz@fund.example or see https://fund.example/fy_27/apply"
    page = everypage.read(saved(scan(at(90, [text], font="Courier"), dpi))).pages[0]
    assert page.text.split()[:5] == text.split()[:5]


def test_rare_sign_is_read_or_unknown_and_never_a_look_alike():
    pdfmetrics.registerFont(TTFont("DejaVu", font_file("DejaVu Sans")))
    page = everypage.read(saved(scan(at(90, ["We paid ₹7,250 in all"], font="DejaVu")))).pages[0]
    assert "₹7,250" in page.text or ("\ufffd7,250" in page.text and page.status == "review")


def held(profile, *figures):
    words = [Word(text, 0, 0, 1, 1, sure, "ocr", 10) for text, sure in figures]
    return len(list(doubtful_figures(words, load_profile(profile))))


def test_every_number_is_gated_and_so_are_all_together():
    assert held("default", ("12,", 5)) == held("dod", ("7", 80)) == 1
    assert held("default", ("$1,200", 90)) == 0
    assert held("default", *[("$1,200", 90)] * 10) > 0
