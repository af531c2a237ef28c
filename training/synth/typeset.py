"""Sets words in a line of ink, and records where each word lies and what it should be read as."""

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import randint, uniform

import cv2
import numpy as np

from everypage.model.pixels import Grey
from everypage.ocr.read.alphabet import CLASS_OF, FOREIGN, ILLEGIBLE, SUBSCRIPTS, SUPERSCRIPTS
from training.synth import pen
from training.synth.dice import chance, clouds, grain, weighted
from training.synth.faces import EM, Face, Glyph, random_face, relative
from training.synth.scripts import LIGATURES, OLD_STYLE_DIGITS, VARIANTS

BASELINE, HEIGHT, MARGIN = int(EM * 1.25), int(EM * 1.85), EM // 3
JOINS = re.compile("|".join(LIGATURES))
LINK = re.compile(r"\w@\w|www\.|://")
NOT_GREEK = re.compile("[^µα-ω]+")  # many Greek capitals cannot be told from Latin ones
OLD_STYLE = str.maketrans("0123456789", OLD_STYLE_DIGITS)
RAISED = dict(zip(SUPERSCRIPTS + "⁻⁺", "0123456789–+", strict=True))
KERNED = {a + b for a in "TVWYPF" for b in "aeoruycsA.,-"} | {a + b for a in "AL" for b in "TVWY'"}
KERNED |= {a + b for a in "rvwy7" for b in ".,"} | {"11", ".4", ".1", ",1", ",4", "1.", ".7"}
KERNED |= {"(1", "[0", "1]"}


@dataclass
class Style:
    """How a block is set. Lengths other than `size` are in ems."""

    face: Face
    size: float  # pixels to the em on the sheet
    stretch: float = 1.0
    tracking: float = 0.0
    word_space: float = 1.0  # as a multiple of the face's own
    case: str = ""  # upper, title or small
    wobble: float = 0.0  # how far a letter strays from the baseline
    jostle: float = 0.0  # and from its place in the word, as when a screen's widths are printed
    uneven: float = 0.0  # how much paler some letters are struck
    hairlines: float = 0.0  # how much of the thin strokes is lost
    slant: float = 0.0
    smear: int = 0  # pixels by which strokes are widened, as a till makes bold
    fine: bool = True  # kerning, ligatures and curled quotes
    old_style: bool = False
    loose_quotes: bool = False  # large, and set off by a thin space, as in old books
    emphasis: float = 0.0  # the share of words in another cut, or underlined
    damage: float = 0.004  # the share of words that are blotted or smudged
    struck: float = 0.0  # the share of words at which a strike starts
    left_set: bool = False  # points and commas stand at the left of a wide cell, as on some tills
    cell: float = 0.0  # the width of a comb's boxes, in which each sign is centred
    pen: int = 0  # the pixels of a pen that writes the figures; 0 takes them from the face
    boxes: tuple[float, bool, int] | None = None  # how `pen.box` draws them, if the face does not

    @property
    def by_hand(self) -> bool:
        return self.face.role in ("hand", "cursive")


@dataclass
class SetWord:
    label: str
    start: float
    end: float
    styles: tuple[bool | None, ...] = ()  # in the order of STYLES; None where it is not known


@dataclass
class SetLine:
    """Ink at the style's size. Word positions and the baseline are in its pixels."""

    ink: Grey
    baseline: float
    words: list[SetWord] = field(default_factory=list)


