"""Fills a sheet with paragraphs, tables, forms, till slips and pictures.

Each block takes its left, top and right edges and returns its bottom edge.
"""

import random
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, islice
from random import choice, randint, uniform

import numpy as np

from training.synth import clutter, wording
from training.synth.dice import chance, log_uniform, weighted
from training.synth.faces import faces_with, relative
from training.synth.scripts import SCRIPTS
from training.synth.sheet import SIDE, Sheet
from training.synth.typeset import SetLine, Style, random_style, set_line, underline

ROLES = {"office": 43, "text": 27, "typewriter": 13, "dots": 12, "hinted": 5}
Block = Callable[[Sheet, float, float, float], float]


def compose() -> Sheet:
    sheet = Sheet(uniform(27, 46), weighted(wording.LANGUAGES), weighted(ROLES))
    margin = sheet.em * (uniform(0.3, 1) if chance(0.8) else uniform(2, 6))
    if margin > sheet.em * 2 and chance(0.5):
        clutter.edge(sheet, margin)
    elif margin > sheet.em * 2:
        _margin_note(sheet, margin)
    split = SIDE * uniform(0.35, 0.65) if chance(0.2) else SIDE
    gutter = sheet.em * (uniform(0.55, 1.5) if split < SIDE else 0.3)
    if chance(0.012):
        clutter.picture(sheet, margin, uniform(0, 200), uniform(600, SIDE), uniform(600, SIDE))
    elif not chance(0.01):
        _fill(sheet, margin, split - gutter)
        _fill(sheet, split + gutter, SIDE - sheet.em * 0.3)
    if chance(0.3):
        sheet.rule(split, 0, split, SIDE)
    clutter.dirt(sheet)
    return sheet


def _fill(sheet: Sheet, left: float, right: float) -> None:
    top = sheet.em * uniform(-0.5, 1)
    weights = dict(BLOCKS)
    weights[
        till_slip
        if sheet.role in ("dots", "hinted")
        else choice((paragraph, paragraph, table, form))
    ] *= 6
    while top < SIDE - sheet.em and right - left > sheet.em * 5:
        sheet.shade = 255 if chance(0.93) else randint(120, 255)
        top = weighted(weights)(sheet, left, top, right) + sheet.em * log_uniform(0.1, 2)
    sheet.shade = 255


def _style(sheet: Sheet, scale: float = 1.0) -> Style:
    role = sheet.role if chance(0.7) else weighted(ROLES)
    return random_style(sheet.em * scale * (1 if chance(0.6) else uniform(0.8, 1.25)), role)


def _width(line: SetLine) -> float:
    return line.words[-1].end - line.words[0].start


def _put(
    sheet: Sheet,
    words: str | Iterable[str],
    style: Style,
    left: float,
    right: float,
    baseline: float,
    align: float = 0,
) -> float:
    """Write what fits, aligned left (0), centred (0.5) or right (1), and return where it ends."""
    if right - left < style.size * 0.5:
        return left
    line = set_line(words.split() if isinstance(words, str) else words, style, right - left)
    return (
        sheet.write(line, style, left + align * (right - left - _width(line)), baseline)
        if line
        else left
    )


