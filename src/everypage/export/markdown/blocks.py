"""Writes one block that is not a table."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from everypage.export.markdown.inline import styled
from everypage.layout.page.phrases import Token, levelled
from everypage.model.records import Block, BlockKind, Page, Word
from everypage.model.wording import BULLETS, printable

FIGURE = "<!-- figure -->"
SMALLEST_FIGURE_POINTS = 72  # a logo or a signature needs no mention
SET_APART = {
    "comment": "Comment",
    "header": "Header",
    "footer": "Footer",
    "figure": "In the figure",
}
LINE_MARKUP = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=#|[-+=]+(?: |$)|:?-+:?$))")
NUMBER = re.compile(r"\d{1,9}[.)]")
BULLET = re.compile(f"[{BULLETS[:-4]}◉\ue000-\uf8ff]|[o*–−-]$")
FIGURE_START = re.compile(r"[\d$€£.]")
BLANK_LINE_STEPS = 1.6  # times the least step from one line of code to the next


def block_of(kind: BlockKind, level: int, words: Sequence[Word], emphasis: bool = True) -> str:
    if kind == "heading":
        return f"{'#' * level} " + re.sub(r"#+$", r"\\\g<0>", styled(words, emphasis=False))
    if kind in SET_APART:
        return f"> {SET_APART[kind]}: {styled(words, emphasis=False)}"
    marker = ""
    if kind == "item":
        marker, words = _marked(words)
    text = styled(words, emphasis=emphasis and kind != "formula")
    return ("    " * level + marker) * bool(marker) + LINE_MARKUP.sub(r"\g<0>\\", text)


def _marked(words: Sequence[Word]) -> tuple[str, Sequence[Word]]:
    """Return Markdown's marker for an item, and the words that it does not stand for."""
    first, *rest = words
    if first.struck or not rest:
        return "- ", words
    if NUMBER.fullmatch(first.text):
        return first.text + " ", rest
    may_be_minus = first.text in "–−-" and FIGURE_START.match(rest[0].text)
    if not BULLET.match(first.text) or may_be_minus:
        return "- ", words
    return "- ", [first._replace(text=first.text[1:]), *rest] if first.text[1:] else rest


def is_mentioned(page: Page, figure: Block) -> bool:
    box = page.box_of(figure)
    return not page.has_look or min(box.x1 - box.x0, box.bottom - box.top) > SMALLEST_FIGURE_POINTS


def code_lines(page: Page, block: Block) -> list[str]:
    """Return code with its indentation, its runs of spaces and its blank lines."""
    if not page.has_look:
        plain = page.lines_of(block)
        is_current = block.verbatim and block.verbatim.split() == " ".join(plain).split()
        return list(map(printable, (block.verbatim or "").split("\n"))) if is_current else plain
    angle = page.rotation + page.skew
    lines = [levelled(page.words[start:end], angle) for start, end in block.lines]
    tokens = [token for line in lines for token in line]
    steps = [(b.x0 - a.x0) / (len(a.word.text) + 1) for line in lines for a, b in pairwise(line)]
    width = max(median(steps or [0.6 * tokens[0].word.size]), tokens[0].word.size / 3)
    left, downs = (
        min(token.x0 for token in tokens),
        [b[0].top - a[0].top for a, b in pairwise(lines)],
    )
    step = max(min(downs, default=0), tokens[0].word.size)
    texts = []
    for line, down in zip(lines, [0, *downs], strict=True):
        texts += [""] * (down > BLANK_LINE_STEPS * step) + [_spaced(line, left, width)]
    return texts


def _spaced(line: list[Token], left: float, width: float) -> str:
    text = " " * round((line[0].x0 - left) / width) + line[0].word.text
    for last, token in pairwise(line):
        text += (
            " " * max(1, round((token.x0 - last.x0) / width) - len(last.word.text))
            + token.word.text
        )
    return printable(text)


def fenced(lines: Sequence[str]) -> str:
    """A fence's own indent is taken off its lines again, and keeps them from posing as markers."""
    fence = "`" * max([3, *(len(run) + 1 for line in lines for run in re.findall("`+", line))])
    indent = " " * any(line.startswith(("<!--", "> ")) for line in lines)
    return "\n".join(indent + line for line in [fence, *lines, fence])
