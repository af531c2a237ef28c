import textwrap

import pytest
from pages import AMOUNT, BODY, at, edited, flat, pdf, scan, sentences, table, together
from pikepdf import Dictionary, Name

import everypage

ROWS = [
    ["Category", "First year", "Second year"],
    ["Salaries", "$41,000", "$42,500"],
    ["Travel", "$3,200", "$2,750"],
    ["Supplies", "$980", "$1,140"],
]
both_ways = pytest.mark.parametrize("force_ocr", [False, True], ids=["typed", "recognised"])


def heading(top, text, size):
    return at(top, [text], font="Helvetica-Bold", size=size)


@both_ways
def test_columns_are_read_one_after_the_other(force_ocr):
    left, right = (textwrap.wrap(" ".join(sentences(8, seed)), 42) for seed in (3, 4))
    data = pdf(
        together(
            heading(70, "A title that runs across both of the columns below", 18),
            at(110, left),
            at(110, right, x=320),
        )
    )
    (page,) = everypage.read(data, force_ocr=force_ocr).pages
    assert flat(page.text).endswith(" ".join(left + right))
    assert not page.tables


@both_ways
@pytest.mark.parametrize("ruled", [True, False])
def test_table_is_read_by_rows(force_ocr, ruled):
    (page,) = everypage.read(
        pdf(together(BODY[:4], table(ROWS, ruled=ruled), at(330, BODY[:3]))), force_ocr=force_ocr
    ).pages
    assert page.extract_tables() == [ROWS]
    assert "Travel $3,200 $2,750" in page.text


@both_ways
def test_merged_wrapped_and_reversed_cells(force_ocr):
    def draw(canvas):
        canvas.rect(72, 572, 368, 20, fill=1)
        canvas.setFillGray(1)
        at(214, ["Item"], x=77, size=10)(canvas)
        at(214, ["Cost in each year"], x=290, size=10)(canvas)
        canvas.setFillGray(0)
        canvas.grid([72, 220, 330, 440], [572, 536, 516, 496])
        at(234, ["Rent for the", "field office"], x=77, size=10, step=12)(canvas)
        for top, cells in (
            (234, ["", "$900", "$950"]),
            (270, ["Fuel", "$120", "$130"]),
            (290, ["Mail", "$45", "$50"]),
        ):
            for x, text in zip((77, 225, 335), cells, strict=True):
                at(top, [text], x=x, size=10)(canvas)

    (found,) = everypage.read(pdf(draw), force_ocr=force_ocr).pages[0].tables
    assert found.rows()[:2] == [
        ["Item", "Cost in each year", ""],
        ["Rent for the field office", "$900", "$950"],
    ]
    assert found.cells[1].col_span == 2


def test_table_continues_over_pages_with_its_header_recognised():
    document = everypage.read(
        pdf(
            table(ROWS, top=620),
            table([ROWS[0], ["Rent", "$12", "$13"], ["Fuel", "$7", "$8"]], top=72),
        )
    )
    assert document.pages[1].tables[0].repeats_header
    (chunk,) = document.chunks()
    assert (chunk["pages"], chunk["text"].count("Category")) == ([1, 2], 1)


@both_ways
def test_contents_page_is_neither_a_table_nor_headings(force_ocr):
    titles = [
        "Purpose of the award",
        "Who may apply",
        "How to apply",
        "Review criteria",
        "Reporting duties",
    ]
    data = pdf(
        together(
            heading(70, "Contents", 20),
            at(110, titles, font="Helvetica-Bold", step=24),
            at(110, ["2", "4", "7", "11", "15"], x=500, step=24),
        )
    )
    document = everypage.read(data, force_ocr=force_ocr)
    assert not document.pages[0].tables
    assert [(section.title, section.sections) for section in document.sections] == [
        ("Contents", [])
    ]


