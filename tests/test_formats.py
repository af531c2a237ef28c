import io
import json
import subprocess
from xml.etree import ElementTree

import openpyxl
import pikepdf
import pypdfium2
import pytest
from markdown_it import MarkdownIt
from pages import AMOUNT, BODY, blotted, edited, flat, pdf, picture, saved, scan, table, together
from PIL import Image, ImageChops
from test_routing import hidden, whole

import everypage

HOSTILE = ["<!-- page 9 -->", "<script>alert(1)</script> &amp;", "# [a](b) *c* `d`"]
ROWS = [["Name", "Formula", "Note"], ["First", "=1+1", "a | b"], ["Second", "@SUM(A1)", "<b>"]]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    (path := tmp_path_factory.mktemp("formats") / "mixed.pdf").write_bytes(
        pdf(together(HOSTILE, table(ROWS)), blotted())
    )
    return everypage.read(path)


def written(document, path, **settings):
    document.save(path, **settings)
    return path.read_bytes()


def test_markdown_keeps_text_as_text_and_marks_a_held_page(mixed):
    markdown = mixed.to_markdown()
    assert [line for line in markdown.split("\n") if "<!--" in line] == [
        "<!-- page 1 -->",
        "<!-- page 2 -->",
    ]
    assert "> **Page 2 needs review.**" in markdown
    html = MarkdownIt().enable("table").render(markdown)
    assert "&lt;script&gt;alert(1)&lt;/script&gt; &amp;amp;" in html
    assert "# [a](b) *c* `d`" in html
    assert "<td>a | b</td>" in html


def test_json_text_holds_every_word_in_order(mixed):
    for page in json.loads(mixed.to_json())["pages"]:
        assert page["text"].split() == [word["text"] for word in page["words"]]


def test_unread_page_has_a_chunk_of_its_own():
    chunks = everypage.read(pdf(BODY, scan()), no_ocr=True).chunks(300)
    assert (chunks[-1]["pages"], chunks[-1]["status"]) == ([2], "unread")
    assert {chunk["status"] for chunk in chunks[:-1]} == {"trusted"}


def test_graph_gives_true_provenance(mixed, tmp_path):
    graph = json.loads(written(mixed, tmp_path / "out.graph.json"))
    blocks = [node for node in graph["nodes"] if node["type"] == "block"]
    assert {b["provenance"].get("engine") for b in blocks if b["page"] == 1} == {None}
    assert {b["provenance"]["weights"] for b in blocks if b["page"] == 2} == {
        mixed.pages[1].engine["weights"]
    }
    assert {edge["to"] for edge in graph["edges"]} == {node["id"] for node in graph["nodes"]} - {
        "document"
    }


def test_hocr_and_alto_are_xml_with_every_word(mixed, tmp_path):
    words = [word.text for page in mixed.pages for word in page.words]
    hocr, alto = (
        ElementTree.fromstring(written(mixed, tmp_path / name)) for name in ("a.hocr", "a.xml")
    )
    assert [span.text for span in hocr.iterfind(".//*[@class='ocrx_word']")] == words
    assert [string.get("CONTENT") for string in alto.iterfind(".//{*}String")] == words


def test_no_text_becomes_a_formula(mixed, tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(written(mixed, tmp_path / "a.xlsx")))
    assert [[cell.value for cell in row] for row in book.worksheets[0]] == ROWS
    assert {cell.data_type for row in book.worksheets[0] for cell in row} == {"s"}
    assert book["Pages"]["C3"].value == "review"


def test_html_is_self_contained(mixed, tmp_path):
    html = written(mixed, tmp_path / "a.html").decode()
    assert html.count("data:image/jpeg") == 2
    assert "<script" not in html
    assert "Needs review" in html


def searchable(cli, put, data, *options):
    done = cli("read", put("in.pdf", data), "--format", "pdf", *options)
    assert done.returncode == 0, done.errors
    return done.stdout


