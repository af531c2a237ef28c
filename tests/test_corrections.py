"""Where typed words land, which spots are doubts, and which typed values are understood."""

import pytest
from pages import at, edited, pdf, table, together

import everypage
from everypage.model.geometry import Box
from everypage.model.records import Cell, Finding
from everypage.notices.fields.typed import typed_value
from everypage.notices.models import FieldValue
from everypage.notices.output.wording import in_words
from everypage.review.corrections import apply
from everypage.review.doubts import doubts_on

ROWS = [["Item", "Year 1", "Year 2"], ["Rent", "", "$900"], ["Travel", "$40", "$50"]]
SENTENCE = together(["Applicants must"], at(90, ["before they apply."], x=200))


def turned(box, rotation):
    x0, top, x1, bottom = box
    return {
        0: box,
        90: (792 - bottom, x0, 792 - top, x1),
        180: (612 - x1, 792 - bottom, 612 - x0, 792 - top),
        270: (top, 612 - x1, bottom, 612 - x0),
    }[rotation]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_typed_words_land_in_their_sentence_cell_or_paragraph(rotation):
    data = pdf(together(SENTENCE, table(ROWS)))
    (page,) = everypage.read(
        edited(data, lambda d: d.pages[0].rotate(rotation, relative=True))
    ).pages
    for box, text in [
        ((154, 80, 198, 93), "both register"),
        ((224, 224, 290, 238), "$800 net"),
        ((360, 244, 400, 258), "each"),
        ((72, 400, 300, 430), "First line\nand second"),
    ]:
        apply(page, "type", "Ada", {"box": turned(box, rotation), "text": text})
    assert page.text.startswith("Applicants must both register before they apply.\n")
    assert page.text.endswith("\n\nFirst line\nand second")
    assert page.extract_tables() == [
        [ROWS[0], ["Rent", "$800 net", "$900"], ["Travel", "$40", "$50 each"]]
    ]
    first, second = (next(w for w in page.words if w.text == text) for text in ("both", "register"))
    steps = {0: second.x0 - first.x0, 90: second.top - first.top}
    assert steps[rotation % 180] * (-1 if rotation >= 180 else 1) > 0


def test_missed_row_and_missed_line_are_put_between_their_neighbours():
    rows = [*ROWS[:2], ["", "", ""], ROWS[2], ["Food", "$1", "$2"]]
    lines = ["The awardee will keep all of its receipts and", "will name an auditor before the"]
    (page,) = everypage.read(pdf(together(lines, table(rows)))).pages
    for box, text in [
        ((76, 244, 150, 257), "Desks"),
        ((334, 244, 380, 257), "$7"),
        ((72, 111, 200, 124), "grant ends."),
    ]:
        apply(page, "type", "Ada", {"box": box, "text": text})
    assert page.lines_of(page.blocks[0]) == [*lines, "grant ends."]
    assert page.extract_tables()[0][1:4] == [ROWS[1], ["Desks", "", "$7"], ROWS[2]]


def test_typed_word_lands_under_a_merged_heading_and_not_under_its_neighbour():
    rows = [["Amendment", "Issue date", "Signed"], ["", "", ""], ["Discount", "", "Ten days"]]
    (page,) = everypage.read(pdf(table([*rows, ROWS[2]]))).pages
    grid = page.tables[0]
    spread = {0: (0, 1), 1: (1, 2), 2: (3, 1)}  # another row's rule has cut the second in two
    grid.cells = [Cell(c.row, spread[c.col][0], 1, spread[c.col][1], *c[4:]) for c in grid.cells]
    for box, text in [((76, 224, 150, 237), "A-1"), ((224, 224, 325, 237), "03/04/2027")]:
        apply(page, "type", "Ada", {"box": box, "text": text})
    assert grid.rows()[:2] == [
        ["Amendment", "Issue date", "", "Signed"],
        ["A-1", "03/04/2027", "", ""],
    ]


