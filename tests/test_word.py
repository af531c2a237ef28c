import io
import json
import subprocess

import docx
import pytest
from conftest import needs
from offices import run, stored, word
from pages import AMOUNT, BODY, blotted, flat, saved, scan

import everypage


def markdown_of(data):
    return everypage.read(data).to_markdown().removeprefix("<!-- page 1 -->").strip()


def report():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Harbor Trust"
    document.add_heading("Call for bids", 1)
    paragraph = document.add_paragraph("Send it ")
    paragraph.add_run("by noon").bold = True
    document.add_heading("Costs", 2)
    table = document.add_table(3, 3)
    for cell, text in zip(
        table._cells, ["Item", "Cost", "", "Rent", "$9", "$8", "", "$7", ""], strict=True
    ):
        cell.text = text
    table.cell(0, 1).merge(table.cell(0, 2))
    table.cell(1, 0).merge(table.cell(2, 0))
    document.add_page_break()
    document.add_paragraph("Staff", "List Bullet")
    return stored(document)


def test_structure_comes_from_the_markup():
    assert markdown_of(report()).split("\n\n") == [
        "> Header: Harbor Trust",
        "# Call for bids",
        "Send it **by noon**",
        "## Costs",
        '<table>\n<tr><th>Item</th><th colspan="2">Cost</th></tr>\n'
        '<tr><td rowspan="2">Rent</td><td>$9</td><td>$8</td></tr>\n'
        "<tr><td>$7</td><td></td></tr>\n</table>",
        "<!-- page 2 -->",
        "- Staff",
    ]


def test_no_box_is_invented(tmp_path):
    (source := tmp_path / "a.docx").write_bytes(report())
    document = everypage.read(source)
    page = json.loads(document.to_json())["pages"][0]
    assert {
        page["width"],
        page["words"][0]["x0"],
        page["blocks"][0]["box"],
        page["tables"][0]["box"],
    } == {None}
    assert document.pages[0].extract_words()[0]["top"] is None
    for name in "a.hocr", "a.xml", "a.html", "a.graph.json":
        document.save(tmp_path / name)
        text = (tmp_path / name).read_text()
        assert "Rent" in text
        assert "bbox" not in text and "HPOS" not in text
    with pytest.raises(everypage.UsageError, match="only a PDF or a picture"):
        document.save(tmp_path / "a.pdf")


def test_items_have_the_numbers_that_word_shows():
    forms = [("upperRoman", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/>'
        f'<w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for n, (form, text) in enumerate(forms)
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="90"/>{more}</w:num>'
        for n, more in ((91, ""), (92, restart))
    )
    items = (
        f'<w:pPr><w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{n}"/></w:numPr></w:pPr>'
        + run("x")
        for n, level in [
            (91, 0),
            (91, 1),
            (91, 2),
            (91, 2),
            (91, 1),
            (91, 2),
            (91, 0),
            (91, 1),
            (92, 0),
            (92, 0),
        ]
    )
    text = everypage.read(word(*items, numbering=numbering)).pages[0].text
    assert " ".join(text.split()[::2]) == "I. I.1 (a) (b) I.2 (a) II. II.1 IX. X."
    cell = '<w:tc><w:p><w:pPr><w:numPr><w:numId w:val="91"/></w:numPr></w:pPr></w:p></w:tc>'
    rows = f"<w:tr>{cell}<w:tc><w:p>{run('x')}</w:p></w:tc></w:tr>" * 2
    page = everypage.read(word(f"<w:tbl>{rows}</w:tbl>", numbering=numbering)).pages[0]
    assert page.extract_tables() == [[["I.", "x"], ["II.", "x"]]]


def test_tracked_changes_are_struck_even_within_a_figure():
    def change(old, new):
        return f"<w:del><w:r><w:delText>{old}</w:delText></w:r></w:del><w:ins>{run(new)}</w:ins>"

    data = word(run("Due ") + change("May", "June") + run(" 4, 203") + change("1", "2"))
    assert markdown_of(data) == "Due ~~May~~ June 4, ~~2031~~ 2032"


def test_notes_comments_controls_fields_and_hidden_text():
    def field(code, inner="", result=""):
        marks = [
            f'<w:r><w:fldChar w:fldCharType="{kind}">{inner * (kind == "begin")}</w:fldChar></w:r>'
            for kind in ("begin", "separate", "end")
        ]
        return f"{marks[0]}<w:r><w:instrText>{code}</w:instrText></w:r>{marks[1]}{result}{marks[2]}"

    data = word(
        run("Up to $500")
        + '<w:r><w:footnoteReference w:id="7"/><w:commentReference w:id="1"/></w:r>'
        + run(" draft", "<w:vanish/>"),
        f"<w:sdt><w:sdtContent><w:p>{run('☒ Small business')}</w:p></w:sdtContent></w:sdt>",
        field(
            "FORMCHECKBOX", '<w:ffData><w:checkBox><w:default w:val="0"/></w:checkBox></w:ffData>'
        )
        + run("Other"),
        field('HYPERLINK "https://fund.example/a"', result=run("the guide")),
        footnotes=f'<w:footnote w:id="7"><w:p>{run("Each year.")}</w:p></w:footnote>',
        comments=f'<w:comment w:id="1" w:author="Ada"><w:p>{run("Too low?")}</w:p></w:comment>',
    )
    assert [line for line in markdown_of(data).splitlines() if line] == [
        "Up to $500¹",
        "- ☒ Small business",
        "- ☐ Other",
        "[the guide](https://fund.example/a)",
        "¹ Each year.",
        "> Comment: Ada: Too low?",
        "> Comment: Hidden text: draft",
    ]


def text_box(text, place=""):
    content = f"<w:txbxContent><w:p>{run(text)}</w:p></w:txbxContent>"
    return f'<v:shape style="{place}"><v:textbox>{content}</v:textbox></v:shape>'


def test_text_box_is_read_once():
    box = f"<w:pict>{text_box('Boxed words')}</w:pict>"
    choices = f"<mc:Choice Requires='v'>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    assert (
        markdown_of(
            word(run("Before") + f"<w:r><mc:AlternateContent>{choices}</mc:AlternateContent></w:r>")
        )
        == "Before\n\nBoxed words"
    )


