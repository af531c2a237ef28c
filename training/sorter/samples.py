"""Marks up sheets, and cuts out their leftover ink with the product's own code."""

import random
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from random import choice, randint, uniform

import cv2
import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Flags, Grey
from everypage.ocr.read.alphabet import ILLEGIBLE, STYLES
from everypage.page.ink.patches import Patch, patches_of
from everypage.page.ink.sorter import HARMLESS, KINDS, ON_WORDS, described
from everypage.page.ink.view import View
from everypage.page.textlayer.words import grouped
from everypage.sources.pdf.file import PdfFile
from training.sorter.marks import MARKS
from training.sorter.pen import Edges, NoRoom, Pen
from training.synth.blocks import compose
from training.synth.dice import chance, weighted
from training.synth.sheet import SIDE, Sheet
from training.synth.wear import wear

# What is not labelled, and the kinds that it may be.
FOUND, EITHER_WAY = len(KINDS), len(KINDS) + 1
ALLOWED = {
    FOUND: (*HARMLESS, "writing", "bullet"),  # on a real page
    EITHER_WAY: KINDS,
}
SIGNS = {"☐": "box", "☒": "ticked", "•": "bullet", "-": "dash", "–": "dash", "—": "dash"}
TELLING_SHARE = 0.2  # of a patch; so much of something meaningful makes it that
ON_WORDS_SHARE = 0.12  # among a word's own ink, which hides much of a stroke through it
MOST_HARMLESS, UNSURE_WORDS = 34, 14  # patches from one sheet; and clean words among them
Sample = tuple[Grey, Flags]


def samples(documents: list[Path]) -> Iterator[Sample]:
    """`documents` are typed PDFs whose pages serve as backgrounds too."""
    real = _real_sheets(documents)
    behind = None
    while True:
        is_real = bool(documents) and chance(0.2)
        page = Pen(*next(real), []) if is_real else Pen(*_drawn_sheet())
        sheet, words = page.sheet, page.words
        for _ in range(randint(2, 12)):
            with suppress(NoRoom):
                weighted(MARKS)(page)
        visible = [word for word in words if word not in page.covered]
        view = (
            _typed(page, visible)
            if chance(0.7 if is_real else 0.25)
            else _scanned(page, visible, behind)
        )
        behind = sheet.letters
        kinds = cv2.resize(
            _spread(sheet.kinds), view.rest.shape[::-1], interpolation=cv2.INTER_NEAREST
        )
        labelled = [(patch, _allowed(kinds, patch, view)) for patch in patches_of(view)]
        random.shuffle(labelled)
        harmless = 0
        for patch, allowed in labelled:
            harmless += (is_harmless := "clutter" in allowed or allowed[0] in HARMLESS)
            if allowed != KINDS and not (is_harmless and harmless > MOST_HARMLESS):
                yield described(view, patch), np.isin(KINDS, allowed)


def _drawn_sheet() -> tuple[Sheet, list[Edges], list[Edges]]:
    """Return a sheet, the words that were read and its figures. The rest are labelled."""
    sheet, words, figures = compose(), [], []
    sheet.shade = 255
    sheet.kinds[sheet.letters > 0] = EITHER_WAY
    for line in sheet.lines:
        track, is_lost = line.track, chance(0.04)
        for word in line.words:
            ends = np.array([word.start, word.end])[:, None] * [track.dx, track.dy] + [
                track.x,
                track.y,
            ]
            half = np.abs([track.dy, track.dx]) * track.size / 2
            edges = (*(ends.min(0) - half), *(ends.max(0) + half))
            area = sheet.area(*np.add(edges, [-2, -3, 2, 5]))
            kind = SIGNS.get(
                word.label,
                "writing"
                if any(map(str.isalnum, word.label)) or not word.label.isascii()
                else None,
            )
            is_whole = min(edges) > 0 and max(edges) < SIDE
            if ILLEGIBLE in word.label or not is_whole or word.styles[STYLES.index("struck")]:
                sheet.kinds[area] = EITHER_WAY
                words += [edges] if is_whole else []
            elif kind and (
                is_lost
                or chance(
                    0.5
                    if word.label in SIGNS
                    else 0.15
                    if len(word.label) < 3 and len(line.words) == 1
                    else 0.01
                )
            ):
                sheet.kinds[area][sheet.letters[area] > 0] = KINDS.index(kind)
                sheet.letters[area] = 0
            else:
                sheet.kinds[area][sheet.letters[area] > 0] = KINDS.index("clutter")
                words.append(edges)
                figures += [edges] * any(map(str.isdigit, word.label))
    return sheet, words, figures


