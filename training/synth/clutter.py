"""Everything on a page that is not text: shading, pictures, charts, signatures and dirt."""

import random
from random import randint, uniform

import cv2
import numpy as np

from everypage.model.pixels import Grey
from training.synth import wording
from training.synth.assets import photographs
from training.synth.dice import chance, clouds, grain, log_uniform
from training.synth.sheet import SIDE, Sheet, TrueLine
from training.synth.typeset import random_style, set_line


def shade(sheet: Sheet, x0: float, y0: float, x1: float, y1: float) -> None:
    """Lay a ground for text, and choose an ink that shows on it."""
    ground = sheet.ink[sheet.area(x0, y0, x1, y1)]
    if not ground.size:
        return
    kind = random.choices(("tint", "halftone", "dark", "photograph"), (35, 32, 30, 3))[0]
    sheet.shade = 255
    if kind == "tint":
        ground[:] = randint(15, 105)
    elif kind == "halftone":
        ground[:] = halftone(np.full(ground.shape, randint(12, 70), np.uint8), sheet.em)
    else:
        ground[:] = randint(150, 255) if kind == "dark" else 255 - _photograph(*ground.shape) // 3
        sheet.shade = randint(0, 25)


def halftone(tones: Grey, em: float) -> Grey:
    height, width = tones.shape
    if chance(0.3):
        screen = 0.5 + 0.3 * grain(height, width, randint(0, 2))
    else:
        step = np.float32(2 * np.pi / max(2.6, em * uniform(0.07, 0.2)))
        ys, xs = np.ogrid[:height, :width]
        down, across = np.cos(ys * step, dtype=np.float32), np.cos(xs * step, dtype=np.float32)
        screen = 0.5 + (0.5 * down * across if chance(0.5) else 0.25 * (down + across))
    level = tones * (1 + clouds(height, width, em * 1.5, em * 3) * uniform(0, 0.4)) / 255
    return np.where(screen < level, np.uint8(randint(170, 255)), np.uint8(0))


def picture(sheet: Sheet, x0: float, y0: float, x1: float, y1: float) -> None:
    area = sheet.area(x0, y0, x1, y1)
    if not sheet.ink[area].size:
        return
    tones = 255 - _photograph(*sheet.ink[area].shape)
    if chance(0.2):  # as an engraving
        edges = cv2.Canny(cv2.GaussianBlur(tones, (0, 0), uniform(0.8, 2)), 15, 50)
        tones = np.asarray(cv2.dilate(edges, np.ones((2, 2), np.uint8)))
    elif chance(0.25):
        tones = halftone(tones, sheet.em)
    sheet.ink[area], sheet.pictures[area] = tones, 255


def _photograph(height: int, width: int) -> Grey:
    if chance(0.2):
        tones = sum(clouds(height, width, cell, cell) * cell**0.5 for cell in (4, 15, 60, 200))
        return np.clip(128 + tones * uniform(2, 6), 0, 255).astype(np.uint8)
    whole = np.rot90(random.choice(photographs()), randint(0, 3))
    zoom = max(height, width) / uniform(160, 399)
    rows, columns = max(2, int(height / zoom)), max(2, int(width / zoom))
    top, left = randint(0, 400 - rows), randint(0, 400 - columns)
    part = cv2.resize(
        np.ascontiguousarray(whole[top : top + rows, left : left + columns]), (width, height)
    )
    if chance(0.3):  # other tones make another picture
        knots = [randint(0, 255) for _ in range(randint(2, 7))]
        return np.interp(np.arange(256), np.linspace(0, 255, len(knots)), knots).astype(np.uint8)[
            part
        ]
    return np.asarray(cv2.convertScaleAbs(part, alpha=uniform(0.8, 1.6)))