def test_form_drawn_in_text_boxes_has_its_values_under_their_labels():
    pairs = [
        ("1. ISSUED BY", "Harbor Trust"),
        ("2. DATE ISSUED", "5/4/2031"),
        ("3. NUMBER", "HT-31-07"),
    ]
    shapes = [
        text_box(pair[row], f"left:{40 + 170 * n};top:{40 + 16 * row};width:160;height:14")
        for row in (1, 0)
        for n, pair in enumerate(pairs)
    ]
    shapes += [
        f'<v:rect style="left:{36 + 170 * n};top:36;width:170;height:40"/>' for n in range(3)
    ]
    group = f'<v:group style="width:612;height:792" coordsize="612,792">{"".join(shapes)}</v:group>'
    text = everypage.read(word(f"<w:r><w:pict>{group}</w:pict></w:r>")).pages[0].text
    assert flat(text) == " ".join(" ".join(pair) for pair in pairs)


def test_pages_end_at_the_stored_breaks_and_a_paragraph_runs_over_them():
    seen, made = "<w:r><w:lastRenderedPageBreak/></w:r>", '<w:r><w:br w:type="page"/></w:r>'
    document = everypage.read(word(run("It runs ") + seen + run("on.") + made, seen + run("Last")))
    assert [page.text for page in document.pages] == ["It runs", "on.", "Last"]
    assert document.chunks()[0]["text"] == "It runs on.\n\nLast"


def illustrated(image):
    document = docx.Document()
    document.add_paragraph("Before")
    document.add_picture(io.BytesIO(saved(image)))
    document.add_paragraph("After")
    return stored(document)


def test_picture_of_text_is_recognised_and_gated():
    (page,) = everypage.read(illustrated(scan())).pages
    assert (flat(page.text), page.source, page.status) == (
        f"Before {' '.join(BODY)} After",
        "mixed",
        "trusted",
    )
    assert everypage.read(illustrated(blotted())).status == "review"
    assert everypage.read(illustrated(scan()), no_ocr=True).status == "unread"


def test_notice_of_a_word_file():
    notice = everypage.read_notice(
        word(run("Application Due Date: March 12, 2031"), run("Applicants must register."))
    )
    (due,) = notice.fields["application_due"]
    assert (due.value, due.box, notice.requirements[-1].text) == (
        "2031-03-12",
        None,
        "Applicants must register.",
    )


@needs("soffice")
@pytest.mark.parametrize("kind", ["doc", "odt"])
def test_other_formats_are_read_through_libreoffice(kind, tmp_path):
    (tmp_path / "a.docx").write_bytes(report())
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", kind, "a.docx"], cwd=tmp_path, check=True
    )
    document = everypage.read((tmp_path / f"a.{kind}").read_bytes())
    assert document.pages[0].extract_tables() == everypage.read(report()).pages[0].extract_tables()
    assert document.sections[0].title == "Call for bids"


def test_rich_text_without_libreoffice_names_the_remedy(cli, put):
    done = cli("read", put("a.rtf", rb"{\rtf1 " + AMOUNT.encode() + b"}"), env={"PATH": ""})
    assert (done.returncode, "needs LibreOffice" in done.errors) == (1, True)
