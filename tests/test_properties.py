import html
import json
import re
from collections import Counter
from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from everypage import Document
from everypage.export.formats import FORMATS
from everypage.export.writers import render
from everypage.layout.document.structure import structure
from everypage.layout.page.arrange import arrange
from everypage.model.geometry import Box
from everypage.model.options import checked_options
from everypage.model.records import Block, Cell, Page, Table, Word
from everypage.model.serialise import page_data, page_from
from everypage.model.wording import page_list
from everypage.notices.notice import notice_of
from everypage.ocr.read import ctc
from everypage.profiles.profile import load_profile
from everypage.review.corrections import apply

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=120
)
settings.load_profile("seeded")

TEXTS = [
    "must",
    "Total",
    "1.",
    "•",
    "$4,200",
    "12",
    "Name:",
    "end.",
    "<i>",
    "*",
    "#",
    "|",
    "a_b",
    "[x](y)",
    "\\",
    "&lt;",
    "---",
    "~~",
]
SAME_TAGS = {"strong": "b", "em": "i"}
FRAMES = {"paragraph": ["p"], "heading": ["h1"], "code": ["pre", "code"]}
FRAMES["cell"] = FRAMES["merged cell"] = ["table", "tbody", "tr", "td"]


@st.composite
def pages(draw):
    """Words on a coarse grid, so that rows, columns and tables arise, among random rules."""
    dice = draw(st.randoms(use_true_random=True))
    words, pitch = [], dice.choice((26, 60, 110))
    for row, column in product(range(dice.randint(0, 14)), range(dice.randint(1, 5))):
        if dice.random() < 0.8:
            size, x, top = (
                dice.choice((10, 10, 10, 7, 18)),
                50 + column * pitch + dice.choice((0, 0, 0, 9)),
                100 + row * 14 + dice.choice((0, 0, 0, 5)),
            )
            words.append(
                Word(
                    dice.choice(TEXTS),
                    x,
                    top,
                    x + dice.choice((22, 22, 70)),
                    top + size,
                    99.0,
                    "ocr",
                    size,
                    dice.choice([0.0] * 20 + [90.0]),
                    dice.random() < 0.2,
                )
            )
    rules = [
        Box(45, y, 45 + dice.choice((5, 5, 2)) * pitch, y + 1)
        for y in range(98, 300, 14)
        if dice.random() < 0.4
    ]
    rules += [
        Box(x, 98, x + 1, dice.choice((300, 150)))
        for x in range(45, 600, pitch)
        if dice.random() < 0.4
    ]
    figures = [Box(300, y, 500, y + 90) for y in (90, 400) if dice.random() < 0.3]
    layout = arrange(words, lambda angle: rules, Box(0, 0, 612, 792), figures)
    return words, Page(1, 612, 792, "ocr", "trusted", "", layout.words, layout.blocks)


def document_of(page):
    structure(document := Document("a", "0", [page], 1))
    return document


def letters(text):
    return Counter(re.findall(r"[^\W_]+", text))


@given(pages())
def test_layout_keeps_every_word_once_and_cells_never_overlap(drawn):
    words, page = drawn
    assert Counter(page.words) == Counter(words)
    assert page.text.split() == [word.text for word in page.words]
    for table in page.tables:
        places = [
            (c.row + down, c.col + across)
            for c in table.cells
            for down in range(c.row_span)
            for across in range(c.col_span)
        ]
        assert len(places) == len(set(places)) >= len(table.cells)


def rendered(document):
    return MarkdownIt().enable(["table", "strikethrough"]).render(document.to_markdown())


@given(pages())
def test_rendered_markdown_shows_every_word_of_any_layout(drawn):
    shown = html.unescape(re.sub("<[^>]*>", " ", rendered(document_of(drawn[1]))))
    assert set(letters(drawn[1].text) - letters(shown)) <= {"1"}  # a list's number


