"""Chooses the scale and the direction in which a page's ink is looked at."""

from statistics import median

import numpy as np

from everypage.layout.page.phrases import main_angle
from everypage.model.pixels import plainest
from everypage.page.first_reading import FirstReading
from everypage.page.ink.frame import Frame
from everypage.page.ink.view import View
from everypage.page.textlayer.belief import Stored
from everypage.sources.sheet import Sheet

USUAL_EM_POINTS, EM_POINTS = 11.0, (7.0, 20.0)  # where there are few words; and the range
FEWEST_WORDS = 5
EM_PIXELS = 16.0  # of a scan's text in the view; the sorter knows 12 to 21
VIEW_PIXELS = 16_000_000


def view_of(sheet: Sheet, stored: Stored, first: FirstReading | None) -> tuple[Frame, View]:
    recognised = first.reading.words if first else []
    words = stored.words + recognised
    em = median(word.size for word in words) if len(words) >= FEWEST_WORDS else USUAL_EM_POINTS
    if stored.pictures:
        (shown, rest), scale = stored.pictures, stored.pictures[0].scale
        em = float(np.clip(em, *EM_POINTS))
    else:
        assert first
        shown = rest = first.picture
        scale = min(
            EM_PIXELS / em, 2 * shown.scale, (VIEW_PIXELS / sheet.width / sheet.height) ** 0.5
        )
    height = min(sheet.height, len(shown.pixels) / scale) if stored.pictures else sheet.height
    frame = Frame(sheet.width, height, scale, main_angle(words), shown.top)
    left = plainest(frame.levelled(rest))
    whole = left if shown is rest else frame.levelled(shown)
    return frame, View(
        whole, left, max(6.0, em * scale), frame.boxes(recognised), frame.boxes(stored.words)
    )