def random_style(size: float, role: str) -> Style:
    style = Style(random_face(role), size, fine=chance(0.6), old_style=chance(0.12))
    style.loose_quotes = style.fine and chance(0.3)
    style.stretch = uniform(0.93, 1.07) if chance(0.8) else uniform(0.7, 1.25)
    style.tracking = uniform(
        *weighted({(0, 0): 58, (-0.06, 0.06): 35, (0.06, 0.3): 4, (0.3, 0.6): 1.5})
    )
    style.word_space = uniform(*weighted({(0.55, 0.85): 8, (0.85, 1.3): 72, (1.3, 3): 20}))
    style.jostle = uniform(0.01, 0.04) * (chance(0.1) and style.word_space > 0.9)
    style.case = random.choices(("", "upper", "title", "small"), (76, 16, 7, 1.5))[0]
    style.emphasis = random.choice((0, 0, 0.03, 0.2))
    style.struck = 0.12 if chance(0.16) else 0
    style.left_set = style.face.fixed_pitch and chance(0.25)
    if chance(0.7):
        style.boxes = (uniform(0.62, 1.1), chance(0.25), randint(2, 4))
    style.slant = 0.2 if chance(0.02) else 0
    style.hairlines = uniform(0.3, 0.9) if role in ("office", "text") and chance(0.14) else 0
    if role == "dots":
        style.stretch = random.choices(
            (uniform(0.75, 1.1), uniform(0.45, 0.75), uniform(1.4, 2)), (8, 1.5, 1)
        )[0]
        style.tracking, style.fine = max(0, style.tracking), False
        style.smear = randint(2, 4) * chance(0.3)
    if role == "typewriter" and chance(0.25):
        style.stretch = uniform(0.6, 0.85)
    elif role == "typewriter" and chance(0.5):
        style.wobble, style.uneven = uniform(0, 0.025), uniform(0, 0.55)
    if style.by_hand:
        style.wobble, style.slant = uniform(0.01, 0.06) * (role == "hand"), uniform(-0.1, 0.3)
        style.case = "" if role == "cursive" or style.case == "small" else style.case
        style.word_space, style.emphasis = uniform(1.2, 2.2), 0
        style.pen = randint(2, 5) * chance(0.6)
    return style


def set_line(words: Iterable[str], style: Style, room: float) -> SetLine | None:
    """Set as many words as fit in `room` sheet pixels."""
    zoom = style.size / EM
    limit = room / (zoom * style.stretch)
    canvas = np.zeros((HEIGHT, int(limit) + 2 * MARGIN + 2 * EM), np.uint8)
    space = style.face.space
    gap = space if style.face.fixed_pitch else max(0.14 * EM, space * style.word_space)
    placed: list[SetWord] = []
    x, strikes = float(MARGIN), list[list[SetWord]]()
    for text in words:
        other_cut = style.emphasis and chance(style.emphasis) and style.face.role != "dots"
        face = relative(style.face) if other_cut and chance(0.7) else style.face
        text = face.plain(_cased(text, style.case))
        glyphs = _glyphs(text, face, style)
        width = sum(glyph.advance for glyph in glyphs) + style.tracking * EM * len(glyphs)
        if width <= 0:  # a sign that this face leaves empty
            continue
        if x + width > limit + MARGIN:
            keep = int(len(text) * (limit + MARGIN - x) / width) - 2
            if keep > 1 and text[: keep + 2].isalpha() and (not placed or chance(0.3)):
                text = text[:keep] + "-"
                placed.append(_put(canvas, text, _glyphs(text, face, style), x, style)[0])
                placed[-1].styles = _styles(face, style, is_struck=False)
            break
        word, end = _put(canvas, text, glyphs, x, style)
        goes_on = bool(placed and placed[-1].styles[0]) and chance(0.7)
        is_struck = (goes_on or chance(style.struck)) and any(map(str.isalnum, word.label))
        word.styles = _styles(face, style, is_struck)
        if is_struck:
            strikes += [[]] * (not goes_on)
            strikes[-1] = [*strikes[-1], word]
        if (other_cut and face is style.face) or (LINK.search(text) and chance(0.5)):
            underline(canvas, word.start, word.end + gap * chance(0.5), BASELINE, EM)
        placed.append(word)
        extra = (chance(0.3) and text[-1] in ".:") or (style.face.fixed_pitch and chance(0.05))
        x = max(end, word.end - 0.05 * EM) + gap * (1 + extra) + max(0, style.tracking) * EM * 1.2
    if not placed:
        return None
    for run in strikes:
        _strike(canvas, run[0].start, run[-1].end)
    ink = _distorted(canvas[:, : int(placed[-1].end) + MARGIN], style)
    size = (max(2, round(ink.shape[1] * zoom * style.stretch)), max(2, round(HEIGHT * zoom)))
    for word in placed:
        word.start, word.end = (x * size[0] / ink.shape[1] for x in (word.start, word.end))
    how = cv2.INTER_AREA if zoom * style.stretch < 0.6 else cv2.INTER_LINEAR
    return SetLine(
        np.asarray(cv2.resize(ink, size, interpolation=how)), BASELINE * size[1] / HEIGHT, placed
    )