@given(
    st.sampled_from(["paragraph", "heading", "cell", "merged cell", "code"]),
    st.randoms(use_true_random=True),
)
def test_rendered_markdown_has_the_words_and_their_styles_and_no_other_markup(kind, dice):
    texts = [
        *TEXTS,
        "~5%~",
        "20240.",
        "[x]",
        "(a)",
        "`",
        "_b_",
        "-",
        "+",
        "=",
        "![",
        "]:",
        "```",
        "<!--",
    ]
    texts += ["https://a.example/_layouts/x_", "www.a.example/*_b"]
    words = [
        Word(dice.choice(texts), 60 * at, 0, 60 * at + 50, 10, 100, "native", 10)._replace(
            bold=dice.random() < 0.3,
            italic=dice.random() < 0.2,
            struck=kind != "code" and dice.random() < 0.1,
            link=dice.choice([None] * 4 + ["https://b.example/a_(b)?c=1&amp;d"]),
        )
        for at in range(dice.randint(1, 6))
    ]
    block = Block("table" if "cell" in kind else kind, [(0, len(words))], level=1)
    if "cell" in kind:
        block.table = Table([Cell(0, 0, 1, 1 + (kind != "cell"), "", (0, len(words)))], 0)
    page = Page(1, 612, 792, "native", "trusted", "", words, [block])
    open_tags, shown = [], []
    markup = rendered(Document("a", "0", [page], 1)).removeprefix("<!-- page 1 -->")
    for closes, tag, target, text in re.findall(
        r'<(/?)(\w+)(?: href="(.*?)")?[^>]*>|([^<\s])', markup
    ):
        if text:
            shown.append((text, dict(open_tags)))
        else:
            open_tags.pop() if closes else open_tags.append((SAME_TAGS.get(tag, tag), target))
    wanted = [(c, word) for word in words for c in html.escape(word.text).replace("&#x27;", "'")]
    assert "".join(c for c, _ in shown) == "".join(c for c, _ in wanted)
    for (_, tags), (_, word) in zip(shown, wanted, strict=True):
        assert set(tags) <= {"b", "i", "s", "a", *FRAMES[kind]}
        assert ("s" in tags) == word.struck
        assert word.bold or "b" not in tags
        assert word.italic or "i" not in tags
        if word.link and kind != "code":
            assert html.unescape(tags["a"]) == word.link


@given(pages(), st.integers(100, 400))
def test_chunks_fit_and_lose_nothing(drawn, size):
    chunks = document_of(drawn[1]).chunks(size)
    assert all(0 < len(chunk["text"]) <= size for chunk in chunks)
    text = " ".join(chunk["text"] for chunk in chunks)  # entities are escaped, except in code
    assert not letters(drawn[1].text) - (letters(html.unescape(text)) | letters(text))


@given(pages(), st.randoms(use_true_random=True))
def test_corrected_page_survives_storage_and_every_format(drawn, dice):
    document = document_of(page := drawn[1])
    for word in dice.sample(page.words, min(6, len(page.words))):
        apply(
            page,
            "correct",
            "Ada",
            {"box": word[1:5], "before": word.text, "after": dice.choice(["", "one", "one two"])},
        )
        top = dice.randint(0, 400)
        apply(page, "type", "Ada", {"box": (40, top, 300, top + 20), "text": "typed\nin"})
    assert page.text.split() == [word.text for word in page.words]
    assert all(
        c.text.split() == [w.text for w in page.words[slice(*c.words)]]
        for t in page.tables
        for c in t.cells
    )
    assert page_from(json.loads(json.dumps(page_data(page)))) == page
    for name in FORMATS.keys() - {"pdf", "html", "xlsx", "graph"}:
        written = html.unescape(render(document, name).decode().replace("\\n", " "))
        assert {"typed", "in"} & set(page.text.split()) <= set(letters(written)), name
    for row in notice_of(document, load_profile("default")).requirements:
        assert set(row.text.split()) <= set(page.text.split())


@given(st.sets(st.integers(1, 40), min_size=1))
def test_page_lists_read_back(numbers):
    options = checked_options(pages=page_list(sorted(numbers)))
    assert {number for number in range(1, 50) if options.wants(number)} == numbers


@given(
    st.integers(0, 10**6),
    st.lists(st.lists(st.integers(2, 3), min_size=1, max_size=2), min_size=1, max_size=3),
)
def test_word_probability_is_the_sum_over_its_alignments(seed, spellings):
    chances, space = np.random.default_rng(seed).dirichlet([1] * 4, 8).astype(np.float32), 1
    starts = np.arange(len(spellings))
    ends = 3 + 2 * starts
    found = ctc.probabilities(
        chances,
        ctc.Spellings(
            np.concatenate(spellings), np.array([len(s) for s in spellings]), starts, ends
        ),
        space,
    )
    for spelling, start, end, chance in zip(spellings, starts, ends, found, strict=True):
        paths = product(range(4), repeat=end - start)
        spelled = (
            p
            for p in paths
            if "".join(str(c) for c, _ in groupby(p) if c).strip(str(space))
            == "".join(map(str, spelling))
        )
        assert chance == pytest.approx(
            sum(np.prod(chances[np.arange(start, end), p]) for p in spelled), rel=1e-4
        )
