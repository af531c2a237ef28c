"""Fills a sheet with paragraphs, tables, forms, till slips and pictures.

Each block takes its left, top and right edges and returns its bottom edge.
"""

import random
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, islice
from random import choice, randint, uniform

import cv2
import numpy as np

from training.synth import clutter, wording
from training.synth.dice import chance, log_uniform, weighted
from training.synth.faces import faces_with
from training.synth.placing import ROLES, block_style, put, width_of
from training.synth.scripts import SCRIPTS
from training.synth.sheet import SIDE, Sheet
from training.synth.tabular import (
    choices,
    comb,
    contents,
    filled_blanks,
    form,
    ledger,
    short_figures,
    table,
    till_slip,
)
from training.synth.typeset import Style, random_style, set_line, underline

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
        with sheet.drawing("figure"):
            clutter.picture(sheet, margin, uniform(0, 200), uniform(600, SIDE), uniform(600, SIDE))
    elif not chance(0.02):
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
        sheet.shade = 255 if chance(0.91) else round(log_uniform(25, 255))
        top = weighted(weights)(sheet, left, top, right) + sheet.em * log_uniform(0.1, 2)
    sheet.shade = 255


def paragraph(sheet: Sheet, left: float, top: float, right: float) -> float:
    style, words = block_style(sheet), wording.prose(sheet.language)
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
            start = put(
                sheet, marker(), replace(style, case="", damage=0), left, right, baseline
            ) + style.size * uniform(1.2, 2.2)
        lead = [marker()] if start == left and chance(0.05) else []
        spaced = replace(
            style,
            word_space=style.word_space * uniform(0.85, 1.3),
            damage=0.9 if chance(0.006) else style.damage,
        )
        end = right if row < count - 1 or chance(0.4) else uniform(start, right)
        put(sheet, chain(lead, words), spaced, start, end, baseline, align)
    return bottom


def badges(sheet: Sheet, left: float, top: float, right: float) -> float:
    """Write steps whose numbers stand in rings, discs or squares."""
    style, ink = block_style(sheet), sheet.shade
    radius, weight, is_round = style.size * uniform(0.7, 1.2), choice((-1, -1, 2, 3)), chance(0.7)
    for _ in range(randint(1, 3)):
        x, y, reach = int(left + radius), int(top + radius), int(radius)
        if is_round:
            cv2.circle(sheet.ink, (x, y), reach, 255, weight, cv2.LINE_AA)
        else:
            cv2.rectangle(sheet.ink, (x - reach, y - reach), (x + reach, y + reach), 255, weight)
        baseline, sheet.shade = y + style.size * 0.35, 0 if weight < 0 else 255
        put(sheet, str(randint(1, 12)), style, left, left + 2 * radius, baseline, 0.5)
        sheet.shade, top = ink, top + radius * uniform(2.2, 3)
        put(sheet, wording.prose(sheet.language), style, x + radius + style.size, right, baseline)
    return top


def heading(sheet: Sheet, left: float, top: float, right: float) -> float:
    style = block_style(sheet, log_uniform(1, 2) if chance(0.85) else uniform(2, 4))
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
            line, style, left + chance(0.4) * (right - left - width_of(line)) / 2, top + style.size
        )
    if chance(0.15):
        sheet.rule(left, bottom, right, bottom, log_uniform(0.03, 0.3))
    return bottom


def figure(sheet: Sheet, left: float, top: float, right: float) -> float:
    em = sheet.em
    bottom, end = top + em * log_uniform(1.3, 16), uniform(min(right, left + em * 3), right)
    kind = weighted(
        {"picture": 6, "chart": 3, "code": 1.5, "emblem": 2.5, "signature": 3, "gap": 1}
    )
    if kind == "emblem":
        radius = min(bottom - top, end - left) / 2
        with sheet.drawing("figure"):
            clutter.emblem(sheet, left + radius, top + radius, radius)
    elif kind == "signature":
        bottom = top + em * 3
        with sheet.drawing("signature"):
            clutter.signature(sheet, left, top + em * 2.3, end - left)
        if chance(0.6):
            sheet.rule(left, bottom - em * 0.5, end, bottom - em * 0.5)
    elif kind != "gap":
        draw = {"picture": clutter.picture, "chart": clutter.chart, "code": clutter.code}[kind]
        with sheet.drawing("figure"):
            draw(sheet, left, top, end, bottom)
    if right - end > em * 6:
        style = block_style(sheet)
        for baseline in np.arange(top + style.size, bottom, style.size * 1.3):
            put(sheet, wording.prose(sheet.language), style, end + em, right, baseline)
    return bottom


def turned_line(sheet: Sheet, left: float, top: float, right: float) -> float:
    """Write a stamp at an angle, or a fax header upside down."""
    style, room = block_style(sheet), (right - left) * uniform(0.4, 0.9)
    line = set_line(
        f"{wording.label(sheet.language)} {wording.date()} {wording.figure()}".split(), style, room
    )
    if not line:
        return top
    if chance(0.4):
        sheet.write_turned(line, style, right, top + style.size, 180)
        return top + style.size * 2
    degrees = random.gauss(0, 18)
    rise = abs(np.sin(np.radians(degrees))) * width_of(line)
    sheet.write_turned(line, style, left, top + style.size + rise * (degrees < 0), degrees)
    return float(top + rise + style.size * 2)


def _margin_note(sheet: Sheet, margin: float) -> None:
    style = block_style(sheet)
    text = wording.digits(randint(5, 10)) if chance(0.5) else wording.value(sheet.language)
    style.tracking = choice((style.tracking, uniform(0, 0.35)))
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
    paragraph: 50,
    heading: 10,
    table: 11,
    form: 7,
    filled_blanks: 4,
    till_slip: 5,
    short_figures: 6,
    ledger: 2,
    choices: 3,
    comb: 1.5,
    contents: 2,
    badges: 2,
    figure: 9,
    turned_line: 1,
}
