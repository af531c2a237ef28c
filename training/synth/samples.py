"""Turns worn sheets into what the networks learn from: tiles of page, and strips of lines."""

import random
from collections.abc import Iterator
from dataclasses import replace
from random import gauss, randint, uniform
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from everypage.model.pixels import Grey
from everypage.ocr.find.straighten import (
    PAPER_LEVEL,
    USUAL_PITCH,
    Pyramid,
    Track,
    cut,
    ink_on_paper,
)
from everypage.ocr.read.alphabet import ILLEGIBLE, STYLES
from training.synth.blocks import compose
from training.synth.dice import Floats, chance, log_uniform
from training.synth.sheet import SIDE, Sheet, TrueLine
from training.synth.wear import wear

TILE = 256
STRIP_HEIGHT, STRIP_WIDTH, STRIP_GAP = 32, 512, 16
CORE_EMS = 0.42  # the height of the band that marks a line
LEAST_LIKENESS = 0.56  # a worn line that correlates less with its clean self is beyond reading
FAINTEST_FINDABLE = 0.4


Styles = NDArray[np.int8]  # a row for each of STYLES and a column for each pixel; -1 is not known


class Piece(NamedTuple):
    pixels: Grey
    label: str
    styles: Styles


class Tile(NamedTuple):
    """`core` is at half the tile's resolution and `traits` at an eighth."""

    pixels: Grey
    core: Grey
    traits: Floats  # log size, log pitch, dx, dy, by hand, picture, in a line, left out of the loss


def draw(sheet: Sheet, behind: Grey, tiles: int) -> tuple[list[Tile], list[Piece]]:
    if chance(0.75):
        sheet.turn(gauss(0, 1) if chance(0.87) else uniform(-35, 35))
    scan = wear(sheet.ink, sheet.em, behind, sheet.role in ("dots", "hinted"))
    worn, clean = Pyramid(scan), Pyramid(sheet.letters)
    scale = scan.shape[0] / SIDE
    pieces: list[Piece] = []
    lost = []
    for line in sheet.lines:
        likeness = _likeness(line.track, clean, worn, scale)
        if likeness < FAINTEST_FINDABLE:
            lost.append(line)
        elif likeness > LEAST_LIKENESS and line.track.size * scale > 7.5:
            pieces += _pieces(line, worn, scale)
    if chance(0.5):
        pieces += _piece_of_nothing(sheet, worn, scale)
    return [_tile(sheet, scan, lost) for _ in range(tiles)], pieces


def strips(with_tiles: bool = True) -> Iterator[Tile | Piece]:
    """Yield tiles, and strips in which pieces of several lines stand side by side."""
    waiting: list[Piece] = []
    sheet = compose()
    while True:
        behind, sheet = sheet.letters, compose()
        tiles, pieces = draw(sheet, behind, 4 * with_tiles)
        yield from tiles
        waiting += pieces
        random.shuffle(waiting)
        while len(waiting) > 120:
            yield _packed(waiting)


def _packed(waiting: list[Piece]) -> Piece:
    strip, labels = np.full((STRIP_HEIGHT, STRIP_WIDTH), PAPER_LEVEL, np.uint8), []
    x, styles = randint(0, 8), _unknown(STRIP_WIDTH)
    for at in range(len(waiting) - 1, max(-1, len(waiting) - 60), -1):
        if x + waiting[at].pixels.shape[1] <= STRIP_WIDTH:
            pixels, label, own_styles = waiting.pop(at)
            styles[:, x : x + pixels.shape[1]] = own_styles
            strip[:, x : x + pixels.shape[1]] = pixels
            x += pixels.shape[1] + STRIP_GAP + randint(0, 5)
            labels.append(label)
    return Piece(strip, " ".join(filter(None, labels)), styles)


def _unknown(columns: int) -> Styles:
    return np.full((len(STYLES), columns), -1, np.int8)


def _scaled(track: Track, scale: float) -> Track:
    return Track(
        track.x * scale,
        track.y * scale,
        track.dx,
        track.dy,
        track.length * scale,
        track.size * scale,
        track.pitch,
    )


