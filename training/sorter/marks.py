"""What people and programs add to a page. Each function draws one thing and says what it is."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from random import choice, randint, uniform

import cv2
import numpy as np

from everypage.model.pixels import Grey
from everypage.page.ink.sorter import KINDS
from training.sorter.pen import NoRoom, Pen
from training.synth import clutter, pen, wording
from training.synth.assets import photographs
from training.synth.dice import chance, grain, log_uniform
from training.synth.faces import EM, faces_with
from training.synth.scripts import SCRIPTS
from training.synth.sheet import SIDE
from training.synth.typeset import BASELINE, Style, crossing_out, random_style, set_line


def _set(text: str, style: Style, room: float = SIDE * 0.7) -> Grey:
    if not (line := set_line(text.split(), replace(style, damage=0, struck=0), room)):
        raise NoRoom
    x, y, width, height = cv2.boundingRect(line.ink)
    if not width:
        raise NoRoom
    return line.ink[y : y + height, x : x + width]


def note(page: Pen) -> None:
    role = choice(("hand", "hand", "office", "text"))
    style = random_style(
        page.em * (log_uniform(0.9, 2.8) if role == "hand" else log_uniform(0.6, 2.5)), role
    )
    words = wording.prose("en")
    if chance(0.25):
        script = choice(list(SCRIPTS.values()))
        style = Style(choice(faces_with(script[0])), page.em * uniform(0.8, 1.5), fine=False)
        words = wording.foreign_prose(script, style.face.characters)
    ink = _set(
        " ".join(islice(words, randint(1, 4))) + choice(("", "", " " + wording.figure())), style
    )
    kind = "writing"
    if chance(0.1):
        sigma = style.size * uniform(0.06, 0.22)
        ink, kind = cv2.GaussianBlur(np.pad(ink, int(3 * sigma)), (0, 0), sigma), "smear"
    page.put(kind, ink, *page.space(*ink.shape[::-1]), faint=0.3 * (kind == "writing"))


def lone_figure(page: Pen) -> None:
    style = random_style(page.em * uniform(0.7, 1.15), choice(("office", "text", "typewriter")))
    counter = choice(("i", "ii", "iv", "v", "V", "x", "a", "b")) + choice(".)")
    ink = _set(counter if chance(0.15) else wording.digits(choice((1, 1, 2))), style)
    gap = page.em * log_uniform(0.4, 5)
    _, y0, x1, y1 = page.word(after=gap + ink.shape[1])
    page.put(
        "writing",
        ink,
        x1 + gap,
        y0 + 0.8 * (y1 - y0) - len(ink) + page.em * uniform(-0.2, 0.2),
        0.03,
    )


def dash(page: Pen) -> None:
    length, gap = page.em * uniform(0.27, 0.9), page.em * log_uniform(0.08, choice((0.6, 0.6, 4)))
    leads = chance(0.8)
    x0, y0, x1, y1 = page.word(*((gap + length + 4, 0) if leads else (0, gap + length + 4)))
    ink = np.full((page.weight(), round(length)), 255, np.uint8)
    y = y0 + (y1 - y0) * uniform(0.42, 0.62) - len(ink) / 2
    page.put("dash", ink, x0 - gap - length if leads else x1 + gap, y, 0)


def tick_box(page: Pen) -> None:
    is_ticked, gap = chance(0.55), page.em * log_uniform(0.2, 2.5)
    glyph = pen.box(is_ticked, uniform(0.55, 1.5), chance(0.2), randint(2, 5)).ink
    ink = cv2.resize(glyph, None, None, *[page.em / EM] * 2, cv2.INTER_AREA)
    width, leads = ink.shape[1], chance(0.75)
    x0, y0, x1, y1 = page.word(*((gap + width + 4, 0) if leads else (0, gap + width + 4)))
    x, y = (
        x0 - gap - width if leads else x1 + gap,
        (y0 + y1 - len(ink)) / 2 + page.em * uniform(-0.2, 0.15),
    )
    page.put("ticked" if is_ticked else "box", ink, x, y, 0.04)


def bullet(page: Pen) -> None:
    side, gap = round(page.em * uniform(0.25, 0.5)), page.em * uniform(0.4, 1.8)
    x0, y0, _, y1 = page.word(before=gap + side + page.em)
    ink, half = np.zeros((side + 1, side + 1), np.uint8), side // 2
    if chance(0.75):
        cv2.circle(ink, (half, half), half, 255, choice((-1, -1, -1, 1, 2)), cv2.LINE_AA)
    else:
        cv2.fillPoly(
            ink,
            [
                np.array(
                    choice(
                        (
                            [(0, 0), (side, half), (0, side)],
                            [(0, 0), (side, 0), (side, side), (0, side)],
                        )
                    )
                )
            ],
            255,
        )
    page.put("bullet", ink, x0 - gap - side, (y0 + y1 - side) / 2, 0)


def ring(page: Pen) -> None:
    x0, y0, x1, y1 = page.word(longest=choice((2, 6)))
    reach = np.array([x1 - x0, y1 - y0]) / 2 + page.em * np.array(
        [uniform(0.2, 1), uniform(0.08, 0.6)]
    )
    by_hand = chance(0.5)
    turn = np.linspace(0, 2 * np.pi * (uniform(0.95, 1.2) if by_hand else 1), 60) + uniform(0, 7)
    wobble = 1 + by_hand * cv2.resize(grain(1, 6), (60, 1), interpolation=cv2.INTER_CUBIC).T * 0.07
    path = np.c_[np.cos(turn), np.sin(turn)] * reach * wobble + [(x0 + x1) / 2, (y0 + y1) / 2]
    cv2.polylines(
        ink := np.zeros_like(page.sheet.ink),
        [path.astype(np.int32)],
        False,
        255,
        page.weight(),
        cv2.LINE_AA,
    )
    page.put("ring", ink, 0, 0, 0)


def lone_smear(page: Pen) -> None:
    """A page number or the like, blurred within its own box."""
    ink = _set(wording.digits(randint(1, 4)), random_style(page.em * uniform(0.8, 1.2), "text"))
    ink = np.pad(ink, (randint(2, 7), randint(2, 7)))
    ink = np.asarray(cv2.GaussianBlur(ink, (0, 0), page.em * uniform(0.12, 0.35)))
    page.put("smear", ink, *page.space(*ink.shape[::-1]), faint=0)


def badge(page: Pen) -> None:
    """A step's number in a true circle, perhaps light on dark, which is no ring round an answer."""
    digit = _set(str(randint(1, 9)), random_style(page.em * uniform(0.8, 1.4), "office"))
    radius, count, is_dark = round(len(digit) * uniform(0.8, 1.3)), randint(1, 4), chance(0.5)
    side = round(radius * uniform(2.6, 4.5))
    cell = cv2.circle(
        np.zeros((side, side), np.uint8), (side // 2,) * 2, radius, 255, page.weight()
    )
    top, left = ((side - each) // 2 for each in digit.shape)
    if left < 0:
        raise NoRoom
    cell[top : top + len(digit), left : left + digit.shape[1]] |= digit
    ink = np.tile(cell, (count, 1))
    x, y = page.space(*ink.shape[::-1])
    page.put("clutter", 255 - ink if is_dark else ink, x, y, 0)
    for row in range(count):
        y0 = y + row * side + top
        page.words.append((x + left, y0 - 0.1 * len(digit), x + side - left, y0 + 1.3 * len(digit)))


def _pictogram(side: int, weight: int) -> Grey:
    if chance(0.4):
        tones = cv2.resize(choice(photographs()), (side, side), interpolation=cv2.INTER_AREA)
        shape = (tones < uniform(150, 245)) * np.uint8(255)
        rim = cv2.morphologyEx(shape, cv2.MORPH_GRADIENT, np.ones((weight + 1,) * 2, np.uint8))
        return np.asarray(choice((shape, rim)))
    ink = np.zeros((side, side), np.uint8)
    for _ in range(randint(2, 4)):
        points = np.random.randint(weight, side - weight, (randint(3, 6), 2))
        first, second = points[:2].tolist()
        if chance(0.35):
            cv2.circle(ink, first, randint(2, side // 3), 255, choice((weight, -1)))
        elif chance(0.5):
            cv2.rectangle(ink, first, second, 255, weight)
        else:
            cv2.polylines(ink, [points.astype(np.int32)], True, 255, weight)
    return ink


def icon(page: Pen) -> None:
    """A pictogram before a heading, often light on a disc or a tile."""
    side = round(page.em * uniform(1.2, 3))
    ink = _pictogram(side, page.weight())
    if chance(0.7):
        ink = np.pad(ink, side // 4)
        half = len(ink) // 2
        disc = cv2.circle(np.zeros_like(ink), (half, half), half - 1, 255, -1, cv2.LINE_AA)
        ink = np.asarray(cv2.subtract(disc if chance(0.7) else np.full_like(ink, 255), ink))
    if chance(0.5):
        return page.put("figure", ink, *page.space(len(ink), len(ink)), 0)
    x0, y0, _, y1 = page.word(before=len(ink) + page.em)
    return page.put("figure", ink, x0 - len(ink) - page.em / 2, (y0 + y1 - len(ink)) / 2, 0)


def reversed_note(page: Pen) -> None:
    """Words on a band or a button."""
    words = " ".join(islice(wording.prose("en"), randint(1, 3)))
    text = _set(words, random_style(page.em * uniform(0.8, 1.6), choice(("office", "text"))))
    text = np.pad(text, [[round(page.em * uniform(0.3, 1.2))] * 2 for _ in range(2)])
    x, y = (round(each) for each in page.space(*text.shape[::-1]))
    area, tone = (
        np.s_[y : y + len(text), x : x + text.shape[1]],
        choice((randint(140, 255), randint(20, 90))),
    )
    cover = text[: SIDE - y, : SIDE - x] / 255
    page.sheet.ink[area] = tone * (1 - cover) + 255 * (tone < 128) * cover
    page.sheet.kinds[area] = np.where(cover > 0.1, KINDS.index("writing"), KINDS.index("clutter"))


def cover(page: Pen) -> None:
    """Black a word out, or smear it."""
    x0, y0, x1, y1 = word = page.word(*[page.em * chance(0.3)] * 2, longest=choice((2, 99)))
    area = page.sheet.area(
        x0 - uniform(0, 4), y0 + uniform(-4, 3), x1 + uniform(0, 4), y1 + uniform(-3, 4)
    )
    if page.sheet.ink[area].size < 100 or np.median(page.sheet.ink[area]) > 120:
        raise NoRoom
    is_blackout = chance(0.5)
    smeared = cv2.GaussianBlur(page.sheet.ink[area], (0, 0), page.em * uniform(0.12, 0.35))
    page.sheet.ink[area] = randint(225, 255) if is_blackout else smeared
    page.sheet.kinds[area] = KINDS.index("blackout" if is_blackout else "smear")
    page.sheet.letters[area] = 0
    page.covered.add(word)


def _spoiling(page: Pen, x0: float, y0: float, x1: float, y1: float) -> Grey:
    """Return an X, a slash, a scribble or a blot, on a sheet of its own."""
    ink, size = np.zeros_like(page.sheet.ink), y1 - y0
    if chance(0.7):
        strokes = crossing_out(0, (x1 - x0) * EM / size)
        placed = [(each - [0, BASELINE]) * size / EM + [x0, y0 + 0.8 * size] for each in strokes]
        lines, tone = [each.astype(np.int32) for each in placed], choice((255, randint(170, 255)))
        return np.asarray(cv2.polylines(ink, lines, False, tone, randint(1, 3), cv2.LINE_AA))
    middle = np.array([x0 + (x1 - x0) * uniform(0.1, 0.9), (y0 + y1) / 2])
    for _ in range(randint(2, 8)):
        at = middle + np.random.normal(0, 1, 2) * size * [uniform(0.05, 0.3), 0.12]
        cv2.circle(ink, at.astype(int).tolist(), round(size * uniform(0.15, 0.35)), 255, -1)
    return ink


def spoil(page: Pen) -> None:
    for _ in range(randint(1, 4)):
        is_figure = page.figures and chance(0.7)
        word = choice(page.figures) if is_figure else page.word(longest=choice((1.6, 3, 5, 15)))
        paper = page.sheet.ink[page.sheet.area(*word)]
        if paper.size and 0 < word[3] - word[1] < 2 * page.em and np.quantile(paper, 0.3) < 120:
            page.put("smear", _spoiling(page, *word), 0, 0, 0)
            page.spoilt.append(word)


def spoilt_figure(page: Pen) -> None:
    """A figure that stands alone may be found only among the leftovers, with its cross."""
    ink = _set(wording.digits(randint(2, 4)), random_style(page.em * uniform(0.8, 1.2), "text"))
    x, y = page.space(*ink.shape[::-1])
    page.put("smear", ink, x, y, 0)
    box = (x, y - 0.15 * len(ink), x + ink.shape[1], y + 1.3 * len(ink))
    page.put("smear", _spoiling(page, *box), 0, 0, 0)


def note_mark(page: Pen) -> None:
    """Underline the raised figure at a word's end, as a link to a footnote is."""
    x0, y0, x1, y1 = page.word()
    length = min(x1 - x0, page.em * uniform(0.3, 0.8))
    ink = np.full((page.weight(), max(1, round(length))), 255, np.uint8)
    page.put("rule", ink, x1 - length, y0 + (y1 - y0) * uniform(0.45, 0.65), 0)


def step(page: Pen) -> None:
    """A step's number, light on a disc, before its name."""
    digit = _set(str(randint(1, 9)), random_style(page.em * uniform(0.6, 1.1), "office"))
    half = round(max(digit.shape) * uniform(0.85, 1.4))
    disc = cv2.circle(np.zeros((2 * half + 1,) * 2, np.uint8), (half, half), half, 255, -1)
    top, left = (half - side // 2 for side in digit.shape)
    disc[top : top + len(digit), left : left + digit.shape[1]] = 255 - digit
    x0, y0, _, y1 = page.word(before=2 * half + page.em)
    ink = (disc * choice((1, uniform(0.35, 1)))).astype(np.uint8)
    page.put("figure", ink, x0 - 2 * half - page.em / 2, (y0 + y1) / 2 - half, 0)


def stripe(page: Pen) -> None:
    """A letterhead's band of several tones."""
    height, widths = round(page.em * uniform(0.3, 1.4)), np.random.uniform(1, 5, randint(2, 5))
    tones = np.random.randint(40, 255, len(widths)).repeat((widths * page.em).astype(int))
    ink = np.tile(tones.astype(np.uint8), (height, 1))
    ink = clutter.halftone(ink, page.em) if chance(0.3) else ink
    page.put("clutter", ink, *page.space(*ink.shape[::-1]), 0)


def tile(page: Pen) -> None:
    """Set a word light on dark, as a page number or a step's may be."""
    x0, y0, x1, y1 = word = page.word(longest=choice((1.5, 6)))
    if word in page.spoilt:
        raise NoRoom
    across, down = page.em * log_uniform(0.1, 1.2), page.em * log_uniform(0.05, 0.6)
    shape, tone = np.zeros_like(page.sheet.ink), choice((255, randint(140, 255)))
    shape[page.sheet.area(x0 - across, y0 - down, x1 + across, y1 + down)] = 255
    rounding = 2 * round(page.em * uniform(0, 0.7) * chance(0.6)) + 1
    is_tile = cv2.blur(shape, (rounding, rounding)) > 128
    page.marks.ink[is_tile] = tone
    page.sheet.ink[is_tile] = tone * (1 - page.sheet.letters[is_tile] / 255)
    page.sheet.kinds[is_tile] = KINDS.index("clutter")


def emphasis(page: Pen) -> None:
    """Underline, highlight or frame a word."""
    x0, y0, x1, y1 = page.word()
    ink = np.zeros_like(page.sheet.ink)
    if chance(0.5):
        y = round(y1 + page.em * uniform(-0.15, 0.1))
        cv2.line(
            ink, (round(x0), y), (round(x1), y + randint(-2, 2) * chance(0.3)), 255, page.weight()
        )
        return page.put("rule", ink, 0, 0)
    across, down = page.em * uniform(0.05, 0.5), page.em * uniform(0, 0.3)
    corners = np.array([(x0 - across, y0 - down), (x1 + across, y1 + down)], int).tolist()
    is_filled = chance(0.7)
    cv2.rectangle(ink, *corners, randint(15, 130) if is_filled else 255, -1 if is_filled else 2)
    return page.put("clutter" if is_filled else "rule", ink, 0, 0, 0)


def _shape(side: int) -> Grey:
    ink, half = np.zeros((side + 3, side + 3), np.uint8), side // 2 + 1
    if chance(0.5):
        return np.asarray(cv2.circle(ink, (half, half), half - 1, 255, -1, cv2.LINE_AA))
    points = choice((3, 4, 4, 6, 10, 16))
    turns = np.arange(points) * 2 * np.pi / points + choice((0, np.pi / 4, -np.pi / 2))
    reach = (half - 1) * np.resize([1, 1 if points < 10 else 0.45], points)
    corners = np.c_[np.cos(turns), np.sin(turns)] * reach[:, None] + half
    return np.asarray(cv2.fillPoly(ink, [corners.astype(np.int32)], 255, cv2.LINE_AA))


def ornament(page: Pen) -> None:
    shape = _shape(round(page.em * log_uniform(0.25, 2)))
    is_hollow = chance(0.25) and len(shape) > page.em / 2
    if is_hollow:
        shape = shape - cv2.erode(shape, np.ones((5, 5), np.uint8))
    step = np.pad(shape, ((0, 0), (0, round(page.em * uniform(0.1, 1.5)))))
    ink = np.tile(
        step, randint(5, 10) if is_hollow else choice((1, randint(3, 10), randint(3, 10)))
    )
    if chance(0.15):
        ink = np.ascontiguousarray(ink.T)
    page.put("clutter", ink, *page.space(*ink.shape[::-1]))


def hole(page: Pen) -> None:
    radius = round(page.em * uniform(0.55, 1.2))
    x, y = page.space(3 * radius, 3 * radius)
    ink = np.zeros((3 * radius, 3 * radius), np.uint8)
    cv2.ellipse(
        ink,
        (radius + 4,) * 2,
        (radius,) * 2,
        uniform(0, 360),
        0,
        choice((360, 360, 150)),
        255,
        choice((-1, -1, 3)),
    )
    page.put("clutter", ink, x, y)


def panel(page: Pen) -> None:
    """Draw a frame or a tint with round corners, round whatever is there."""
    x0, y0, x1, y1 = page.word()
    radius = round(page.em * uniform(0.15, 1.2))
    filled = np.zeros_like(page.sheet.ink)
    grow = page.em * np.array([-uniform(0.6, 3), -uniform(0.5, 1), uniform(3, 14), uniform(0.5, 6)])
    filled[page.sheet.area(*(np.array([x0, y0, x1, y1]) + grow))] = 255
    filled = (cv2.blur(filled, (2 * radius + 1,) * 2) > 128) * np.uint8(255)
    if chance(0.5):
        return page.put("clutter", filled // randint(3, 14), 0, 0, 0)
    rim = cv2.morphologyEx(filled, cv2.MORPH_GRADIENT, np.ones((page.weight() + 1,) * 2, np.uint8))
    if chance(0.3):  # a grey line on a bilevel scan
        rim = clutter.halftone(np.asarray(cv2.dilate(rim, np.ones((3, 3))) // 2), page.em)
    return page.put("rule", np.asarray(rim), 0, 0)


def drawing(page: Pen) -> None:
    """Draw arrows, braces, a pie, a small emblem or a signature."""
    width, height = (round(page.em * log_uniform(1.3, 8)) for _ in range(2))
    x, y = page.space(width, height)
    ink, kind = (
        np.zeros((height, width), np.uint8),
        choice(("arrow", "arrow", "pie", "emblem", "signed", "signed")),
    )
    if kind == "signed":
        x, y = page.space(page.em * 10, page.em * 3)
        with page.sheet.drawing("signature"):
            return clutter.signature(page.sheet, x, y + page.em * 2.2, page.em * 10)
    if kind == "emblem":
        with page.sheet.drawing("figure"):
            return clutter.emblem(page.sheet, x + width / 2, y + height / 2, min(width, height) / 2)
    for start in range(0, 360, randint(60, 360)):
        ends = [(randint(4, width - 4), randint(4, height - 4)) for _ in range(2)]
        if kind == "pie":
            radius = min(width, height) // 2
            cv2.ellipse(ink, (radius,) * 2, (radius,) * 2, 0, start, 360, randint(40, 255), -1)
        else:
            end = choice((ends[1], (ends[0][0], ends[1][1]), (ends[1][0], ends[0][1])))
            cv2.arrowedLine(
                ink,
                ends[0],
                end,
                255,
                page.weight() * choice((1, 1, 3)),
                cv2.LINE_AA,
                0,
                uniform(0.05, 0.4),
            )
    return page.put("figure", ink, x, y)


def dust(page: Pen) -> None:
    for _ in range(randint(3, 40)):
        reach = [max(1, round(page.em * log_uniform(0.02, 0.13))) for _ in range(2)]
        spot = (randint(0, SIDE), randint(0, SIDE))
        cv2.ellipse(page.sheet.ink, spot, reach, uniform(0, 180), 0, 360, randint(90, 255), -1)


MARKS: dict[Callable[[Pen], None], float] = {
    note: 4,
    icon: 1.8,
    reversed_note: 0.8,
    lone_smear: 0.6,
    badge: 0.8,
    lone_figure: 2.5,
    dash: 2.5,
    tick_box: 3,
    bullet: 2,
    ring: 2,
    cover: 2,
    spoil: 2.5,
    spoilt_figure: 0.8,
    tile: 0.8,
    note_mark: 0.5,
    step: 0.7,
    stripe: 0.4,
    emphasis: 2,
    ornament: 1.4,
    hole: 0.5,
    panel: 0.5,
    drawing: 1.5,
    dust: 0.7,
}
