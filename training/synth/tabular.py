"""The blocks that are set in columns: tables, forms, till slips and contents."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from random import choice, randint, uniform

import numpy as np

from training.synth import clutter, wording
from training.synth.dice import chance, log_uniform, weighted
from training.synth.faces import EM, relative
from training.synth.placing import block_style, put
from training.synth.sheet import Sheet
from training.synth.typeset import MARGIN, Style, random_style, set_line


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


def short_figures(sheet: Sheet, left: float, top: float, right: float) -> float:
    """Write close rows of counts, whose columns could pass for lines that run down the page."""
    style = replace(block_style(sheet), struck=0, damage=0, emphasis=0)
    style.tracking, em = min(style.tracking, 0.05), style.size
    leading, rows = (
        em * (uniform(0.95, 1.25) if chance(0.7) else uniform(1.25, 1.8)),
        randint(3, 16),
    )
    baselines, is_ruled, x = top + leading * np.arange(1, rows + 1), chance(0.25), left
    while x < right - 2 * em:
        most, kind = choice((1, 9, 9, 9, 20, 99, 99, 999)), weighted(_CELLS)
        width = em * (uniform(5, 8) if kind is _label else 0.7 * len(str(most)) + uniform(0.8, 2))
        align, end = choice((0, 0.5, 1, 1)), min(right, x + width)
        for baseline in baselines:
            put(sheet, kind(sheet, most) * chance(0.94), style, x, end, baseline, align)
        x = end + em * (uniform(0.5, 1.5) if is_ruled else log_uniform(1.1, 5))
        if is_ruled:
            sheet.rule((end + x) / 2, top, (end + x) / 2, baselines[-1] + em * 0.3)
    for baseline in baselines if is_ruled and leading > 1.15 * em else ():
        y = baseline + (leading - 0.7 * em) / 2
        sheet.rule(left, y, right, y)
    return float(baselines[-1] + em * 0.3)


def _label(sheet: Sheet, most: int) -> str:
    return wording.label(sheet.language)


_CELLS: dict[Callable[[Sheet, int], str], float] = {
    lambda sheet, most: str(randint(0, most) * chance(0.8)): 14,
    lambda sheet, most: choice(("-", "–", "—", str(randint(0, most)))): 1.5,
    lambda sheet, most: choice(("X", "x", "✓", "Y", "N", "*", "A", "$")): 1.5,
    _label: 3,
}


def ledger(sheet: Sheet, left: float, top: float, right: float) -> float:
    """Write amounts whose signs stand apart, at the left of their cells."""
    style, sign = block_style(sheet), choice("-$-$–€£")
    em, width = style.size, style.size * uniform(5, 9)
    leading, is_ruled = em * uniform(1.15, 1.9), chance(0.5)
    for _ in range(randint(2, 7)):
        top += leading
        for x in np.arange(left, right - width, width + em * 1.4):
            after = put(sheet, sign * chance(0.7), style, x, x + 2 * em, top)
            amount = f"{log_uniform(1, 90_000):,.2f}" if chance(0.9) else "-"
            put(sheet, amount, style, after + em * 1.2, x + width, top, 1)
            if is_ruled:
                below = top + (leading - 0.7 * em) / 2
                sheet.frame(x - em * 0.4, below - leading, x + width + em, below)
    return top + em * 0.6


def choices(sheet: Sheet, left: float, top: float, right: float) -> float:
    """Write tick boxes or radio buttons, stacked or in a row."""
    style = replace(block_style(sheet), struck=0, damage=0)
    em, gap = style.size, style.size * log_uniform(0.3, 2.2)
    leading = em * (uniform(1.12, 1.3) if chance(0.6) else uniform(1.3, 2))
    width, comes_last = em * uniform(5, 20), chance(0.15)
    for _ in range(randint(2, 8)):
        top += leading
        for x in np.arange(left, right - 4 * em, width + 1.3 * em):
            label = choice(("Yes", "No", wording.label(sheet.language), wording.name("en")))
            parts, end = [choice("☐☐☒"), label][:: -1 if comes_last else 1], min(right, x + width)
            if gap < em:
                put(sheet, " ".join(parts), replace(style, word_space=uniform(1, 2.2)), x, end, top)
            else:
                after = put(sheet, parts[0], style, x, end, top)
                put(sheet, parts[1], style, after + gap + 0.2 * em, end, top)
    return top + em * 0.4


def comb(sheet: Sheet, left: float, top: float, right: float) -> float:
    """Write a number with each digit in a small box of its own."""
    label = block_style(sheet)
    style = random_style(label.size * uniform(1, 1.2), "hand") if chance(0.35) else label
    style = replace(style, struck=0, damage=0, emphasis=0, tracking=0, stretch=1, fine=False)
    style.cell = uniform(0.85, 1.6)
    em, cell = style.size, style.size * style.cell
    above, below, is_open = em * uniform(0.85, 1.15), em * uniform(0.2, 0.45), chance(0.25)
    for _ in range(randint(1, 3)):
        top += above + below + em * 0.4
        x = put(sheet, wording.label(sheet.language), label, left, left + 8 * em, top) + 1.6 * em
        count = min(randint(3, 11), int((right - x) / cell) - 1)
        if count < 2 or not (line := set_line([wording.digits(count)], style, right - x)):
            continue
        inset = line.words[0].start - MARGIN * em / EM
        sheet.write(line, style, x + inset, top)
        for edge in x + cell * np.arange(count + 1):
            sheet.rule(edge, top - above * (0.3 if is_open else 1), edge, top + below)
        for y in (top + below, top - above)[: 2 - is_open]:
            sheet.rule(x, y, x + cell * count, y)
    return top + below


def form(sheet: Sheet, left: float, top: float, right: float) -> float:
    style = block_style(sheet)
    style.case = choice(("", "upper"))
    entry = (
        random_style(style.size * uniform(1, 1.5), "hand") if chance(0.35) else block_style(sheet)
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
                    choice((wording.date, wording.amount, wording.identifier))()
                    if entry.by_hand and chance(0.5)
                    else wording.value(sheet.language),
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
    if chance(0.12):  # totals are printed twice as tall
        style = replace(style, size=style.size * 1.8, stretch=min(1, style.stretch) * 0.55)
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
            0.05, 0.5
        )
        stop = right - style.size * uniform(2, 3.5)
        for dot in np.arange(x, stop, dash * style.size):
            sheet.rule(dot, top - weight * sheet.em, dot, top - weight * sheet.em, weight)
        put(
            sheet,
            str(randint(1, 10 ** randint(1, 3))),
            style,
            max(x + style.size * 1.2, stop + style.size * uniform(0.05, 0.8)),
            right,
            top,
        )
    return top + style.size * 0.3
