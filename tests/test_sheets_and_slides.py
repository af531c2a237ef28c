import io
import subprocess
from datetime import datetime

import openpyxl
import pptx
import pytest
import xlsxwriter
import xlwt
from conftest import needs
from hypothesis import given, settings
from hypothesis import strategies as st
from offices import stored
from openpyxl.comments import Comment
from pages import AMOUNT, flat, saved, scan
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

import everypage
from everypage.sources.markup.values.formats import shown

ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1 / 3, "General", "0.333333333"),
        (123456789012, "General", "123456789012"),
        (2.675, "0.00", "2.68"),
        (1234567.5, "#,##0", "1,234,568"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (-1234.5, ACCOUNTING, "$(1,234.50)"),
        (0, ACCOUNTING, "$-"),
        (-5, "0;[Red]0", "-5"),
        (0.125, "0.0%", "12.5%"),
        (0.5, "#.##", ".5"),
        (2501, "00000", "02501"),
        (5551234567, "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
        (1_250_000, '0.0,,"M"', "1.3M"),
        (12345, "0.00E+00", "1.23E+04"),
        (1.75, "# ?/?", "1 3/4"),
        (99.5, "#,##0.00 [$€-407]", "99.50 €"),
        (47919, "m/d/yyyy", "3/12/2031"),
        (
            47919.7083333,
            "[$-409]dddd, mmmm d, yyyy h:mm AM/PM;@",
            "Wednesday, March 12, 2031 5:00 PM",
        ),
        (47919.5, "yyyy-mm-dd hh:mm:ss", "2031-03-12 12:00:00"),
        (1.5, "[h]:mm", "36:00"),
        (7, ";;;", "7"),
        ("n/a", "0.00", "n/a"),
    ],
)
def test_value_is_given_as_excel_shows_it(value, form, text):
    assert shown(value, form).strip() == text


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.floats(-1e12, 1e12), st.text('0#?.,%/E+-;"\\ dmyhs[]@', max_size=8), st.integers(0, 4))
def test_any_format_gives_text_and_a_plain_one_keeps_the_value(value, form, places):
    assert isinstance(shown(value, form), str)
    text = shown(value, "#,##0" + ".".ljust(places + 1, "0") * (places > 0))
    rounding = 0.501 / 10**places + abs(value) * 1e-14  # Excel first rounds to 15 digits
    assert float(text.replace(",", "")) == pytest.approx(value, abs=rounding)


def test_workbook_names_what_it_hides():
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (
        ["Budget"],
        [],
        ["Item", "Cost", "Code", "Due"],
        ["Rent", 1200.5, "R1", datetime(2031, 3, 12)],
        ["Old", 7],
    ):
        sheet.append(row)
    sheet["B4"].number_format, sheet["D4"].number_format = '"$"#,##0.00', "d mmm yyyy"
    sheet["A4"].comment = Comment("Per month", "Ada")
    sheet.row_dimensions[5].hidden = sheet.column_dimensions["C"].hidden = True
    book.create_sheet("Rates").sheet_state = "hidden"
    book["Rates"]["A1"] = "Secret"
    first, second = everypage.read(stored(book)).pages
    assert first.extract_tables() == [
        [["Item", "Cost", "Due"], ["Rent", "$1,200.50", "12 Mar 2031"]]
    ]
    assert first.text.split("\n\n")[-3:] == [
        "Hidden column C: (3) Code; (4) R1",
        "Hidden row 5: Old; 7",
        "A4: Per month",
    ]
    assert (second.text, first.status) == ("Rates (hidden sheet)\n\nSecret", "trusted")


def test_formula_without_a_stored_value_is_flagged():
    book = openpyxl.Workbook()
    book.active.append([2, '=IF(A1<3,"a",A1)'])
    (page,) = everypage.read(stored(book)).pages
    assert (page.extract_tables(), page.reasons) == ([[["2", '=IF(A1<3,"a",A1)']]], ["no-value"])


def test_stored_values_merges_boxes_and_pictures_of_a_sheet():
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["a", "b", "c"])
        sheet.merge_range("A2:B2", "Sum")
        sheet.write_formula("C2", "=1+1", None, 2)
        sheet.insert_textbox("E1", "Fill in the blue cells")
        sheet.insert_image("E9", "a.png", {"image_data": io.BytesIO(saved(scan()))})
        sheet.set_footer("&CForm 12")
    (page,) = everypage.read(data.getvalue()).pages
    assert [cell[2:5] for cell in page.tables[0].cells[3:]] == [(1, 2, "Sum"), (1, 1, "2")]
    assert all(text in flat(page.text) for text in ("Fill in the blue cells", AMOUNT, "Form 12"))
    assert page.status == "trusted"


def test_old_workbook():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Costs")
    for row, (label, value, form) in enumerate(
        [("Rate", 0.25, "0%"), ("Due", 47919, "m/d/yyyy"), ("Old", 1, "0")]
    ):
        sheet.write(row, 0, label)
        sheet.write(row, 1, value, xlwt.easyxf(num_format_str=form))
    sheet.row(2).hidden = True
    assert (
        everypage.read(stored(book)).pages[0].text
        == "Costs\n\nRate 25%\nDue 3/12/2031\n\nHidden row 3: Old; 1"
    )


@needs("soffice")
def test_text_box_in_an_old_workbook_is_read_or_else_holds_it(cli, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        (sheet := book.add_worksheet()).write("A1", "Costs")
        sheet.insert_textbox("B2", f"Ask for {AMOUNT} at most")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "xls", "a.xlsx"]
    subprocess.run(convert, cwd=tmp_path, check=True)
    assert f"Ask for {AMOUNT} at most" in everypage.read(tmp_path / "a.xls").to_text()
    done = cli("read", tmp_path / "a.xls", env={"PATH": ""})
    assert (done.returncode, b"Costs" in done.stdout, "LibreOffice" in done.errors) == (
        3,
        True,
        True,
    )


def test_slides():
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (1, 5))
    first.shapes.title.text, first.placeholders[1].text = "Plan", "Hire\nTrain"
    first.placeholders[1].text_frame.paragraphs[1].level = 1
    first.notes_slide.notes_text_frame.text = "Speak slowly"
    second.element.set("show", "0")
    figures = CategoryChartData(number_format="0%")
    figures.categories = ["North", "South"]
    figures.add_series("Share", [0.4, 0.6])
    second.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 3_000_000, 10**6, 10**6, figures)
    table = second.shapes.add_table(1, 2, 0, 10**6, 10**6, 10**6).table
    table.cell(0, 0).text, table.cell(0, 1).text = "Year", "2031"
    document = everypage.read(stored(deck))
    assert (
        "# Plan\n\n- Hire\n    - Train\n\n> Comment: Speaker notes: Speak slowly"
        in document.to_markdown()
    )
    assert document.pages[1].extract_tables() == [
        [["Year", "2031"]],
        [["", "Share"], ["North", "40%"], ["South", "60%"]],
    ]
    assert "This slide is hidden." in document.pages[1].text