def chart(sheet: Sheet, x0: float, y0: float, x1: float, y1: float) -> None:
    sheet.rule(x0, y0, x0, y1)
    sheet.rule(x0, y1, x1, y1)
    xs = np.linspace(x0, x1, randint(4, 60))
    for x in xs[:: randint(1, 6)]:
        sheet.rule(x, y1, x, y1 + sheet.em * 0.25)
    for y in np.linspace(y0, y1, randint(0, 6)):
        sheet.rule(x0, y, x1, y, 0.03, random.choice((0, 0.3)))
    for _ in range(randint(1, 3)):
        walk = np.cumsum(grain(1, len(xs))[0])
        ys = np.interp(walk, (walk.min(), walk.max()), (y0, y1))
        tone, bars, mark = randint(70, 255), chance(0.4), random.choice((-1, -1, *range(7)))
        points = np.stack([xs, ys], 1).astype(np.int32)
        for x, y in points[:-1].tolist():
            if bars:
                cv2.rectangle(
                    sheet.ink, (x, y), (int(x + (xs[1] - xs[0]) * 0.6), int(y1)), tone, -1
                )
            elif mark >= 0:
                cv2.drawMarker(sheet.ink, (x, y), tone, mark, int(sheet.em * 0.4), 2)
        if not bars:
            cv2.polylines(sheet.ink, [points], False, tone, randint(1, 4))


