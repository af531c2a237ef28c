"""Maps web pages, Markdown and plain text to pages."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import cycle

from charset_normalizer import from_bytes

from everypage.model.errors import NotADocument
from everypage.sources.markup.leaves import Entry, Leaves
from everypage.sources.markup.runs import PLAIN, lines_of

HTML = re.compile(
    r"(?is)\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*"
    r"<(!doctype html|html|head|body|meta|title|table|div|p|h[1-6]|span|ul|ol)[\s>]"
)
MARKDOWN = re.compile(r"(?m)^(```|~~~)|^\|? *:?-{3,}:? *\|.*$|\]\((https?|mailto):")
MAYBE_MARKDOWN = re.compile(r"(?m)^#{1,6} \S|\*\*\w[^*\n]*\*\*")
LINES_A_SIGN = 100  # at most, in Markdown; typists too write "# 1" and **NOTE**, but seldom
INLINE_TAGS = "a|b|br|code|del|em|i|img|ins|kbd|pre|s|small|span|strong|sub|sup|u|script|style"
BARRED_LINES = re.compile(r"(?m)((?:^ *\|.*\| *(?:\n|$)){2,})")  # a table, as programs print one
EVEN_ROWS = 0.8  # the share of a table's rows that have as many cells as each other
MARKER = re.compile(r"( *)(?:[-*•]|\(?\d{1,3}[.)]|\(?[a-zA-Z]\)) +\S")


def decoded(data: bytes) -> str:
    # The library takes a short text with one rare sign for Japanese, though it is valid UTF-8.
    is_utf8 = b"\0" not in data and data.decode(errors="replace").encode() == data
    if (best := data.decode() if is_utf8 else from_bytes(data).best()) is None:
        raise NotADocument("it is not text in any known encoding; save it as UTF-8")
    return str(best)


def text_file(data: bytes) -> Leaves:
    text, leaves = re.sub("\r\n?", "\n", decoded(data)).removeprefix("\ufeff"), Leaves()
    is_page = HTML.match(text[:8192])
    has_signs = LINES_A_SIGN * len(MAYBE_MARKDOWN.findall(text)) > text.count("\n")
    is_markdown = (has_signs or MARKDOWN.search(text)) and not re.search(
        r"(?i)<(html|body)[\s>]", text[:8192] if is_page else ""
    )
    if is_page or is_markdown:
        from everypage.sources.markup.html import add_html

        add_html(_rendered(text) if is_markdown else text, leaves)
    elif rows := _rows(text):
        _add_table(rows, leaves)
    else:
        for at, page in enumerate(text.rstrip().split("\f")):
            if at:
                leaves.turn()
            for is_table, part in zip(cycle((False, True)), BARRED_LINES.split(page), strict=False):
                if is_table:
                    _add_table(_barred_rows(part), leaves)
                else:
                    add_plain(part, leaves)
    return leaves.finish()


def _add_table(rows: list[list[str]], leaves: Leaves) -> None:
    cells = ((r, c, cell) for r, row in enumerate(rows) for c, cell in enumerate(row))
    leaves.add_table([Entry(r, c, 1, 1, lines_of([(cell, PLAIN)])) for r, c, cell in cells], 1)


def _barred_rows(text: str) -> list[list[str]]:
    """A line that only goes on with some cells of the last, and not its first, is of that row."""
    rows: list[list[str]] = []
    for line in text.strip().splitlines():
        cells = [cell.strip() for cell in line.strip()[1:-1].split("|")]
        if rows and len(cells) == len(rows[-1]) and not cells[0] and rows[-1][0]:
            rows[-1] = [f"{a} {b}".strip() for a, b in zip(rows[-1], cells, strict=True)]
        elif any(cells):
            rows.append(cells)
    return rows


def _rows(text: str) -> list[list[str]]:
    """Return the cells of a CSV or TSV file. Prose has a space after its commas."""
    for mark in "\t;,":
        if text.count(mark) > 2 * text.count(f"{mark} ") and "\f" not in text:
            with suppress(csv.Error):
                rows = list(
                    filter(None, csv.reader(io.StringIO(text), delimiter=mark, strict=True))
                )
                width, count = Counter(map(len, rows)).most_common(1)[0]
                is_first_filled = 2 * sum(bool(row[0]) for row in rows) > len(rows)
                if width > 1 and count > max(2, EVEN_ROWS * len(rows)) and is_first_filled:
                    return rows
    return []


def _rendered(markdown: str) -> str:
    """Signs in angle brackets that are no HTML, such as `<name>`, stay text."""
    from markdown_it import MarkdownIt
    from markdown_it.common.html_blocks import block_names

    html = (
        MarkdownIt("commonmark", {"maxNesting": 200})
        .enable(["table", "strikethrough"])
        .render(markdown)
    )
    return re.sub(rf"(?i)<(?!/?(?:{'|'.join(block_names)}|{INLINE_TAGS})[\s/>]|!--)", "&lt;", html)


def add_plain(text: str, leaves: Leaves) -> None:
    """A blank line ends a paragraph, and a bullet or a number starts an item."""
    for part in re.split(
        rf"\n\s*\n|\n(?={MARKER.pattern.replace('( *)', ' *')})", text.expandtabs(4)
    ):
        marked = MARKER.match(part.lstrip("\n"))
        leaves.add_text(
            "item" if marked else "paragraph", part, min(len(marked[1]) // 3, 5) if marked else 0
        )
