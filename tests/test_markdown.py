"""What users of other converters expect: styles, links, code, formulas and figures."""

import io
import json
import subprocess
import sys

import numpy as np
import pytest
from markdown_it import MarkdownIt
from pages import BODY, at, font_file, pdf, sentences, together
from PIL import Image, ImageFilter
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

import everypage
from everypage.layout.page.arrange import arrange
from everypage.model.geometry import Box


def runs(top, *parts):
    """Each part is a text, and may name its font, its size and how far it is raised."""

    def draw(canvas):
        line = canvas.beginText(72, 792 - top)
        for part in parts:
            text, font, size, rise = (*part, *(None, "Helvetica", 11, 0)[len(part) :])
            line.setFont(font, size)
            line.setRise(rise)
            line.textOut(text)
        canvas.drawText(line)

    return draw


def markdown_of(*parts, **options):
    return everypage.read(pdf(together(BODY, *parts)), **options).to_markdown()


def test_bold_and_italic():
    line = runs(
        330,
        ["Send it "],
        ["by noon", "Helvetica-Bold"],
        [" to the "],
        ["Gazette", "Helvetica-Oblique"],
        [" desk."],
    )
    assert "Send it **by noon** to the *Gazette* desk." in markdown_of(line)


@pytest.mark.parametrize("force_ocr", [False, True])
def test_links_lead_where_they_did_unless_they_run_something(force_ocr):
    def links(canvas):
        canvas.linkURL("https://fund.example/a b(1)", (110, 458, 166, 472))
        canvas.linkURL("javascript:alert(1)", (70, 458, 100, 472))

    markdown = markdown_of(
        at(330, ["See the full guidance before you apply."]), links, force_ocr=force_ocr
    )
    assert r"See the [full guidance](https://fund.example/a%20b\(1\)) before" in markdown


def test_raised_and_lowered_characters():
    def script(text, rise):
        return [text, "Helvetica", 7, rise]

    up, down = script("2", 4), script("2", -2)
    line = runs(
        330,
        ["So a"],
        up,
        ["+b"],
        up,
        [" of H"],
        down,
        ["O is 10"],
        script("-3", 4),
        [" by the 4"],
        script("th", 4),
        [" day, for $500"],
        script("a", 4),
        [" in all."],
    )
    assert "So a²+b² of H₂O is 10⁻³ by the 4th day, for $500ᵃ in all." in markdown_of(line)


@pytest.mark.parametrize("hyphen", ["-", "\u2011"])
def test_hyphen_of_a_code_joins_its_lines(hyphen):
    pdfmetrics.registerFont(TTFont("DejaVu", font_file("DejaVu Sans")))
    lines = [
        f"{sentences(1)[0]} The notice is known as RFA{hyphen}",
        "DE2513 to all who are to read and answer it.",
    ]
    assert f"RFA{hyphen}DE2513" in markdown_of(at(330, lines, font="DejaVu", size=9))


def test_text_that_looks_like_markup_is_shown_as_it_is():
    lines = [
        "20240. That was the total, or ~5%~ more.",
        "Go to https://fund.example/_layouts/15/start today.",
    ]
    shown = MarkdownIt().enable("strikethrough").render(markdown_of(at(330, lines, step=40)))
    assert "<p>20240. That was the total, or ~5%~ more.</p>" in shown
    assert '<a href="https://fund.example/_layouts/15/start">' in shown


@pytest.mark.parametrize("force_ocr", [False, True])
def test_code_is_fenced_with_its_indentation(force_ocr):
    code = [
        "def total(rows):",
        "    for row in rows:",
        "        print(row, end=None)",
        "",
        "    return len(rows)",
    ]
    parts = (
        at(310, ["Add them up like this:"]),
        at(335, code, font="Courier", size=10, step=12),
        at(410, BODY[:3]),
    )
    assert "```\n" + "\n".join(code) + "\n```" in markdown_of(*parts, force_ocr=force_ocr)


def test_displayed_formula_is_one_block():
    def formula(canvas):
        for x, top, text in (
            (250, 330, "y ="),
            (278, 322, "a + b"),
            (280, 338, "2 + n"),
            (520, 330, "(3)"),
        ):
            at(top, [text], x=x, font="Times-Italic")(canvas)
        canvas.line(275, 792 - 327, 306, 792 - 327)

    (page,) = everypage.read(pdf(together(BODY, formula, at(370, BODY[:3])))).pages
    assert [page.lines_of(b) for b in page.blocks if b.kind == "formula"] == [
        ["y = a + b 2 + n (3)"]
    ]
    # Recognised words come in no order of their own.
    recognised = [word._replace(source="ocr") for word in reversed(page.words)]
    layout = arrange(recognised, lambda _: [Box(275, 326.5, 306, 327.5)], Box(0, 0, 612, 792))
    assert "formula" in [block.kind for block in layout.blocks]
    assert "a + b" in " ".join(word.text for word in layout.words)


