"""Groups a column's lines into paragraphs and list items."""

import re
from collections.abc import Iterator
from itertools import pairwise

from everypage.layout.page.phrases import BULLETS, MARKER, Phrase

MUCH_LARGER = 1.45  # times the body's size: a title, whatever else it looks like
SIZE_CHANGE = 1.16  # more than recognition's error in size
EXTRA_GAP_EMS = 0.28  # beyond a column's usual spacing
SENTENCE_END = (".", ":", "?", "!", ";", '."', ".”", ".)")
LABEL = re.compile(r"[A-Z][^:.]{1,60}:(\s|$)")


def paragraphs(lines: list[Phrase], body: float) -> Iterator[list[Phrase]]:
    """`body` is the size of most of the page's text."""
    steps = sorted((b.middle - a.middle) / max(a.size, b.size) for a, b in pairwise(lines))
    usual = min(steps[len(steps) // 4], 2.4 if len(steps) > 5 else 1.45) if steps else 0.0
    right = sorted(line.x1 for line in lines)[len(lines) * 9 // 10]
    paragraph = lines[:1]
    for line in lines[1:]:
        if _starts_anew(paragraph, line, max(usual, 1.1), right, body):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    yield paragraph


def has_marker(line: Phrase) -> bool:
    first = line.tokens[0].word.text
    return first[0] in BULLETS or (len(line.tokens) > 1 and bool(MARKER.fullmatch(first)))


def bold_share(line: Phrase) -> float:
    return sum(len(t.word.text) * t.word.bold for t in line.tokens) / (
        len(line.text) - len(line.tokens) + 1
    )


def _starts_anew(
    paragraph: list[Phrase], line: Phrase, usual_step: float, right: float, body: float
) -> bool:
    last = paragraph[-1]
    em = max(last.size, line.size)
    if (
        em > SIZE_CHANGE * min(last.size, line.size)
        or (line.middle - last.middle) / em > usual_step + EXTRA_GAP_EMS
    ):
        return not (
            line.text[0].islower()
            and not last.text.endswith(SENTENCE_END)
            and line.middle - last.middle < 1.7 * em
            and em < 1.3 * min(last.size, line.size)
        )
    stops_short = last.x1 + (line.tokens[0].x1 - line.x0) + 1.5 * em < right
    ends = last.text.endswith(SENTENCE_END)
    if has_marker(line) and (
        line.text[0] in BULLETS
        or ends
        or stops_short
        or has_marker(paragraph[0])
        or last.text.endswith((" and", " or"))
    ):
        return True
    if line.text[0].islower() or last.text.endswith(("-", ",")):
        return False
    if (
        line.is_gappy
        or last.is_gappy
        or (LABEL.match(line.text) and LABEL.match(paragraph[0].text))
    ):
        return True
    if abs(bold_share(last) - bold_share(line)) > 0.7 and (stops_short or ends):
        return True
    centred = (
        abs(last.x0 + last.x1 - line.x0 - line.x1) < 1.5 * em and abs(last.x0 - line.x0) > 0.4 * em
    )
    indented = line.x0 - last.x0 > 0.8 * em and not (len(paragraph) == 1 and has_marker(last))
    outdented = len(paragraph) > 1 and last.x0 - line.x0 > 0.8 * em
    is_title = (not ends and min(bold_share(last), bold_share(line)) > 0.7) or (
        line.size > MUCH_LARGER * body and not last.text.endswith(".")
    )
    return not centred and ((stops_short and not is_title) or ((indented or outdented) and ends))