def _likeness(track: Track, clean: Pyramid, worn: Pyramid, scale: float) -> float:
    before = cut(clean, track, 20, 0, track.length)[4:-5]
    after = cut(worn, _scaled(track, scale), 20, 0, track.length * scale)[4:-5]
    width = min(before.shape[1], after.shape[1])
    first, second = (crop[:, :width].astype(np.float32).ravel() for crop in (before, after))
    first -= first.mean()
    second -= second.mean()
    return abs(float(first @ second)) / (float((first @ first) * (second @ second)) ** 0.5 + 1)


def _as_found(track: Track) -> Track:
    """Return the track with the errors that the finder makes."""
    error = 0.85 if chance(0.88) else 1.7
    sunk = gauss(0, 0.04 * error) * track.size
    bend = tuple(gauss(0, 0.035 * error) * track.size for _ in range(randint(2, 4) * chance(0.3)))
    x, y = track.x - sunk * track.dy, track.y + sunk * track.dx
    size = track.size * np.exp(gauss(0, 0.05 * error))
    pitch = track.pitch * np.exp(gauss(0, 0.07 * error))
    return Track(x, y, track.dx, track.dy, track.length, float(size), float(pitch), bend)


def _pieces(line: TrueLine, worn: Pyramid, scale: float) -> Iterator[Piece]:
    track = _as_found(_scaled(line.track, scale))
    words = [replace(w, start=w.start * scale, end=w.end * scale) for w in line.words]
    widest = (STRIP_WIDTH - 10) * track.step(STRIP_HEIGHT)
    first = 0
    while first < len(words):
        reach, last = widest * (1 if chance(0.6) else uniform(0.1, 0.6)) - track.size, first
        while last + 1 < len(words) and words[last + 1].end - words[first].start < reach:
            last += 1
        before = words[first].start - words[first - 1].end if first else track.size
        after = words[last + 1].start - words[last].end if last + 1 < len(words) else track.size
        start = words[first].start - min(before, track.size) * uniform(0.1, 0.75)
        end = words[last].end + min(after, track.size) * uniform(0.1, 0.75)
        shown, first = words[first : last + 1], last + 1
        labels = [word.label for word in shown]
        if end - start > widest or not all(_on_sheet(line.track, x / scale) for x in (start, end)):
            continue
        pixels = ink_on_paper(cut(worn, track, STRIP_HEIGHT, start, end))
        styles, step = _unknown(pixels.shape[1]), track.step(STRIP_HEIGHT)
        if chance(0.004) and sum(c.islower() for c in "".join(labels)) > 5:
            yield Piece(pixels[::-1, ::-1], " ".join(ILLEGIBLE for _ in labels), styles)
            continue
        for word in (word for word in shown if ILLEGIBLE not in word.label):
            columns = slice(*(max(0, round((x - start) / step)) for x in (word.start, word.end)))
            styles[:, columns] = [[-1 if each is None else each] for each in word.styles]
            if word.styles[0] and not _shows_strike(pixels[:, columns]):
                styles[0, columns] = -1
        yield Piece(pixels, " ".join(labels), styles)