def report():
    def furniture(number):
        return together(
            at(40, ["Harbor Trust annual notice"], size=9),
            at(760, [f"Page {number}"], x=290, size=9),
        )

    carried = textwrap.wrap(
        " ".join(sentences(3)) + " The rest of this sentence is carried over to", 85
    )
    return pdf(
        together(
            furniture(1),
            heading(100, "1. Purpose", 18),
            at(130, BODY[:3]),
            heading(210, "1.1 Background", 14),
            at(235, BODY[:3]),
            at(670, carried),
        ),
        together(
            furniture(2),
            at(100, ["the following page, where it ends."]),
            heading(160, "2. Budget", 18),
            at(190, [AMOUNT, "• Staff", "• Rent"]),
        ),
    )


@both_ways
def test_sections_and_running_headers(force_ocr):
    document = everypage.read(report(), force_ocr=force_ocr)
    tree = [
        (s.title, s.first_page, s.last_page, [inner.title for inner in s.sections])
        for s in document.sections
    ]
    assert tree == [("1. Purpose", 1, 2, ["1.1 Background"]), ("2. Budget", 2, 2, [])]
    markdown = document.to_markdown()
    assert markdown.count("Harbor Trust") == 1
    assert "## 1.1 Background" in markdown
    assert "- Staff\n- Rent" in markdown
    assert any("carried over to the following page" in chunk["text"] for chunk in document.chunks())


def test_line_that_happens_to_open_two_pages_is_kept_on_both():
    pages = [at(72, sentences(20, number)) for number in range(12)]
    for number in 4, 5:
        pages[number] = together(at(72, ["Contact for this topic"]), at(110, BODY))
    markdown = everypage.read(pdf(*pages)).to_markdown()
    assert (markdown.count("Contact for this topic"), "Header" in markdown) == (2, False)


def test_footer_whose_figure_changes_is_content():
    data = pdf(*(together(BODY, at(760, [f"Total due {total}"])) for total in (120, 987)))
    assert "987" in everypage.read(data).to_markdown()


def test_hyphen_at_a_line_end_goes_only_if_it_breaks_a_word():
    lines = [
        "Each of the long-term plans must meet the stated require-",
        "ments of the program and must also show a clear long-",
        "term benefit to the town.",
    ]
    assert (
        "requirements of the program and must also show a clear long-term"
        in everypage.read(pdf(lines)).to_markdown()
    )


def test_sideways_body_under_an_upright_header():
    image = scan().rotate(90, expand=True)
    image.paste(scan(["Sent from the county office"]).crop((180, 200, 900, 270)), (100, 20))
    text = everypage.read(pdf(image)).pages[0].text
    assert text.startswith("Sent from the county office")
    assert AMOUNT in text


def test_contents_heading_owns_no_section():
    def headed(title, size):
        return together(at(90, [title], font="Helvetica-Bold", size=size), at(130, BODY))

    data = pdf(headed("Contents", 18), headed("1. Purpose", 14), headed("2. Budget", 14))
    assert outline(everypage.read(data).sections) == [
        "Contents",
        "1. Purpose",
        "2. Budget",
    ]


def outline(sections):
    return [(s.title, outline(s.sections)) if s.sections else s.title for s in sections]


@both_ways
def test_title_owns_the_sections_and_a_sidebar_is_none(force_ocr):
    def step(title, topic, seed):
        sidebar = at(200, [topic, "Reporting"], x=30, font="Helvetica-Bold", size=10, step=40)
        body = at(190, sentences(8, seed), x=150, size=10)
        titles = [(100, title, 24), (160, topic, 16)]
        return together(
            sidebar,
            body,
            *(at(top, [text], x=150, font="Helvetica-Bold", size=s) for top, text, s in titles),
        )

    data = pdf(
        heading(300, "Harbor Trust", 40),
        step("Step 1: Prepare", "Eligibility", 1),
        step("Step 2: Apply", "Deadlines", 2),
        step("Step 3: Manage", "Reporting", 3),
    )
    assert outline(everypage.read(data, force_ocr=force_ocr).sections) == [
        (
            "Harbor Trust",
            [
                ("Step 1: Prepare", ["Eligibility"]),
                ("Step 2: Apply", ["Deadlines"]),
                ("Step 3: Manage", ["Reporting"]),
            ],
        )
    ]