def underline(ink: Grey, start: float, end: float, baseline: float, em: float) -> None:
    top = int(baseline + em * uniform(0.02, 0.2))
    ink[top : top + max(1, int(em * uniform(0.03, 0.08))), int(start) : int(end)] = 255


def _strike(canvas: Grey, start: float, end: float) -> None:
    """Strike words out as a word processor does, once or twice, or with a pen."""
    y, by_pen = BASELINE - EM * uniform(0.18, 0.38), chance(0.4)
    xs = np.linspace(start, end, 5) + by_pen * EM * uniform(-0.1, 0.2) * np.linspace(-1, 1, 5)
    ys = y + by_pen * EM * (np.linspace(-1, 1, 5) * uniform(-0.14, 0.14) + grain(1, 5)[0] * 0.015)
    tone, thickness = 255 if chance(0.7) else randint(170, 255), randint(1, 4 if by_pen else 3)
    strokes = [np.c_[xs, ys + rise] for rise in ((0,) if chance(0.9) else (-0.06 * EM, 0.06 * EM))]
    if chance(0.4):
        strokes, thickness = crossing_out(start, end), randint(2, 4)
    line = np.zeros_like(canvas)
    cv2.polylines(
        line, [each.astype(np.int32) for each in strokes], False, tone, thickness, cv2.LINE_AA
    )
    np.maximum(canvas, line, out=canvas)


def crossing_out(start: float, end: float) -> list[np.ndarray]:
    """Return the strokes of an X, of one long slash, or of a scribble."""

    def height(is_high: bool) -> float:
        return BASELINE - EM * (uniform(0.5, 0.95) if is_high else uniform(-0.3, 0.15))

    if chance(0.4):
        xs = np.arange(start - 0.1 * EM, end + 0.3 * EM, EM * uniform(0.15, 0.5))
        return [np.array([(x, height(at % 2 == 0)) for at, x in enumerate(xs)])]
    ends = [(start - EM * uniform(-0.05, 0.25), end + EM * uniform(-0.05, 0.25)) for _ in range(2)]
    rising = [False] if chance(0.2) else [False, True]
    return [
        np.array([(left, height(falls)), (right, height(not falls))])
        for (left, right), falls in zip(ends, rising, strict=False)
    ]


def _styles(face: Face, style: Style, is_struck: bool) -> tuple[bool | None, ...]:
    if style.by_hand:
        return is_struck, None, None, None
    return (
        is_struck,
        style.smear > 0 or face.bold,
        face.slanted or style.slant > 0,
        face.fixed_pitch,
    )


def _cased(text: str, case: str) -> str:
    raised = len(text) if case == "upper" else 1 if case else 0
    return NOT_GREEK.sub(lambda found: found[0].upper(), text[:raised]) + text[raised:]