def _shows_strike(word: Grey) -> bool:
    """Wear can take a thin line away."""
    middle = word[STRIP_HEIGHT // 5 : STRIP_HEIGHT * 3 // 4]
    return bool(middle.size and np.mean(middle.max(0) > 2 * PAPER_LEVEL) > 0.9)


def _on_sheet(track: Track, along: float) -> bool:
    x, y, edge = track.x + track.dx * along, track.y + track.dy * along, track.size * 0.45
    return -edge < x < SIDE + edge * 0.3 and edge < y < SIDE - edge


def _piece_of_nothing(sheet: Sheet, worn: Pyramid, scale: float) -> Iterator[Piece]:
    """Yield a crop of rules, pictures or dirt, as the finder might cut by mistake."""
    text = np.zeros((SIDE // 4, SIDE // 4), np.uint8)
    for line in sheet.lines:
        cv2.fillConvexPoly(text, _band(line.track, 1.1, 0.25), 1, shift=4)
    ys, xs = np.nonzero((sheet.ink[::4, ::4] > 100) & (text == 0))
    for _ in range(6 * (len(ys) > 0)):
        at, em = random.randrange(len(ys)), sheet.em * uniform(0.7, 1.3)
        x, y, length = int(xs[at] * 4 - em), int(ys[at] * 4), em * log_uniform(1.5, 8)
        if not text[
            max(0, int(y - em * 0.4) // 4) : int(y + em * 0.4) // 4 + 1,
            max(0, x // 4) : int(x + length) // 4 + 1,
        ].any():
            track = _scaled(Track(x, y + gauss(0, em * 0.15), 1, 0, length, em), scale)
            pixels = ink_on_paper(cut(worn, track, STRIP_HEIGHT, 0, track.length))
            yield Piece(pixels, "", _unknown(pixels.shape[1]))
            return


def _band(track: Track, ems: float, scale: float, shrink: float = 0.0) -> np.ndarray:
    """Return a band's corners in sixteenths of a pixel, `shrink` pixels in from its edges."""
    half = max(0.05, track.size * ems * scale / 2 - shrink)
    spare = max(0, track.size * 0.45 - track.length) * scale / 2  # so that "1" and "-" have a core
    first, last = shrink - spare, track.length * scale - shrink + spare
    x, y, dx, dy = track.x * scale - 0.5, track.y * scale - 0.5, track.dx, track.dy
    corners = ((first, -half), (last, -half), (last, half), (first, half))
    return np.array(
        [((x + u * dx - v * dy) * 16, (y + u * dy + v * dx) * 16) for u, v in corners], np.int32
    )


def _tile(sheet: Sheet, scan: Grey, lost: list[TrueLine]) -> Tile:
    em = log_uniform(8, 22) if chance(0.88) else log_uniform(5.5, 40)
    side = round(SIDE * em / sheet.em)
    scale = side / SIDE
    page = Pyramid(scan).at(len(scan) / side / 1.25)[0]
    left, top = (randint(*sorted((0, side - TILE))) for _ in range(2))
    zoom = side / len(page)
    move = np.array([[zoom, 0, (zoom - 1) / 2 - left], [0, zoom, (zoom - 1) / 2 - top]])
    paper = int(np.median(scan[::16, ::16])) if chance(0.7) else random.choice((255, 255, 30))
    pixels = np.asarray(cv2.warpAffine(page, move, (TILE, TILE), borderValue=paper))
    core, owner = np.zeros((TILE * 2,) * 2, np.uint8), np.zeros((TILE // 8,) * 2, np.uint8)
    traits = np.zeros((len(sheet.lines) + 1, 8), np.float32)
    for number, line in enumerate(sheet.lines[:255], start=1):
        track = _scaled(line.track, 1)
        track.x, track.y = track.x - left / scale, track.y - top / scale
        cv2.fillConvexPoly(core, _band(track, CORE_EMS, scale * 2, 0.5), 255, shift=4)
        cv2.fillConvexPoly(owner, _band(track, CORE_EMS, scale / 8), number, shift=4)
        is_lost = any(line is other for other in lost)
        size, pitch = np.log(track.size * scale / 12), np.log(track.pitch / USUAL_PITCH)
        traits[number] = (size, pitch, track.dx, track.dy, line.by_hand, 0, not is_lost, is_lost)
    shrink = np.array([[scale / 8, 0, -left / 8], [0, scale / 8, -top / 8]])
    maps = traits[owner]
    maps[..., 5] = cv2.warpAffine(sheet.pictures, shrink, owner.shape) > 127
    if side < TILE:  # lines run off the sheet, and their ink with them
        inside = np.s_[-top * 2 : (side - top) * 2, -left * 2 : (side - left) * 2]
        core = np.pad(core[inside], [(s.start, TILE * 2 - s.stop) for s in inside])
    tile = Tile(
        pixels, np.asarray(cv2.resize(core, (TILE // 2,) * 2, interpolation=cv2.INTER_AREA)), maps
    )
    return _quarter_turned(tile, randint(1, 3) if chance(0.2) else 0)


def _quarter_turned(tile: Tile, turns: int) -> Tile:
    pixels, core, traits = (np.rot90(part, turns).copy() for part in tile)
    for _ in range(turns):
        traits[..., 2], traits[..., 3] = traits[..., 3].copy(), -traits[..., 2]
    return Tile(pixels, core, traits.transpose(2, 0, 1))