@pytest.mark.parametrize(("merged", "span"), [((0, 1), "row_span"), ((1, 0), "col_span")])
def test_typed_word_gets_its_own_cell_where_a_neighbour_was_read_as_merged(merged, span):
    (page,) = everypage.read(pdf(table(ROWS))).pages
    grid = page.tables[0]
    cells = [cell for cell in grid.cells if cell.text]
    grid.cells = [cell._replace(**{span: 2}) if cell[:2] == merged else cell for cell in cells]
    apply(page, "type", "Ada", {"box": (224, 224, 290, 238), "text": "16"})
    assert grid.rows() == [ROWS[0], ["Rent", "16", "$900"], ROWS[2]]
    assert page.text.split("\n")[1] == "Rent 16 $900"


def test_empty_last_rows_of_a_table_are_filled_and_a_note_under_it_stays_outside():
    (page,) = everypage.read(pdf(table([*ROWS, [""] * 3, [""] * 3]))).pages
    for box, text in [
        ((224, 263, 290, 277), "$16"),
        ((76, 263, 150, 277), "Food"),
        ((334, 283, 400, 297), "$7"),
        ((72, 303, 400, 316), "All amounts are net."),
    ]:
        apply(page, "type", "Ada", {"box": box, "text": text})
    assert page.extract_tables() == [[*ROWS, ["Food", "$16", ""], ["", "", "$7"]]]
    assert page.text.endswith("\n\nAll amounts are net.")


def test_correction_reaches_code_that_keeps_its_spaces():
    document = everypage.read(b"<html><pre>if x:\n    pay(1)</pre></html>")
    apply(
        document.pages[0],
        "correct",
        "Ada",
        {"box": None, "word": 2, "before": "pay(1)", "after": "pay(2)"},
    )
    assert "    pay(2)" in document.to_markdown()


def test_words_and_regions_are_doubts_in_reading_order():
    (page,) = everypage.read(pdf(together(SENTENCE, at(200, ["Pay $5 now."])))).pages
    for place in (0, 3, 6):
        page.words[place] = page.words[place]._replace(confidence=50.0, source="ocr")
    regions = [(72, 300, 200, 312), (156, 80, 196, 92), (72, 20, 200, 32)]
    page.findings = [Finding("unread-ink", "", Box(*box)) for box in regions]
    assert [doubt.box if doubt.word is None else doubt.word for doubt in doubts_on(page)] == [
        *(regions[2], 0, regions[1], 3, 6, regions[0])
    ]
    apply(page, "type", "Ada", {"box": regions[1], "text": "register"})
    assert len(doubts_on(page)) == 5


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("agency", "NSF", ("NSF", None, None)),
        ("opportunity_number", "RFP #12", ("RFP #12", None, None)),
        ("expected_awards", "1,200", (1200, None, None)),
        ("page_limit", "20 pages", (20, None, None)),
        ("award_floor", "1,200", (1200, None, "USD")),
        ("award_floor", "€1.5 million", (1_500_000, None, "EUR")),
        ("award_floor", "CAD 1,200", (1200, None, "CAD")),
        ("cost_share", "25%", ("25%", None, None)),
        ("cost_share", "Not required", ("not required", None, None)),
        ("posted", "2027-03-12T17:00", ("2027-03-12T17:00", None, None)),
        (
            "application_due",
            "March 12, 2027 5:00 PM ET",
            ("2027-03-12T17:00", "America/New_York", None),
        ),
        (
            "application_due",
            "5 p.m. Pacific on 3/12/2027",
            ("2027-03-12T17:00", "America/Los_Angeles", None),
        ),
    ],
)
def test_values_are_taken_as_people_write_them(name, text, expected):
    assert typed_value(name, text) == expected


@pytest.mark.parametrize(
    "zone", [None, "applicant", "America/Toronto", "America/Denver", "Asia/Kolkata", "UTC"]
)
def test_deadline_as_the_brief_says_it_reads_back(zone):
    value = FieldValue(value="2027-03-12T17:00", time_zone=zone, source="native", confidence=90)
    assert typed_value("application_due", in_words("application_due", value))[:2] == (
        value.value,
        zone,
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("application_due", "March 12, 2027 5:00"),
        ("application_due", "March 12, 2027 5 PM XYZ"),
        ("application_due", "March 12, 2027 or April 2, 2027"),
        ("award_floor", "$3\ufffd,192"),
        ("award_floor", "1,20"),
        ("page_limit", "many"),
    ],
)
def test_value_that_is_only_partly_understood_is_refused(name, text):
    with pytest.raises(everypage.UsageError):
        typed_value(name, text)
