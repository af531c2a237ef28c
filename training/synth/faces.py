"""Typefaces as glyph pictures, all at one size, so that a line is set by pasting."""

import io
import json
import random
import unicodedata
from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import ImageFont

from everypage.model.pixels import Grey
from training.synth.assets import font_files
from training.synth.dice import chance

EM = 48  # pixels; capitals come out about 0.7 of this


class Glyph(NamedTuple):
    ink: Grey
    left: int
    top: int  # from the baseline, negative upwards
    advance: float


class Face:
    """A font file. With `dots`, it is drawn that many pixels to the em in black and white."""

    def __init__(self, name: str, dots: int = 0, pins: bool = False) -> None:
        facts = _index()[name]
        self.name, self.role = name, facts["role"]
        self.characters = frozenset(facts["characters"])
        self.capitals_only = facts.get("capitals_only", False)
        self.bold, self.slanted = facts.get("bold"), facts.get("slanted", False)  # None: not known
        self._dots, self._pins = facts["pixels"] or dots, pins
        self._font = self._open(self._dots or 100)
        capital, small = (-self._font.getbbox(c, anchor="ls")[1] for c in "Hx")
        self._zoom = EM * 0.7 / (0.75 * capital + 0.25 * min(capital, small / 0.68))
        if not self._dots:
            self._font, self._zoom = self._open(round(100 * self._zoom)), 1.0
        self._glyphs: dict[str, Glyph] = {}
        self.space = self._font.getlength(" ") * self._zoom
        self.fixed_pitch = self._font.getlength("i") == self._font.getlength("m")

    def glyph(self, character: str) -> Glyph:
        if character not in self._glyphs:
            self._glyphs[character] = self._draw(character)
        return self._glyphs[character]

    def plain(self, word: str) -> str:
        """Return the word as this face would have to spell it."""
        if self.capitals_only:
            word = word.upper()
        if self.characters.issuperset(word):
            return word
        return "".join(
            c if c in self.characters or not c.isalpha() else unicodedata.normalize("NFD", c)[0]
            for c in word
        )

    def _open(self, pixels: int) -> ImageFont.FreeTypeFont:
        file = io.BytesIO(font_files()[self.name])
        return ImageFont.truetype(file, pixels, layout_engine=ImageFont.Layout.BASIC)

    def _draw(self, character: str) -> Glyph:
        if character not in self.characters:
            able = faces_with(character)
            if able:
                return random.choice(able).glyph(character)
        mask, (left, top) = self._font.getmask2(character, "1" if self._dots else "L", anchor="ls")
        advance = self._font.getlength(character, "1" if self._dots else "L") * self._zoom
        ink = np.frombuffer(bytes(mask), np.uint8).reshape(mask.size[::-1])
        if not ink.any():
            return Glyph(np.zeros((1, 1), np.uint8), 0, 0, advance)
        if self._dots:
            ink = _enlarged(ink, self._zoom, self._pins)
        x, y, width, height = cv2.boundingRect(ink)
        left, top = round(left * self._zoom) + x, round(top * self._zoom) + y
        if advance - width > EM * 0.55 and not character.isascii():  # a full-width sign
            left, advance = EM // 12, width + EM / 6
        return Glyph(ink[y : y + height, x : x + width], left, top, advance)


def _enlarged(bits: Grey, zoom: float, pins: bool) -> Grey:
    dot = np.full((6, 6), 255, np.uint8)
    if pins:
        dot[0] = dot[[1, 1, 5, 5], [0, 5, 0, 5]] = 0
    large = np.kron((bits > 0).astype(np.uint8), dot)
    size = (max(1, round(bits.shape[1] * zoom)), max(1, round(bits.shape[0] * zoom)))
    return np.asarray(cv2.resize(large, size, interpolation=cv2.INTER_AREA))


@cache
def _index() -> dict[str, dict[str, Any]]:
    return dict(json.loads(font_files()["index.json"]))


@cache
def face(name: str, dots: int = 0, pins: bool = False) -> Face:
    return Face(name, dots, pins)


@cache
def faces_with(character: str) -> list[Face]:
    spare = (face(name) for name, facts in _index().items() if facts["role"] == "fallback")
    return [candidate for candidate in spare if character in candidate.characters]


@cache
def _roles() -> dict[str, tuple[list[str], list[float]]]:
    roles: dict[str, tuple[list[str], list[float]]] = defaultdict(lambda: ([], []))
    for name, facts in _index().items():
        file = name.rpartition("/")[2].lower()
        weight = 0.22 if facts.get("slanted") else 1.0
        weight *= 1.0 if facts.get("regular", True) else 0.35
        weight *= 3 if "liberation2" in name or "termes" in name or "heros-" in name else 1
        weight *= 6 if file.startswith(("12x24", "special-elite", "texgyrecursor")) else 1
        weight *= (
            0.25
            if file.startswith(("cour", "helv", "tim", "lurs", "ncen")) and facts["pixels"]
            else 1
        )
        roles[facts["role"]][0].append(name)
        roles[facts["role"]][1].append(weight)
        if "Liberation" in name or "DejaVuSans" in name:
            roles["hinted"][0].append(name)
            roles["hinted"][1].append(weight)
    return roles


def random_face(role: str) -> Face:
    """Pick a face for a role in fonts.toml, or `hinted` for one that a 200 dpi printer drew."""
    name = random.choices(*_roles()[role])[0]
    if role == "hinted":
        return face(name, random.choice((13, 15, 17, 19, 22, 26)))
    if role == "typewriter" and chance(0.15):
        return face(name, random.choice((20, 24)), chance(0.3))
    return face(name, pins=role == "dots" and chance(0.35))


def relative(of: Face) -> Face:
    """Pick another cut of the same family, such as its bold or italic."""
    names = _roles()[of.role][0] if of.role != "fallback" else [of.name]
    at = names.index(of.name)
    near = [n for n in names[max(0, at - 3) : at + 4] if n.split("/")[0] == of.name.split("/")[0]]
    return face(random.choice(near))
