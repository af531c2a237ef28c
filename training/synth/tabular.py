"""The blocks that are set in columns: tables, forms, till slips and contents."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from random import choice, randint, uniform

import numpy as np

from training.synth import clutter, wording
from training.synth.dice import chance, log_uniform, weighted
from training.synth.faces import relative
from training.synth.placing import block_style, put
from training.synth.sheet import Sheet
from training.synth.typeset import Style, random_style, set_line


def table(sheet: Sheet, left: float, top: float, right: float) -> float:
    style = block_style(sheet)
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
                put(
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
    style = block_style(sheet)
    style.case = choice(("", "upper"))
    entry = (
        random_style(style.size * uniform(1, 1.5), "hand") if chance(0.25) else block_style(sheet)
    )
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
                x = put(sheet, text, style, x, right, top) + style.size * uniform(1.4, 3)
                continue
            x = put(sheet, wording.label(sheet.language) + colon, style, x, right, top)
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
                put(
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
    style = block_style(sheet)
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
    style = block_style(sheet)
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
            put(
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
            x = put(sheet, text, style, left, left + (right - left) * 0.6, top)
            for _ in range(randint(1, 3)):
                price = (
                    f"{log_uniform(0.05, 900) * chance(0.85):.2f}"
                    if chance(0.7)
                    else wording.figure()
                )
                x = put(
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
    style = block_style(sheet)
    dash, weight = choice((0.25, 0.25, 0.3, 0.5, 0.6)), uniform(0.07, 0.12)
    for _ in range(randint(1, 5)):
        top += style.size * uniform(1.2, 1.6)
        words = islice(wording.prose(sheet.language), randint(1, 5))
        x = put(sheet, words, style, left, left + (right - left) * 0.6, top) + style.size * uniform(
            0.1, 0.5
        )
        stop = right - style.size * uniform(2, 3.5)
        for dot in np.arange(x, stop, dash * style.size):
            sheet.rule(dot, top - weight * sheet.em, dot, top - weight * sheet.em, weight)
        put(
            sheet,
            str(randint(1, 10 ** randint(1, 3))),
            style,
            max(x + style.size * 1.2, stop + style.size * uniform(0.15, 0.8)),
            right,
            top,
        )
    return top + style.size * 0.3