def paragraph(sheet: Sheet, left: float, top: float, right: float) -> float:
    style, words = _style(sheet), wording.prose(sheet.language)
    if chance(0.025):
        style = random_style(sheet.em * uniform(1, 1.5), "hand" if chance(0.75) else "cursive")
    elif chance(0.025):
        script = choice(list(SCRIPTS.values()))
        style = Style(choice(faces_with(script[0])), style.size, fine=False)
        words = wording.foreign_prose(script, style.face.characters)
    leading = (
        style.size
        * (uniform(1.0, 1.3) if chance(0.65) else uniform(1.3, 2.1))
        * (1.25 if style.by_hand else 1)
    )
    count, align, listed = randint(1, 6), 0.5 * chance(0.07), chance(0.16)
    bottom = top + count * leading + style.size * 0.3
    if chance(0.07):
        clutter.shade(sheet, left - style.size * 0.4, top, right + style.size * 0.3, bottom)
    elif chance(0.05):
        sheet.frame(left - style.size * uniform(0.15, 0.5), top - 2, right + 4, bottom + 2)
    marker = choice(
        (
            wording.numbering,
            wording.numbering,
            lambda: "•",
            lambda: "•",
            lambda: choice("☐☐☒"),
            lambda: choice("-–*o✓"),
        )
    )
    for row in range(count):
        baseline, start = top + (row + 1) * leading - style.size * 0.1, left
        if listed and chance(0.7):
            start = _put(
                sheet, marker(), replace(style, case="", damage=0), left, right, baseline
            ) + style.size * uniform(1.2, 2.2)
        lead = [marker()] if start == left and chance(0.05) else []
        spaced = replace(
            style,
            word_space=style.word_space * uniform(0.85, 1.3),
            damage=0.9 if chance(0.006) else style.damage,
        )
        end = right if row < count - 1 or chance(0.4) else uniform(start, right)
        _put(sheet, chain(lead, words), spaced, start, end, baseline, align)
    return bottom


def heading(sheet: Sheet, left: float, top: float, right: float) -> float:
    style = _style(sheet, log_uniform(1, 2) if chance(0.85) else uniform(2, 4))
    style.case = choice(("", "upper", "upper", "title", "title", style.case))
    bottom = top + style.size * 1.35
    if chance(0.2):
        clutter.shade(sheet, left - 10, top, right + 10, bottom)
    words = chain(
        [wording.numbering()] * chance(0.25), islice(wording.prose(sheet.language), randint(1, 7))
    )
    if line := set_line(words, style, right - left):
        if chance(0.25):
            underline(line.ink, line.words[0].start, line.words[-1].end, line.baseline, style.size)
        sheet.write(
            line, style, left + chance(0.4) * (right - left - _width(line)) / 2, top + style.size
        )
    if chance(0.15):
        sheet.rule(left, bottom, right, bottom, log_uniform(0.03, 0.3))
    return bottom


def table(sheet: Sheet, left: float, top: float, right: float) -> float:
    style = _style(sheet)
    em, rows = style.size, randint(2, 8)
    shares = np.cumsum(
        [0] + [uniform(1, 3) for _ in range(randint(2, max(2, int((right - left) / em / 3.5))))]
    )
    edges = (left + shares / shares[-1] * (right - left)).tolist()
    height, weight = (
        em * (uniform(1.1, 1.5) if chance(0.6) else uniform(1.5, 2.2)),
        log_uniform(0.03, 0.12),
    )
    across, down = chance(0.55), chance(0.45)
    pad = em * (uniform(0.12, 0.5) if down else uniform(0.6, 0.9))
    makers: list[Callable[[], str]] = [
        wording.amount,
        wording.amount,
        wording.figure,
        weighted(wording.FIGURES),
        lambda: str(randint(0, 19)),
        lambda: wording.label(sheet.language),
        lambda: wording.value(sheet.language),
    ]
    columns = [(choice(makers), choice((0, 0, 0.5, 1, 1))) for _ in edges[1:]]
    banded, drop = chance(0.1), uniform(0.25, 0.75)
    for row in range(rows):
        y, sheet.shade = top + row * height, 255
        if across or (row < 2 and chance(0.5)):
            sheet.rule(left, y, right, y, weight)
        if (row == 0 and chance(0.35)) or (banded and row % 2):
            clutter.shade(sheet, left, y + 2, right, y + height)
        cut = replace(style, face=relative(style.face)) if row == 0 else style
        for (make, align), start, end in zip(columns, edges, edges[1:], strict=False):
            if chance(0.9):
                text = wording.label(sheet.language) if row == 0 else make()
                _put(
                    sheet,
                    text,
                    cut,
                    start + pad,
                    end - pad,
                    y + em * 0.82 + (height - em) * drop,
                    align,
                )
    sheet.shade, bottom = 255, top + rows * height
    for x in edges * down:
        sheet.rule(x, top, x, bottom, weight)
    if across:
        sheet.rule(left, bottom, right, bottom, weight)
    return bottom