@pytest.mark.parametrize("font", ["Helvetica-Bold", "Times-Bold"])
def test_recognised_type_sizes_keep_their_ratios(font):
    sizes = [10, 12, 14, 16, 20]
    data = pdf(
        together(
            *(at(100 + 50 * n, ["Budget Period"], font=font, size=s) for n, s in enumerate(sizes))
        )
    )
    words = everypage.read(data, force_ocr=True).pages[0].words[::2]
    ratios = [word.size / size for word, size in zip(words, sizes, strict=True)]
    assert max(ratios) < 1.07 * min(ratios)


def test_box_inside_a_table_draws_no_text_out_of_the_next_column():
    def rules(canvas):
        for top in (90, 150, 210, 400):
            canvas.line(72, 792 - top, 540, 792 - top)
        canvas.rect(72, 792 - 380, 170, 120)

    data = pdf(
        together(
            rules,
            at(110, ["Goals", "Outcomes", "Services"], step=60),
            at(130, ["Describe the need", "Describe the change", "Describe the work"], step=60),
            at(110, ["Show that the plan fits the", "purpose of this notice."], x=300, step=13),
            at(170, ["Tie each outcome to one of the", "stated goals."], x=300, step=13),
            at(230, ["Say who is served and how"], x=300),
            at(290, ["A note in a box"], x=80),
        )
    )
    cells = everypage.read(data).pages[0].tables[0].cells
    assert "Tie each outcome to one of the stated goals." in [cell.text for cell in cells]


def test_bookmarks_keep_a_section_open_across_a_heading_of_its_size():
    def draw(canvas):
        for title, level in (("Contents of a Bid", 0), ("Narrative", 1)):
            canvas.bookmarkPage(title)
            canvas.addOutlineEntry(title, title, level)
        for n, title in enumerate(("Contents of a Bid", "Forms", "Narrative")):
            together(heading(90 + 150 * n, title, 14), at(120 + 150 * n, sentences(4, n)))(canvas)

    assert outline(everypage.read(pdf(draw)).sections) == [
        ("Contents of a Bid", ["Forms", "Narrative"])
    ]


def kinds(page):
    return [(block.kind, flat(" ".join(page.lines_of(block)))) for block in page.blocks]


def right_aligned(top, x, lines, step=14):
    def draw(canvas):
        canvas.setFont("Helvetica", 10)
        for row, line in enumerate(lines):
            canvas.drawRightString(x, 792 - top - row * step, line)

    return draw


@both_ways
def test_statement_keeps_its_labels_and_its_dollar_signs_with_their_figures(force_ocr):
    labels = ["Cash and equivalents", "Grants receivable", "Prepaid rent", "Total assets"]
    years = ["12,400", "8,150", "930", "21,480"], ["9,870", "11,020", "760", "21,650"]
    data = pdf(
        together(
            BODY[:4],
            at(214, labels, size=10, step=14),
            *(
                right_aligned(200, x, [y, *f])
                for x, y, f in zip((400, 500), ("2031", "2030"), years, strict=True)
            ),
            *(at(214, ["$"], x=x, size=10) for x in (340, 440)),
            at(310, BODY[:3]),
        )
    )
    (rows,) = everypage.read(data, force_ocr=force_ocr).pages[0].extract_tables()
    assert rows[:3] == [
        ["", "2031", "2030"],
        [labels[0], "$ 12,400", "$ 9,870"],
        [labels[1], "8,150", "11,020"],
    ]
    assert len(rows) == 5


@both_ways
def test_tables_with_titles_between_them_stay_apart(force_ocr):
    parts = [
        (heading(top, f"Budget of site {n}", 11), table(ROWS, top=top + 6))
        for n, top in enumerate((100, 205, 310), 1)
    ]
    (page,) = everypage.read(pdf(together(*sum(parts, ()))), force_ocr=force_ocr).pages
    assert page.extract_tables() == [ROWS] * 3


@both_ways
def test_line_numbers_stay_out_of_the_sentences(force_ocr):
    lines = textwrap.wrap(" ".join(sentences(22)), 78)
    numbers = right_aligned(90, 70, [str(n) for n in range(1, 28)], 24)
    document = everypage.read(
        pdf(together(numbers, at(90, lines, x=100, step=24))), force_ocr=force_ocr
    )
    assert " ".join(lines) in flat(document.to_markdown())
    assert not document.pages[0].tables