def _glyphs(text: str, face: Face, style: Style) -> list[Glyph]:
    drawn = text
    if style.fine and not face.fixed_pitch and style.tracking < 0.04 and style.case != "small":
        drawn = JOINS.sub(lambda m: j if (j := LIGATURES[m[0]]) in face.characters else m[0], drawn)
    if style.old_style and OLD_STYLE_DIGITS[0] in face.characters:
        drawn = drawn.translate(OLD_STYLE)
    glyphs = []
    for at, character in enumerate(drawn):
        if character in RAISED:
            glyph = _shrunk(face.glyph(RAISED[character]), uniform(0.58, 0.68), 0.34)
        elif character in SUBSCRIPTS:
            digit = face.glyph(str(SUBSCRIPTS.index(character)))
            glyph = _shrunk(digit, uniform(0.58, 0.72), -uniform(0.1, 0.2))
        elif style.pen and character in pen.STROKES:
            glyph = pen.written(character, style.pen)
        elif style.boxes and character in "☐☒":
            glyph = pen.box(character == "☒", *style.boxes)
        elif character == "•" and chance(0.25):
            glyph = pen.disc(uniform(0.3, 0.85))
        elif style.left_set and character in ".,":
            glyph = face.glyph(character)._replace(left=1)
        elif style.case == "small" and character != _cased(character, "upper") and character != "ß":
            glyph = _shrunk(face.glyph(character.upper()), 0.78, 0)
        elif character in "thsnrd" and style.fine and re.fullmatch(r"\d+(th|st|nd|rd)", text):
            glyph = _shrunk(face.glyph(character), 0.65, 0.3)
        else:
            glyph = face.glyph(
                _variant(character, at, style) if character in VARIANTS else character
            )
        if style.loose_quotes and character in "'\"" and at in (0, len(drawn) - 1):
            glyph = _quote_of_commas(face, 1 + (character == '"'), opens=not at)
            thin = round(EM * uniform(0, 0.25))
            glyph = glyph._replace(left=glyph.left + thin * (at > 0), advance=glyph.advance + thin)
        if style.fine and not face.fixed_pitch and drawn[at : at + 2] in KERNED:
            glyph = glyph._replace(advance=glyph.advance - EM * uniform(0.02, 0.1))
        if style.cell:
            left = round((style.cell * EM - glyph.ink.shape[1]) / 2)
            glyph = glyph._replace(left=left, advance=style.cell * EM)
        glyphs.append(glyph)
    return glyphs


def _variant(character: str, at: int, style: Style) -> str:
    if character == "'":
        return "‘’"[at > 0] if style.fine else character
    if character == '"':
        return "“”"[at > 0] if style.fine else character
    return (
        random.choice(VARIANTS[character])
        if chance(0.01 if character == "-" else 0.5)
        else character
    )


def _quote_of_commas(face: Face, count: int, opens: bool) -> Glyph:
    """Metal type had no quotation marks of its own: commas were raised, or turned over."""
    comma = _shrunk(face.glyph(","), uniform(1, 1.45), 0).ink
    ink = np.tile(np.pad(comma, ((0, 0), (0, randint(1, 4)))), count)
    top = -round(EM * uniform(0.66, 0.78))
    return Glyph(ink[::-1, ::-1] if opens else ink, 2, top, ink.shape[1] + 3)


def _shrunk(glyph: Glyph, scale: float, rise: float) -> Glyph:
    height, width = (max(1, round(side * scale)) for side in glyph.ink.shape)
    ink = np.asarray(cv2.resize(glyph.ink, (width, height), interpolation=cv2.INTER_AREA))
    top = round(glyph.top * scale - rise * EM)
    return Glyph(ink, round(glyph.left * scale), top, glyph.advance * scale * 1.03)


