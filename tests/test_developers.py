"""Chunks to cite, loaders, metadata and the published schema."""

import io
import json
from datetime import UTC, datetime
from importlib.resources import files

import docx
import jsonschema
import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from offices import stored, zipped
from pages import BODY, at, blotted, pdf, scan, sentences, together

import everypage

TABLE = "| Item | Cost |\n|---|---|\n" + "".join(f"| Boat {n} | ${n},000 |\n" for n in range(30))


@pytest.fixture(scope="module")
def prose():
    title = at(70, ["Harbor works"], font="Helvetica-Bold", size=18)
    return everypage.read(pdf(together(title, at(100, sentences(30, 1))), sentences(20, 2)))


def closed(schema):
    """The published schema allows for later keys. Today's output must have no others."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return inner | {"additionalProperties": False} if "required" in schema else inner


def test_json_and_chunks_fit_the_published_schema():
    schema = json.loads((files("everypage") / "export/schema.json").read_text("utf-8"))
    members = {
        "a.pdf": pdf(BODY, blotted()),
        "b.md": f"# Costs\n\n{TABLE}\n```\n x\n```",
        "c": b"\0",
    }
    document = everypage.read(zipped(members))
    assert {page.status for page in document.pages} == {"trusted", "review", "unread"}
    for line in [json.loads(document.to_json()), *document.chunks(200)]:
        jsonschema.validate(line, closed(schema))


def test_chunk_has_a_lasting_id_and_boxes_around_its_words(prose):
    chunks = prose.chunks(300)
    assert len({chunk["id"] for chunk in chunks}) == len(chunks)
    assert chunks == prose.chunks(300)
    for chunk in chunks:
        inside = {
            word.text
            for each in chunk["boxes"]
            for x0, top, x1, bottom in [each["box"]]
            for word in prose.pages[each["page"] - 1].words
            if x0 <= word.x0 <= x1 and top <= word.top <= bottom
        }
        assert set(chunk["text"].lstrip("# ").split()) <= inside
        assert sum(each["box"][3] - each["box"][1] for each in chunk["boxes"]) < 150


@given(st.integers(8, 120), st.integers(0, 4))
def test_chunks_keep_to_the_callers_count_and_lose_nothing(prose, size, overlap):
    def tokens(text):
        return len(text.split())

    texts = [chunk["text"].split() for chunk in prose.chunks(size, overlap, tokens)]
    assert max(map(len, texts)) <= size
    whole = prose.chunks(10**6)[0]["text"].split()
    assert sum(map(len, texts)) <= len(whole) + overlap * (len(texts) - 1)
    words = (word for text in texts for word in text)
    assert all(word in words for word in whole)


def test_overlap_repeats_the_last_sentence():
    text = " ".join(f"Boat {n} is in the harbor." for n in range(12))
    first, second, *_ = everypage.read(text.encode()).chunks(120, 30)
    assert second["text"].startswith(first["text"][-24:] + "\n\nBoat")
    with pytest.raises(everypage.UsageError, match="overlap"):
        everypage.read(text.encode()).chunks(100, 60)


def test_page_markers_can_be_left_out(prose, cli, put):
    bare = prose.to_markdown(page_markers=False)
    assert "<!--" not in bare
    assert "".join(page.to_markdown() for page in prose.pages).split() == bare.split()
    assert cli("read", put("a.txt", "Hello"), "--no-page-markers").text == "Hello\n\n"


def test_page_has_pdfplumbers_names(prose):
    page = prose.pages[1]
    assert (page.page_number, page.bbox, page.extract_table()) == (2, (0, 0, 612, 792), None)
    assert everypage.read(TABLE.encode()).pages[0].extract_table()[1] == ["Boat 0", "$0,000"]


def test_title_author_and_dates_come_from_the_file():
    moment = datetime(2027, 3, 12, 9, 30, tzinfo=UTC)
    with pikepdf.open(io.BytesIO(pdf(BODY))) as file:
        file.docinfo.update({"/Title": "Łódź", "/Author": "Ada", "/ModDate": "soon"})
        file.docinfo["/CreationDate"] = "D:20270312093000Z"
        file.save(typed := io.BytesIO())
    facts = (word := docx.Document()).core_properties
    facts.title, facts.author, facts.created = "Łódź", "Ada", moment
    mail = "From: ada@example.org\nTo: bo@example.org\nSubject: =?utf-8?b?xYHDs2TFug==?=\n"
    mail += "Date: 12 Mar 2027 09:30 +0000\nMIME-Version: 1.0\n\nHello"
    for data in (typed.getvalue(), stored(word), mail.encode()):
        document = everypage.read(data)
        assert (document.title, document.created) == ("Łódź", moment)
        assert document.author in ("Ada", "ada@example.org")
    assert everypage.read(typed).modified is None
    assert everypage.read(b"# Costs\n\nNone.").title == "Costs"


def test_langchain_loader_marks_held_pages(put):
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.vectorstores import InMemoryVectorStore

    from everypage.loaders.langchain import EverypageLoader

    path = put("a.pdf", pdf(BODY, blotted()))
    pages = EverypageLoader(path).load()
    assert [(p.metadata["page"], p.metadata["status"]) for p in pages] == [
        (0, "trusted"),
        (1, "review"),
    ]
    chunks = EverypageLoader(path, "chunk", size=200).load()
    store = InMemoryVectorStore.from_documents(chunks * 2, DeterministicFakeEmbedding(size=8))
    assert len(store.store) == len(chunks) > 2
    assert EverypageLoader(path, "single").load()[0].metadata["status"] == "review"


def test_llamaindex_reader_serves_a_directory_and_tells_of_unread_pages(put, tmp_path):
    from llama_index.core import SimpleDirectoryReader

    from everypage.loaders.llamaindex import EverypageReader

    put("in/a.pdf", pdf(BODY, scan()))
    extractors = {".pdf": EverypageReader(no_ocr=True)}
    first, second = SimpleDirectoryReader(tmp_path / "in", file_extractor=extractors).load_data()
    assert (first.metadata["file_name"], first.metadata["page_label"]) == ("a.pdf", "1")
    assert "status: unread" in second.get_content("llm")
