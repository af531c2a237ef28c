"""Reads a PDF page's characters out of PDFium, a whole page to each kind of call."""

import ctypes
import math
import re
from collections.abc import Callable, Iterable
from ctypes import c_int, c_uint, c_void_p
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from everypage.model import limits
from everypage.model.pixels import Flags, Floats, Integers
from everypage.sources.pdf.calls import address, unchecked, written_by
from everypage.sources.pdf.fonts import Fonts
from everypage.sources.pdf.objects import BLANK_POINTS, fill_colours
from everypage.sources.pdf.symbols import is_pictorial, symbol_meant
from everypage.sources.sheet import PageError, TextLayer

LINE_END_HYPHEN = 2  # PDFium's code for one; no space follows it
SPACES = [9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x202F, 0x3000, 0xFEFF]
IS_SPACE = np.bincount(SPACES, minlength=0x10000) > 0
BOLD_NAME = re.compile(
    r"(?i:bold|black|heavy|demi|[-,]bd|(cm|sf)(ss)?bx|medi(?!um))|[a-z][TO]?BI?$"
)
ITALIC_NAME = re.compile(r"(?i:ital|oblique|[-,](bold)?it\b|(cm|sf)ti)|[a-z][TO]?B?I$")
NARROWEST_SPACE_EMS = 0.14  # justified Calibri's; kerning stays under 0.1
FORCE_BOLD = 1 << 18


_unicode = unchecked(raw.FPDFText_GetUnicode, c_uint, c_void_p, c_int)
_text_object = unchecked(raw.FPDFText_GetTextObject, ctypes.c_size_t, c_void_p, c_int)
_box = unchecked(raw.FPDFText_GetCharBox, c_int, c_void_p, c_int, *[c_void_p] * 4)
_cell = unchecked(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
_origin = unchecked(raw.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, c_void_p, c_void_p)
_matrix = unchecked(raw.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
_font_size = unchecked(raw.FPDFText_GetFontSize, ctypes.c_double, c_void_p, c_int)
_font = unchecked(raw.FPDFTextObj_GetFont, ctypes.c_size_t, c_void_p)


def _filled(function: Callable[..., int], page: int, indices: list[int], outputs: int) -> Floats:
    """Call a function that writes `outputs` doubles, for each character."""
    return written_by(function, [repeat(page), indices], (len(indices), outputs), float)


def text_layer(text_page: Any, to_view: Floats, kept: Fonts) -> tuple[TextLayer, Integers] | None:
    """Return the layer and its runs' objects. `to_view` maps PDF space to the page as shown."""
    count, page = max(0, raw.FPDFText_CountChars(text_page)), address(text_page)
    if count > limits.PAGE_CHARACTERS:
        message = (
            f"This page holds {count:,} characters and the limit is {limits.PAGE_CHARACTERS:,}."
        )
        raise PageError("too-large", message)
    codes = _codes(text_page, count)
    printed = np.flatnonzero(~IS_SPACE[codes.clip(max=0xFFFF)])
    if not len(printed):
        return None
    is_stored_space = IS_SPACE[codes.clip(max=0xFFFF)] & (codes > 13)
    inked_spaces = _inked_spaces(page, np.flatnonzero(is_stored_space), to_view)
    indices, codes = printed.tolist(), codes[printed]
    after_space = np.r_[True, (np.diff(printed) > 1) | (codes[:-1] == LINE_END_HYPHEN)]
    objects = np.fromiter(map(_text_object, repeat(page), indices), np.uintp, len(indices))
    objects, firsts, run_of = np.unique(objects, return_index=True, return_inverse=True)
    turn, shift = to_view[:, :2].T, to_view[:, 2]
    corners = _filled(_box, page, indices, 4)[:, [0, 2, 1, 3]].reshape(-1, 2) @ turn + shift
    corners = np.nan_to_num(corners).clip(-1e6, 1e6)
    boxes = np.c_[np.minimum(corners[::2], corners[1::2]), np.maximum(corners[::2], corners[1::2])]
    sizes, angles = _sizes_and_angles(page, printed[firsts].tolist(), turn)
    if not to_view[0, 1]:
        after_space[
            _after_lost_spaces(
                page, printed, boxes, after_space, run_of, sizes * (angles == 0), abs(to_view[0, 0])
            )
        ] = True
    starts = np.flatnonzero(after_space | np.r_[True, np.diff(run_of) != 0])
    origins = np.full((len(indices), 2), np.nan)
    origins[starts] = _filled(_origin, page, printed[starts].tolist(), 2) @ turn + shift
    fonts = np.fromiter(map(_font, objects.tolist()), np.uintp, len(objects))
    _, font_runs, run_fonts = np.unique(fonts, return_index=True, return_inverse=True)
    names, bold, italic = zip(
        *(_font_facts(text_page, indices[at]) for at in firsts[font_runs]), strict=True
    )
    codes[(codes == LINE_END_HYPHEN) | (codes == 0xAD)] = ord("-")
    codes[(codes > 0x10FFFF) | (codes == 0)] = 0xFFFD
    for at in np.flatnonzero(
        (codes >= 0xF020) & (codes <= 0xF0FF) | np.isin(run_fonts[run_of], _pictorial(names))
    ):
        codes[at] = ord(symbol_meant(names[run_fonts[run_of[at]]], chr(codes[at])))
    text = codes.tobytes().decode("utf-32-le", "surrogatepass")
    layer = TextLayer(
        text,
        boxes,
        origins,
        after_space,
        run_of,
        sizes,
        angles,
        run_fonts,
        fill_colours(objects.tolist())[:, :3],
        list(names),
        list(bold),
        list(italic),
        list(map(kept.notes_on, fonts[font_runs].tolist())),
        inked_spaces,
    )
    return layer, objects


def _after_lost_spaces(
    page: int,
    printed: Integers,
    boxes: Floats,
    after_space: Flags,
    run_of: Integers,
    sizes: Floats,
    unit: float,
) -> Integers:
    """PDFium misses a narrow space that is only a step. It shows between the letters' own widths.

    A run whose size is given as 0 is passed over.
    """
    ems = np.where(sizes > 0, sizes, np.inf)[run_of[1:]]
    gaps = np.where(after_space[1:], 0, (boxes[1:, 0] - boxes[:-1, 2]) / ems)
    beside = np.minimum(np.r_[gaps[1:], 0], np.r_[0, gaps[:-1]]).clip(0)  # wide in spaced type
    is_wide = gaps - beside > np.where(
        np.diff(run_of) != 0, NARROWEST_SPACE_EMS / 3, NARROWEST_SPACE_EMS
    )
    is_spaced_out = np.maximum(np.r_[gaps[1:], 0], np.r_[0, gaps[:-1]]) > 0.8 * gaps
    suspects = np.flatnonzero(is_wide & ~is_spaced_out)
    pairs = printed[np.c_[suspects, suspects + 1]].ravel().tolist()
    cells = written_by(_cell, [repeat(page), pairs], (len(pairs), 4), np.float32, as_one=True)
    return np.asarray(
        suspects[(cells[1::2, 0] - cells[::2, 2]) * unit / ems[suspects] > NARROWEST_SPACE_EMS] + 1
    )


def _codes(text_page: Any, count: int) -> Integers:
    """Take the page's text in one call, and ask again wherever that differs from its characters."""
    units = np.zeros(count + 2, np.uint16)
    buffer = units.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort))
    in_step = raw.FPDFText_GetText(text_page, 0, count, buffer) == count + 1
    codes = units[:count].astype(np.uint32)
    in_step &= not ((codes >> 11) == 0x1B).any()  # surrogates
    again = np.flatnonzero(codes == 0xFFFE).tolist() if in_step else range(count)
    codes[again] = list(map(_unicode, repeat(address(text_page)), again))
    return codes