def form(sheet: Sheet, left: float, top: float, right: float) -> float:
    style = _style(sheet)
    style.case = choice(("", "upper"))
    entry = random_style(style.size * uniform(1, 1.5), "hand") if chance(0.25) else _style(sheet)
    height, lined, colon = (
        max(style.size, entry.size) * uniform(1.3, 2.3),
        chance(0.7),
        choice((":", ":", ":", " :", "")),
    )
    for _ in range(randint(1, 5)):
        top, x = top + height, left
        while x < right - style.size * 5:
            if chance(0.12):
                text = f"{choice('☐☐☒')} {wording.label(sheet.language)}"
                x = _put(sheet, text, style, x, right, top) + style.size * uniform(1.4, 3)
                continue
            x = _put(sheet, wording.label(sheet.language) + colon, style, x, right, top)
            end, start = (
                min(right, x + style.size * uniform(5, 18)),
                x + style.size * uniform(1.15, 2.5),
            )
            if lined:
                y = top + style.size * uniform(-0.02, 0.25)
                sheet.rule(
                    x + style.size * uniform(0.05, 0.5),
                    y,
                    end,
                    y,
                    uniform(0.03, 0.07),
                    choice((0, 0, 0, 0.3, 0.6)),
                )
            if chance(0.06):
                clutter.signature(sheet, start, top, max(style.size, end - start))
            elif chance(0.8):
                _put(
                    sheet,
                    wording.value(sheet.language),
                    entry,
                    start,
                    end,
                    top - entry.size * uniform(-0.1, 0.25),
                )
            x = end + style.size * uniform(1.2, 2)
    return top + style.size * 0.5


def filled_blanks(sheet: Sheet, left: float, top: float, right: float) -> float:
    """Write labels with their values close behind, the values on ruled blanks."""
    style = _style(sheet)
    for _ in range(randint(1, 3)):
        top += style.size * uniform(1.3, 2)
        label = (wording.label(sheet.language) + choice((":", ":", " :", " #", "."))).split()
        line = set_line(label + wording.value(sheet.language).split(), style, right - left)
        if line:
            end, blank = (
                sheet.write(line, style, left, top),
                line.words[min(len(label), len(line.words)) - 1].end - line.words[0].start,
            )
            if chance(0.6):
                y = top + style.size * uniform(0.02, 0.2)
                sheet.rule(left + blank + 3, y, min(right, end + style.size * uniform(0, 8)), y)
    return top + style.size * 0.4


def till_slip(sheet: Sheet, left: float, top: float, right: float) -> float:
    style = _style(sheet)
    style.case, language = choice(("", "upper")), sheet.language
    height = style.size * uniform(1.0, 1.5)
    for _ in range(randint(2, 8)):
        top += height
        if chance(0.13):
            _separator(sheet, style, left, right, top)
        elif chance(0.3):
            text = choice(
                (
                    wording.name(language),
                    f"{wording.label(language)}{choice((': ', ' : ', ':', ' '))}{wording.figure()}",
                )
            )
            _put(
                sheet,
                choice(("{}", "{}", "{}", "({})", "** {} **", "- {} -")).format(text),
                style,
                left,
                right,
                top,
                choice((0, 0.5)),
            )
        else:
            text = choice(
                (
                    wording.goods(language),
                    wording.label(language) + choice(("", ":", " :")),
                    f"{randint(1, 12)} {choice('xX@')} {wording.amount()}",
                )
            )
            x = _put(sheet, text, style, left, left + (right - left) * 0.6, top)
            for _ in range(randint(1, 3)):
                price = (
                    f"{log_uniform(0.05, 900) * chance(0.85):.2f}"
                    if chance(0.7)
                    else wording.figure()
                )
                x = _put(
                    sheet,
                    price + choice(("", "", "", " " + wording.capitals(randint(1, 2)))),
                    style,
                    x + style.size * uniform(1.3, 4),
                    right,
                    top,
                )
    return top + style.size * 0.3