def _real_sheets(documents: list[Path]) -> Iterator[tuple[Sheet, list[Edges]]]:
    while True:
        path = choice(documents)
        with closing(PdfFile(lambda: path.open("rb"), None)) as file:  # noqa: B023
            for _ in range(6):
                with closing(file.sheet(random.randrange(file.page_count()))) as page:
                    if not (layer := page.text_layer()):
                        continue
                    words = grouped(layer, np.arange(len(layer.text))).words
                    em = float(np.clip(np.median([word.size for word in words]), 8, 16))
                    scale = uniform(27, 34) / em
                    side = SIDE / scale
                    x, y = (uniform(0, max(0, whole - side)) for whole in (page.width, page.height))
                    window = Box(x, y, x + side + 1, y + side + 1)
                    whole, rest = (
                        page.picture(scale, window, hiding).pixels[:SIDE, :SIDE]
                        for hiding in ((), range(len(layer.run_sizes)))
                    )
                sheet = Sheet(
                    em * scale,
                    "en",
                    "office",
                )
                sheet.ink, sheet.letters, sheet.backdrop = (
                    255 - whole,
                    cv2.absdiff(whole, rest),
                    255 - rest,
                )
                sheet.kinds[cv2.morphologyEx(rest, cv2.MORPH_GRADIENT, np.ones((5, 5))) > 5] = FOUND
                boxes = (np.array([word[1:5] for word in words]) - [x, y, x, y]) * scale
                yield (
                    sheet,
                    [
                        tuple(box)
                        for box in boxes.tolist()
                        if max(box[:2]) < SIDE and min(box[2:]) > 0
                    ],
                )


def _typed(page: Pen, words: list[Edges]) -> View:
    sheet, zoom = page.sheet, uniform(12, 21) / page.em
    under = sheet.backdrop
    under = (
        cv2.medianBlur(sheet.ink[::4, ::4].copy(), 15).repeat(4, 0).repeat(4, 1)
        if under is None
        else under
    )
    ink = np.maximum(np.where(sheet.letters > 0, under, sheet.ink), page.marks.ink)
    rest = cv2.resize(255 - ink, None, None, zoom, zoom, cv2.INTER_AREA)
    return View(rest, sheet.em * zoom, np.zeros((0, 4)), np.reshape(words, (-1, 4)) * zoom)


def _scanned(page: Pen, words: list[Edges], behind: Grey | None) -> View:
    sheet, side = page.sheet, round(SIDE * uniform(13, 19) / page.em)
    scan = cv2.resize(wear(sheet.ink, sheet.em, behind), (side, side), interpolation=cv2.INTER_AREA)
    boxes = np.reshape(words, (-1, 4))
    boxes = boxes + np.random.normal(0, sheet.em * uniform(0.01, 0.06), boxes.shape)
    zoom = side / SIDE
    for box in boxes:  # the reader takes a close ring into its word
        around = sheet.kinds[sheet.area(*(box + sheet.em * np.array([-0.4, 0, 0.4, 0])))]
        if KINDS.index("ring") in around and chance(0.6):
            box += sheet.em * np.random.uniform(0, 1, 4) * [-0.5, -0.15, 0.5, 0.15]
    is_spoilt = np.array([word in page.spoilt for word in words], np.bool_)
    # The reader takes some of a cross into its word too.
    boxes[is_spoilt] += sheet.em * np.random.uniform(0, 1, 4) * [-0.3, -0.1, 0.3, 0.1]
    is_figure = np.array([word in page.figures for word in words], np.bool_)
    odds = np.random.uniform(0, 1, len(words)) * np.where(is_figure, 0.02, 1) * ~is_spoilt
    unsure = boxes[np.argsort(odds)[: UNSURE_WORDS + is_spoilt.sum()]]
    em = sheet.em * zoom * uniform(0.85, 1.15)
    return View(scan, em, boxes * zoom, np.zeros((0, 4)), unsure * zoom)


def _spread(kinds: Grey) -> Grey:
    """Ink spreads a little beyond what was drawn."""
    return np.where(kinds > 0, kinds, cv2.dilate(kinds, np.ones((5, 5), np.uint8)))


def _allowed(kinds: Grey, patch: Patch, view: View) -> tuple[str, ...]:
    shares = np.bincount(kinds[patch.area][patch.mask], minlength=EITHER_WAY + 1) / patch.mask.sum()
    meaningful = len(HARMLESS) + int(shares[len(HARMLESS) : len(KINDS)].argmax())
    kind = meaningful if shares[meaningful] > TELLING_SHARE else int(shares.argmax())
    if patch.is_solid and kind == KINDS.index("writing") and shares[kind] < 0.6:
        return HARMLESS  # the ground of some writing
    if patch.is_in_words:
        found = [name for name in ON_WORDS if shares[KINDS.index(name)] > ON_WORDS_SHARE]
        is_unclear = shares[KINDS.index("smear")] > ON_WORDS_SHARE / 4 or kind == EITHER_WAY
        return tuple(found) or (KINDS if is_unclear else HARMLESS)
    if KINDS[meaningful] == "blackout" and kind == meaningful and not patch.is_solid:
        return KINDS  # its grain or its rim
    if (
        kind == meaningful
        and max(patch.mask.shape) < 0.4 * view.em
        and KINDS[kind] not in ("dash", "bullet")
    ):
        return KINDS  # a dot or a crumb of something, which says nothing of the whole
    return ALLOWED.get(kind) or (KINDS[kind],)