def poppler_text(data, *options):
    return flat(
        subprocess.run(
            ["pdftotext", *options, "-", "-"], input=data, capture_output=True, check=True
        ).stdout.decode()
    )


@pytest.mark.parametrize("degrees", [0, 90, 180, 5])
def test_searchable_pdf_looks_the_same_and_is_found_on_the_ink(cli, put, degrees):
    original = pdf(
        scan().rotate(degrees, Image.Resampling.BICUBIC, expand=degrees > 45, fillcolor=255)
    )
    original = edited(
        original,
        lambda document: document.pages[0].rotate(90, relative=False) if degrees == 180 else None,
    )
    result = searchable(cli, put, original)
    assert ImageChops.difference(picture(original), picture(result)).getbbox() is None
    assert len(result) - len(original) < 10_000
    assert (AMOUNT if degrees != 5 else "$48,250") in poppler_text(result)
    with pypdfium2.PdfDocument(result) as document:
        page = document[0]
        page.set_rotation(0)
        text = page.get_textpage()
        index, _ = text.search("$48,250").get_next()
        left, bottom, right, top = text.get_charbox(index + 1)
        assert (
            page.render()
            .to_pil()
            .convert("L")
            .crop((left - 1, page.get_height() - top, right + 1, page.get_height() - bottom))
            .getextrema()[0]
            < 160
        )


def test_wrong_layer_is_replaced_and_a_second_run_adds_nothing(cli, put):
    once = searchable(cli, put, pdf(together(whole(scan()), hidden(["Stale words"])), BODY))
    assert "Stale" not in poppler_text(once)
    assert poppler_text(once).count(AMOUNT) == 2
    twice = searchable(cli, put, once)
    assert poppler_text(twice) == poppler_text(once)
    assert len(twice) < len(once) + 200


@pytest.mark.parametrize(("format", "mode"), [("JPEG", "RGB"), ("PNG", "L"), ("TIFF", "1")])
def test_searchable_pdf_from_an_image(cli, put, format, mode):
    (exif := Image.Exif())[0x0112] = 6
    image = scan().transpose(Image.Transpose.ROTATE_90).convert(mode, dither=Image.Dither.NONE)
    result = searchable(cli, put, saved(image, format, exif=exif))
    assert AMOUNT in poppler_text(result)
    (page,) = everypage.read(result).pages
    assert (AMOUNT in page.text, page.rotation) == (True, 0)
    assert picture(result).getpixel((5, 5)) > 200


def test_encryption_is_kept_unless_asked(cli, put):
    locked = edited(pdf(scan()), id, encryption=pikepdf.Encryption(user="pw", owner="own"))
    kept = searchable(cli, put, locked, "--password", "pw")
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(io.BytesIO(kept))
    assert AMOUNT in poppler_text(kept, "-upw", "pw")
    assert AMOUNT in poppler_text(searchable(cli, put, locked, "--password", "pw", "--decrypt"))


def test_signature_is_not_broken_unless_asked(cli, put, tmp_path):
    def sign(document):
        signature = pikepdf.Dictionary(
            FT=pikepdf.Name.Sig,
            V=document.make_indirect(pikepdf.Dictionary(ByteRange=[0, 1, 2, 3])),
        )
        document.Root.AcroForm = pikepdf.Dictionary(SigFlags=3, Fields=[signature])

    signed = edited(pdf(scan()), sign)
    refused = cli("read", put("signed.pdf", signed), "-o", "out.pdf")
    assert (refused.returncode, "--break-signature" in refused.errors) == (1, True)
    assert not (tmp_path / "out.pdf").exists()
    assert AMOUNT in poppler_text(searchable(cli, put, signed, "--break-signature"))


def test_input_is_not_overwritten_unless_asked(cli, put):
    path = put("a.pdf", data := pdf(scan()))
    assert cli("read", path, "-o", "./a.pdf").returncode == 2
    assert path.read_bytes() == data
    assert cli("read", path, "-o", "a.pdf", "--overwrite").returncode == 0
    assert AMOUNT in poppler_text(path.read_bytes())
