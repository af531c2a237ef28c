"""Photographs, charts and diagrams, with their labels and captions."""

import base64
from random import choice, randint, uniform

import cv2

from training.layout.html import words
from training.layout.html.theme import ACCENTS, Theme, css
from training.synth.assets import photographs
from training.synth.dice import chance, log_uniform


def caption(theme: Theme, word: str) -> str:
    word = choice(
        (word,) * 5 + (word.upper(), "Exhibit", "Fig." if word == "Figure" else "Tabelle")
    )
    label = f"{word} {choice(('', '', '', '3-', '2.', 'A'))}{randint(1, 24)}{choice(('.', ':', '.', ':', '', ' –'))}"
    text = (
        words.title(theme.language, 14)
        if chance(0.6)
        else words.phrase(theme.language, 6, 45) + "."
    )
    look = choice(("", "font-weight:700;", "font-weight:700;", "font-style:italic;"))
    style = f"{look}font-size:{uniform(0.8, 1.1)}em;line-height:1.2;margin:{uniform(0.1, 0.7)}em 0;"
    style += f"text-align:{choice(('left', 'center'))}"
    return theme.block(
        "caption",
        f"<span style='font-weight:{choice((400, 700, 700))}'>{label}</span>{choice(('<br>', ' ', ' ', ' ', ' ', ' '))}{text}",
        style,
    )


def photograph(width: float, height: float) -> str:
    small = cv2.resize(choice(photographs()), (160, 120), interpolation=cv2.INTER_AREA)
    data = base64.b64encode(cv2.imencode(".jpg", small)[1]).decode()
    return f'<img src="data:image/jpeg;base64,{data}" style="width:{width}em;height:{height}em">'


def logo(theme: Theme) -> str:
    """Return a picture with a name beside it, which is no heading."""
    name = choice((words.phrase(theme.language, 1, 2).upper(), words.name("en")[:18]))
    style = f"font-size:{uniform(1.4, 3)}em;font-weight:{choice((400, 700))};line-height:1"
    return f'<div style="display:flex;gap:.4em;align-items:center;margin-bottom:1em">{photograph(3.5, 3.5)}{theme.block("paragraph", name, style)}</div>'


def _label(x: float, y: float, text: str, anchor: str = "middle", turn: int = 0) -> str:
    place = f"translate({x} {y}) rotate({turn})"
    return f'<text transform="{place}" text-anchor="{anchor}" fill="currentColor">{text}</text>'


def _chart(language: str, width: float, height: float) -> str:
    """Lengths are in the labels' ems, times ten."""
    step, ticks, count = (
        choice((1, 5, 10, 20, 500, 0.2)),
        randint(3, 8),
        randint(3, max(3, int(width / 55))),
    )
    floor, colour, is_bars = height - 40, css(choice(ACCENTS)), chance(0.55)
    parts = [f'<path d="M45 15V{floor}H{width - 10}" fill="none" stroke="#555"/>']
    grid, unit, shows_values, is_yearly = (
        chance(0.5),
        choice(("", "", "%")),
        chance(0.4),
        chance(0.5),
    )
    for tick in range(ticks + 1):
        y = floor - tick * (floor - 25) / ticks
        parts.append(_label(40, y + 3, f"{tick * step:g}{unit}", "end"))
        parts.append(f'<path d="M45 {y}H{width - 10}" stroke="#ccc"/>' * grid)
    points, room = [], (width - 60) / count
    for at in range(count):
        x, y = 50 + (at + 0.5) * room, uniform(30, floor - 8)
        points.append(f"{x} {y}")
        parts.append(
            _label(x, floor + 13, str(2000 + at) if is_yearly else words.phrase(language, 1, 1)[:9])
        )
        parts.append(
            f'<rect x="{x - room / 3}" y="{y}" width="{room / 1.5}" height="{floor - y}" fill="{colour}"/>'
            * is_bars
        )
        parts.append(_label(x, y - 4, f"{uniform(0, step * ticks):.1f}") * shows_values)
    parts.append(
        f'<path d="M{"L".join(points)}" fill="none" stroke="{colour}" stroke-width="2"/>'
        * (not is_bars)
    )
    parts.append(_label(9, floor / 2, words.phrase(language, 1, 3), turn=-90) * chance(0.5))
    parts.append(_label(width / 2, 10, words.title(language, 5)) * chance(0.4))
    for at in range(randint(0, 3)):
        x = 60 + at * width / 3.5
        parts.append(
            f'<rect x="{x}" y="{height - 14}" width="8" height="8" fill="{css(choice(ACCENTS))}"/>'
        )
        parts.append(_label(x + 12, height - 6, words.phrase(language, 1, 1), "start"))
    return "".join(parts)


def _diagram(language: str, width: float, height: float) -> str:
    parts, last, corner, stray, fill = (
        [],
        "",
        choice((0, 6, 30)),
        choice((0, 9)),
        choice(("#9bd", "#fff")),
    )
    for row in range(int(height / 60)):
        for column in (each for each in range(int(width / 110)) if chance(0.65)):
            x, y = (
                55 + column * 110 + uniform(-stray, stray),
                30 + row * 60 + uniform(-stray, stray),
            )
            parts.insert(
                0, f'<path d="M{last}L{x} {y}" stroke="#555" stroke-width="1.5"/>' * bool(last)
            )
            parts.append(
                f'<rect x="{x - 42}" y="{y - 18}" width="84" height="36" rx="{corner}" fill="{fill}" stroke="#345"/>'
            )
            count = randint(1, 3)
            parts += [
                _label(x, y + 9 + 11 * n - 5.5 * count, words.phrase(language, 1, 3)[:15])
                for n in range(count)
            ]
            last = f"{x} {y}"
    return "".join(parts)


def figure(theme: Theme, width_ems: float) -> str:
    width = width_ems * uniform(0.55, 1)
    height = min(width * uniform(0.4, 0.8), log_uniform(9, 22))
    is_titled, is_above = chance(0.25 if theme.kind == "slide" else 0.75), chance(0.3)
    above = caption(theme, "Figure") if is_titled and is_above else ""
    if chance(0.35):
        drawn = photograph(width, height)
    else:
        size = uniform(0.6, 0.95)
        across, down = 10 * width / size, 10 * height / size
        shapes = choice((_chart, _chart, _diagram))(theme.language, across, down)
        style = (
            f"{theme.ink('figure').on(theme.colour)}width:{width}em;height:{height}em;"
            + "border:1px solid #aaa" * chance(0.3)
        )
        drawn = f'<svg viewBox="0 0 {across} {down}" style="{style}"><g font-size="10">{shapes}</g></svg>'
    below = caption(theme, "Figure") if is_titled and not is_above else ""
    return f'<div style="break-inside:avoid;margin:.8em 0">{above}<div style="text-align:center">{drawn}</div>{below}</div>'