def code(sheet: Sheet, x0: float, y0: float, x1: float, y1: float) -> None:
    """Draw a bar code, or a square one."""
    square = chance(0.3)
    target = sheet.ink[sheet.area(x0, y0, min(x1, x0 + y1 - y0) if square else x1, y1)]
    if target.size:
        cells = (25, 25) if square else (1, max(2, target.shape[1] // randint(2, 6)))
        bits = (grain(*cells) > 0).astype(np.uint8) * 255
        target[:] = cv2.resize(bits, target.shape[::-1], interpolation=cv2.INTER_NEAREST)


def emblem(sheet: Sheet, x: float, y: float, radius: float) -> None:
    centre = (int(x), int(y))
    if chance(0.5):
        icon = cv2.resize(255 - random.choice(photographs()), (max(2, int(radius * 2)),) * 2)
        sheet.paste(
            icon if chance(0.5) else (icon > randint(30, 140)) * np.uint8(255),
            x - radius,
            y - radius,
        )
        return
    for ring in range(randint(1, 4)):
        tone, weight = random.choice((0, 120, 255, 255)), random.choice((-1, 2, 4, 8))
        if chance(0.5):
            cv2.circle(sheet.ink, centre, int(radius * (1 - 0.22 * ring)), tone or 255, weight)
        else:
            corners = (grain(randint(3, 8), 2).clip(-1.5, 1.5) * radius / 1.5 + centre).astype(
                np.int32
            )
            cv2.fillPoly(sheet.ink, [corners], tone)


def scrawl(sheet: Sheet, x: float, y: float, width: float, height: float, loops: int) -> None:
    """Draw a pen stroke that loops from left to right."""
    knots = grain(2, loops * 2 + 2).copy()
    knots[1] = np.abs(knots[1]) ** 1.3 * np.resize([-1, 0.5], knots.shape[1])
    path = cv2.resize(knots, (knots.shape[1] * 10, 2), interpolation=cv2.INTER_CUBIC)
    ys = path[1] * height * 0.35
    xs = (
        x
        + np.linspace(0, width, len(ys))
        + path[0] * width / (loops + 1) * 0.5
        - ys * uniform(0, 0.8)
    )
    points = np.stack([xs, y + ys], 1).astype(np.int32)
    cv2.polylines(
        sheet.ink,
        [points],
        False,
        randint(170, 255),
        max(1, round(sheet.em * uniform(0.04, 0.1))),
        cv2.LINE_AA,
    )


def signature(sheet: Sheet, x: float, baseline: float, room: float) -> None:
    em = sheet.em
    if chance(0.5):
        style = random_style(em * uniform(1.5, 2.8), "cursive")
        style.damage = 0
        names = [wording.rare_word("en").title() for _ in range(randint(1, 3))]
        if line := set_line(names, style, room):
            sheet.paste(line.ink, x, baseline - line.baseline)
    else:
        for part in range(randint(1, 2)):
            scrawl(
                sheet,
                x + part * em * 5,
                baseline - em * 0.5,
                em * uniform(3, 6),
                em * uniform(1, 3),
                randint(4, 12),
            )
    if chance(0.5):
        scrawl(
            sheet,
            x,
            baseline - em * 0.3,
            min(room, em * uniform(4, 10)),
            em * uniform(1, 3),
            randint(1, 2),
        )


def dirt(sheet: Sheet) -> None:
    """Add what handling and copying leave: dust, punch holes, dark edges, streaks, pen marks."""
    em = sheet.em
    if chance(0.3):
        for _ in range(int(log_uniform(3, 500))):
            reach = (int(log_uniform(0.7, em * 0.09)), int(log_uniform(0.7, em * 0.09)))
            cv2.ellipse(
                sheet.ink,
                (randint(0, SIDE), randint(0, SIDE)),
                reach,
                uniform(0, 180),
                0,
                360,
                randint(150, 255),
                -1,
            )
    for _ in range(randint(1, 6) * chance(0.2)):  # hairs, flecks and staple marks
        corners = grain(randint(2, 5), 2) * em * uniform(0.05, 0.25) + (
            randint(0, SIDE),
            randint(0, SIDE),
        )
        cv2.polylines(
            sheet.ink, [corners.astype(np.int32)], False, randint(130, 255), randint(1, 5)
        )
    if chance(0.07):
        x, y = randint(0, SIDE - 50), randint(0, SIDE - 50)
        patch = sheet.ink[y : y + randint(30, 300), x : x + randint(30, 700)]
        patch[
            grain(*patch.shape, randint(1, 3)) + clouds(*patch.shape, 40, 60) * 0.6
            > uniform(1.7, 2.6)
        ] = 255
    if chance(0.06):
        x = randint(0, SIDE)
        sheet.shade = randint(100, 255)
        sheet.rule(x, 0, x, SIDE, uniform(0.02, 0.07), random.choice((0, 0, 0.4)))
    if chance(0.07):
        scrawl(
            sheet,
            uniform(0, SIDE),
            uniform(0, SIDE),
            em * uniform(1, 6),
            em * uniform(1, 4),
            randint(1, 2),
        )
    for line in random.sample(sheet.lines, min(len(sheet.lines), 2 * chance(0.1))):
        with sheet.drawing("ring"):
            ring(sheet, line)


def ring(sheet: Sheet, line: TrueLine) -> None:
    """Draw a ring round one of a line's words."""
    word, track = random.choice(line.words), line.track
    along, em = (word.start + word.end) / 2, track.size
    centre = (round(track.x + along * track.dx), round(track.y + along * track.dy))
    length = (word.end - word.start) / 2 + em * uniform(0.2, 0.9)
    reach = (round(length), round(em * uniform(0.58, 1.1)))
    degrees = np.degrees(np.arctan2(track.dy, track.dx)) + uniform(-6, 6) * chance(0.5)
    thickness = max(1, round(em * uniform(0.04, 0.11)))
    cv2.ellipse(sheet.ink, centre, reach, degrees, 0, 360, randint(170, 255), thickness)


def edge(sheet: Sheet, margin: float) -> None:
    """Fill part of an empty left margin with punch holes or the dark beyond the paper."""
    if chance(0.4):
        for y in range(randint(0, 300), SIDE, randint(150, 700)):
            cv2.circle(
                sheet.ink,
                (int(margin * 0.4), y),
                int(min(margin * 0.4, sheet.em * uniform(0.5, 1.1))),
                255,
                random.choice((-1, -1, 2)),
            )
        return
    ragged = margin * (
        uniform(0.2, 0.6) + clouds(SIDE, 1, log_uniform(4, 400), 1) * uniform(0, 0.15)
    )
    band = sheet.ink[:, : int(margin)]
    band[np.arange(band.shape[1]) < ragged] = randint(160, 255)
    if chance(0.4):
        band[grain(*band.shape, 2) > uniform(0, 1)] = 0
