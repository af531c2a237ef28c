import io
import json
from xml.etree import ElementTree

import openpyxl
import pytest
from markdown_it import MarkdownIt
from pages import BODY, blotted, pdf, scan, table, together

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