def _separator(sheet: Sheet, style: Style, left: float, right: float, baseline: float) -> None:
    marks = [choice("--==**._~#+") * randint(1, 4) * choice((1, 5))] * 80
    line = set_line(marks, replace(style, damage=0, word_space=1), max(1, right - left))
    if line and len(line.words) * len(marks[0]) > 3:
        sheet.paste(line.ink, left - line.words[0].start, baseline - line.baseline)


def contents(sheet: Sheet, left: float, top: float, right: float) -> float:
    style = _style(sheet)
    dash, weight = choice((0.25, 0.25, 0.3, 0.5, 0.6)), uniform(0.07, 0.12)
    for _ in range(randint(1, 5)):
        top += style.size * uniform(1.2, 1.6)
        words = islice(wording.prose(sheet.language), randint(1, 5))
        x = _put(
            sheet, words, style, left, left + (right - left) * 0.6, top
        ) + style.size * uniform(0.1, 0.5)
        stop = right - style.size * uniform(2, 3.5)
        for dot in np.arange(x, stop, dash * style.size):
            sheet.rule(dot, top - weight * sheet.em, dot, top - weight * sheet.em, weight)
        _put(
            sheet,
            str(randint(1, 10 ** randint(1, 3))),
            style,
            max(x + style.size * 1.2, stop + style.size * uniform(0.15, 0.8)),
            right,
            top,
        )
    return top + style.size * 0.3


def figure(sheet: Sheet, left: float, top: float, right: float) -> float:
    em = sheet.em
    bottom, end = top + em * log_uniform(1.3, 16), uniform(min(right, left + em * 3), right)
    kind = weighted(
        {"picture": 6, "chart": 3, "code": 1.5, "emblem": 2.5, "signature": 3, "gap": 1}
    )
    if kind == "emblem":
        radius = min(bottom - top, end - left) / 2
        clutter.emblem(sheet, left + radius, top + radius, radius)
    elif kind == "signature":
        bottom = top + em * 3
        clutter.signature(sheet, left, top + em * 2.3, end - left)
        if chance(0.6):
            sheet.rule(left, bottom - em * 0.5, end, bottom - em * 0.5)
    elif kind != "gap":
        {"picture": clutter.picture, "chart": clutter.chart, "code": clutter.code}[kind](
            sheet, left, top, end, bottom
        )
    if right - end > em * 6:
        style = _style(sheet)
        for baseline in np.arange(top + style.size, bottom, style.size * 1.3):
            _put(sheet, wording.prose(sheet.language), style, end + em, right, baseline)
    return bottom


def turned_line(sheet: Sheet, left: float, top: float, right: float) -> float:
    """Write a stamp at an angle, or a fax header upside down."""
    style, room = _style(sheet), (right - left) * uniform(0.4, 0.9)
    line = set_line(
        f"{wording.label(sheet.language)} {wording.date()} {wording.figure()}".split(), style, room
    )
    if not line:
        return top
    if chance(0.4):
        sheet.write_turned(line, style, right, top + style.size, 180)
        return top + style.size * 2
    degrees = random.gauss(0, 18)
    rise = abs(np.sin(np.radians(degrees))) * _width(line)
    sheet.write_turned(line, style, left, top + style.size + rise * (degrees < 0), degrees)
    return float(top + rise + style.size * 2)


def _margin_note(sheet: Sheet, margin: float) -> None:
    style = _style(sheet)
    text = wording.digits(randint(5, 10)) if chance(0.5) else wording.value(sheet.language)
    if line := set_line(text.split(), style, SIDE * 0.6):
        down = chance(0.5)
        sheet.write_turned(
            line,
            style,
            margin * 0.4,
            SIDE * (uniform(0, 0.35) if down else uniform(0.65, 1)),
            90 if down else -90,
        )


BLOCKS: dict[Block, float] = {
    paragraph: 50, heading: 10, table: 11, form: 7, filled_blanks: 4, till_slip: 5, contents: 2,
    figure: 9, turned_line: 1,
}  # fmt: skip