def test_merged_cells_make_an_html_table():
    def draw(canvas):
        canvas.grid([72, 220, 440], [460, 440])
        canvas.grid([72, 220, 330, 440], [440, 420, 400])
        for top, cells in (
            (346, ["Item", "Cost in <each> year"]),
            (366, ["Rent", "$900", "$950"]),
            (386, ["Fuel", "", "$130"]),
        ):
            for x, text in zip((77, 225 if top > 346 else 280, 335), cells, strict=False):
                at(top, [text], x=x, size=10, font="Helvetica" if top > 346 else "Helvetica-Bold")(
                    canvas
                )

    assert (
        '<table>\n<tr><th>Item</th><th colspan="2">Cost in &lt;each&gt; year</th></tr>\n'
        "<tr><td>Rent</td><td>$900</td><td>$950</td></tr>\n"
        "<tr><td>Fuel</td><td></td><td>$130</td></tr>\n</table>"
    ) in markdown_of(draw)


def photo(canvas):
    noise = np.random.default_rng(0).integers(0, 255, (12, 18, 3), np.uint8)
    image = Image.fromarray(noise).resize((600, 400), Image.BICUBIC).filter(ImageFilter.SMOOTH)
    canvas.drawImage(ImageReader(image), 150, 792 - 520, 300, 200)


CAPTION = "Figure 2. The harbour at low tide"
ILLUSTRATED = together(BODY, photo, at(538, [CAPTION], x=220, size=10), at(580, BODY[:3]))


def test_figure_is_a_block_before_its_caption():
    document = everypage.read(pdf(ILLUSTRATED))
    (page,) = json.loads(document.to_json())["pages"]
    at = [block["kind"] for block in page["blocks"]].index("figure")
    assert page["blocks"][at]["box"] == pytest.approx([150, 320, 450, 520], abs=36)
    assert page["blocks"][at + 1]["kind"] == "caption"
    assert f"<!-- figure -->\n\n{CAPTION}" in document.to_markdown()


def test_page_with_only_a_photo_is_not_blank():
    (page,) = everypage.read(pdf(photo)).pages
    assert (page.source != "blank", [block.kind for block in page.blocks]) == (True, ["figure"])


def test_labels_of_a_chart_stay_out_of_the_prose():
    def chart(canvas):
        canvas.lines([(150, 300, 150, 460), (150, 300, 450, 300)])
        at(335, ["80", "60", "40", "20", "0"], x=132, size=8, step=40)(canvas)
        for n, height in enumerate((60, 110, 90, 150)):
            at(505, [str(2027 + n)], x=180 + 70 * n, size=8)(canvas)
            canvas.rect(170 + 70 * n, 300, 40, height, fill=1)

    (page,) = everypage.read(pdf(together(BODY, chart, at(560, BODY[:3])))).pages
    (figure,) = (block for block in page.blocks if block.kind == "figure")
    assert {"80", "20", "2027", "2030"} <= {word.text for word in page.words[figure.words]}


def test_pictures_are_saved_and_shown(tmp_path):
    (source := tmp_path / "in.pdf").write_bytes(pdf(ILLUSTRATED))
    (tmp_path / "out").mkdir()
    command = [
        sys.executable,
        "-m",
        "everypage",
        "read",
        source,
        "-o",
        "out/a.md",
        "--pictures",
        "my art",
    ]
    subprocess.run(command, cwd=tmp_path, check=True)
    (picture,) = (tmp_path / "my art").iterdir()
    markdown = (tmp_path / "out/a.md").read_text()
    assert f"![Figure](../my%20art/{picture.name})" in markdown
    width, height = Image.open(io.BytesIO(picture.read_bytes())).size
    assert width / height == pytest.approx(1.5, abs=0.2)
    everypage.read(source).save(tmp_path / "out/b.md", pictures=tmp_path / "my art")
    assert (tmp_path / "out/b.md").read_text() == markdown
    with pytest.raises(everypage.UsageError, match="Markdown"):
        everypage.read(source).save(tmp_path / "a.json", pictures=tmp_path)