def _inked_spaces(page: int, spaces: Integers, to_view: Floats) -> Floats:
    """Return the middle of each glyph that claims to be a space and has an outline."""
    left, right, bottom, top = _filled(_box, page, spaces.tolist(), 4).T
    has_ink = np.minimum(right - left, top - bottom) > BLANK_POINTS
    middles = np.c_[left + right, bottom + top][has_ink] / 2
    return np.asarray(middles @ to_view[:, :2].T + to_view[:, 2])


def _pictorial(font_names: Iterable[str]) -> list[int]:
    return [at for at, name in enumerate(font_names) if is_pictorial(name)]


def _sizes_and_angles(page: int, indices: list[int], turn: Floats) -> tuple[Floats, Floats]:
    given = [repeat(page), indices]
    matrices = written_by(_matrix, given, (len(indices), 6), np.float32, as_one=True)
    nominal = np.fromiter(map(_font_size, repeat(page), indices), float, len(indices))
    along, up = (np.nan_to_num(matrices[:, n : n + 2] * nominal[:, None]) @ turn for n in (0, 2))
    angles = np.arctan2(along[:, 1], along[:, 0])
    sizes = np.abs(up[:, 0] * np.sin(angles) - up[:, 1] * np.cos(angles))
    return sizes.clip(0.1, 1e4), np.round(angles * (180 / math.pi), 1)


def _font_facts(text_page: Any, index: int) -> tuple[str, bool, bool]:
    buffer, flags = ctypes.create_string_buffer(256), c_int()
    raw.FPDFText_GetFontInfo(text_page, index, buffer, len(buffer), flags)
    name = buffer.value.decode("latin-1")
    heavy = flags.value > 0 and bool(flags.value & FORCE_BOLD)
    return name, heavy or bool(BOLD_NAME.search(name)), bool(ITALIC_NAME.search(name))