def _put(
    canvas: Grey, text: str, glyphs: list[Glyph], start: float, style: Style
) -> tuple[SetWord, float]:
    spans = []
    for ink, left, top, advance in glyphs:
        aside = random.gauss(0, style.jostle * EM) if style.jostle else 0
        x, y = max(0, round(start + aside) + left), BASELINE + top
        if style.hairlines:
            ink = _without_hairlines(ink, style.hairlines)
        if style.wobble:
            y += round(random.gauss(0, style.wobble * EM))
        y = max(0, y)
        target = canvas[y : y + ink.shape[0], x : x + ink.shape[1]]
        if target.shape != ink.shape:
            ink = ink[: target.shape[0], : target.shape[1]]
        if style.uneven:
            ink = (ink * (1 - style.uneven * random.random() ** 2)).astype(np.uint8)
        np.maximum(target, ink, out=target)
        spans.append((x, x + ink.shape[1]))
        start += advance + style.tracking * EM
    text = _cased(text, "upper") if style.case == "small" and "ß" not in text else text
    label = "".join(c if c in CLASS_OF else FOREIGN for c in text)
    if chance(style.damage) and len(spans) == len(label) > 1:
        label = _spoil(canvas, label, spans, whole=style.damage > 0.5)
    return SetWord(label, spans[0][0], max(end for _, end in spans)), start


def _without_hairlines(ink: Grey, strength: float) -> Grey:
    """Weaken thin strokes, such as the bar of an e, as worn type and poor copiers do."""
    stems = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    if np.count_nonzero(stems > 127) * 2 < np.count_nonzero(ink > 127):  # all of it is thin
        return ink
    lost = min(1.0, strength * uniform(0.3, 1.5))
    return np.asarray(cv2.addWeighted(ink, 1 - lost, stems, lost, 0))


def _spoil(canvas: Grey, label: str, spans: list[tuple[int, int]], whole: bool) -> str:
    """Hide some letters under a blot or a smear, and label them as illegible."""
    if not whole and chance(0.3):  # blacked out
        top, bottom = BASELINE - EM * uniform(0.75, 0.95), BASELINE + EM * uniform(0.1, 0.3)
        canvas[int(top) : int(bottom), max(0, spans[0][0] - 2) : spans[-1][1] + 2] = 255
        return ILLEGIBLE
    whole = whole or chance(0.3)
    first = 0 if whole else randint(0, len(spans) - 1)
    last = len(spans) - 1 if whole else min(len(spans) - 1, first + randint(0, 4))
    start, end = spans[first][0], max(spans[last][1], spans[first][0] + 2)
    if whole or chance(0.25):
        part = canvas[:, max(0, start - 4) : end + 4]
        smear = cv2.GaussianBlur(
            part, (0, 0), EM * uniform(0.16, 0.3), sigmaY=EM * uniform(0.1, 0.2)
        )
        part[:] = cv2.convertScaleAbs(smear, alpha=uniform(1, 2.2))
    else:
        shade, middle = 255 if chance(0.75) else randint(140, 255), BASELINE - int(EM * 0.33)
        reach = (int((end - start) / 2 + EM * uniform(0.02, 0.1)), int(EM * uniform(0.45, 0.62)))
        cv2.ellipse(canvas, ((start + end) // 2, middle), reach, uniform(-8, 8), 0, 360, shade, -1)
        if chance(0.3):
            canvas[middle - reach[1] : middle + reach[1], start:end] = shade
    return label[:first] + ILLEGIBLE + label[last + 1 :]


def _distorted(ink: Grey, style: Style) -> Grey:
    if style.smear:
        ink = np.asarray(cv2.dilate(ink, np.ones((1, style.smear), np.uint8)))
    if not style.slant and not style.by_hand:
        return ink
    height, width = ink.shape
    ys, xs = np.mgrid[:height, :width].astype(np.float32)
    xs += (ys - BASELINE + EM * 0.33) * np.float32(style.slant)
    if style.by_hand:
        xs += clouds(height, width, EM * 0.4, EM * 0.4) * (EM * 0.04)
        ys += clouds(height, width, EM * 0.5, EM * 0.7) * (EM * 0.05)
    return np.asarray(cv2.remap(ink, xs, ys, cv2.INTER_LINEAR))