def test_upright_heads_stay_over_their_columns():
    def heads(canvas):
        for x, text in (240, "First year"), (350, "Second year"):
            canvas.saveState()
            canvas.translate(x, 792 - 215)
            canvas.rotate(90)
            canvas.setFont("Helvetica", 10)
            canvas.drawString(0, 0, text)
            canvas.restoreState()
        canvas.grid([72, 220, 330, 440], [792 - 150, 792 - 220])

    data = pdf(
        together(BODY[:2], heads, at(214, ["Category"], x=77, size=10), table(ROWS[1:], top=220))
    )
    assert everypage.read(data).pages[0].extract_tables() == [ROWS]


@both_ways
def test_three_columns_under_a_title_of_two_lines(force_ocr):
    columns = [textwrap.wrap(" ".join(sentences(12, seed)), 30) for seed in (5, 6, 7)]
    title = ["The harbour board agrees on a plan", "for the coming winter"]
    data = pdf(
        together(
            at(80, title, font="Helvetica-Bold", size=22, step=26),
            *(at(140, lines, x=72 + 162 * n, size=10, step=12) for n, lines in enumerate(columns)),
        )
    )
    document = everypage.read(data, force_ocr=force_ocr)
    assert flat(document.pages[0].text) == " ".join(sum(columns, title))
    assert outline(document.sections) == [" ".join(title)]


@both_ways
def test_single_page_has_its_header_and_footer_apart(force_ocr):
    data = pdf(
        together(
            at(40, ["Harbor Trust annual notice"], size=9),
            sentences(30),
            at(760, ["Page 7"], x=290, size=9),
        )
    )
    document = everypage.read(data, force_ocr=force_ocr)
    first, *_, last = kinds(document.pages[0])
    assert (first, last) == (("header", "Harbor Trust annual notice"), ("footer", "Page 7"))
    assert "> Header: Harbor Trust annual notice\n" in document.to_markdown()


def test_sections_with_one_kind_of_number_share_a_level():
    titles = [
        ("L.10 Site visit", 13),
        ("L.11 Questions", 12),
        ("L.11.1 By mail", 12),
        ("L.13 Offers", 12),
    ]
    parts = [
        (heading(90 + 120 * n, *title), at(112 + 120 * n, sentences(5, n)))
        for n, title in enumerate(titles)
    ]
    found = outline(everypage.read(pdf(together(*sum(parts, ())))).sections)
    assert found == ["L.10 Site visit", ("L.11 Questions", ["L.11.1 By mail"]), "L.13 Offers"]


def test_tags_decide_what_the_look_leaves_open():
    def tagged(canvas):
        for number, (top, lines, font) in enumerate(
            [
                (90, ["Who may apply"], "Helvetica-Bold"),
                (110, sentences(4), "Helvetica"),
                (190, ["Schools"], "Helvetica-Bold"),
                (210, sentences(4, 1), "Helvetica"),
            ]
        ):
            canvas.addLiteral(f"/P <</MCID {number}>> BDC")
            at(top, lines, font=font)(canvas)
            canvas.addLiteral("EMC")

    def add_tree(document):
        root, page = (
            document.make_indirect(Dictionary(Type=Name.StructTreeRoot)),
            document.pages[0].obj,
        )
        root.K = [
            document.make_indirect(
                Dictionary(Type=Name.StructElem, S=Name(role), P=root, Pg=page, K=number)
            )
            for number, role in enumerate(["/H1", "/P", "/H2", "/P"])
        ]
        root.ParentTree, page.StructParents = Dictionary(Nums=[0, root.K]), 0
        document.Root.StructTreeRoot, document.Root.MarkInfo = root, Dictionary(Marked=True)

    assert outline(everypage.read(pdf(tagged)).sections) == ["Who may apply", "Schools"]
    assert outline(everypage.read(edited(pdf(tagged), add_tree)).sections) == [
        ("Who may apply", ["Schools"])
    ]
