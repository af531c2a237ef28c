"""Chooses the scale and the direction in which a page's ink is looked at."""

from statistics import median

from everypage.layout.page.phrases import main_angle
from everypage.model.pixels import Picture, plainest
from everypage.model.records import Word
from everypage.page.ink.frame import Frame
from everypage.page.ink.view import View

USUAL_EM_POINTS, EM_POINTS = 11.0, (7.0, 20.0)  # where there are few words; and the range
FEWEST_WORDS = 5
EM_PIXELS = 16.0  # of a scan's text in the view; the sorter knows 12 to 21
VIEW_PIXELS = 16_000_000
CLEAN_FIGURE = 99.5  # in confidence; one with a stroke through it is less sure


def text_size(words: list[Word]) -> float:
    return median(word.size for word in words) if len(words) >= FEWEST_WORDS else USUAL_EM_POINTS


def view_of(
    picture: Picture, is_backdrop: bool, stored: list[Word], recognised: list[Word], em: float
) -> tuple[Frame, View]:
    """`em` is that of the page's text, in points. A backdrop is looked at as it was drawn."""
    if is_backdrop:
        scale, em = picture.scale, min(max(em, EM_POINTS[0]), EM_POINTS[1])
    else:
        scale = min(EM_PIXELS / em, 2 * picture.scale, (VIEW_PIXELS / picture.box.area) ** 0.5)
    frame = Frame(picture.box, scale, main_angle(stored + recognised))
    unsure = [word for word in recognised if _is_unsure_figure(word)]
    boxes = (frame.boxes(each) for each in (recognised, stored, unsure))
    return frame, View(plainest(frame.levelled(picture)), max(6.0, em * scale), *boxes)


def _is_unsure_figure(word: Word) -> bool:
    return word.confidence < CLEAN_FIGURE and not word.struck and any(map(str.isdigit, word.text))
