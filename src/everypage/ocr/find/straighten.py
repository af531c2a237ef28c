"""Cuts a line of text out of a page: level, at one size, with dark ink made bright.

Training cuts its samples with these same functions.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from everypage.model.pixels import Grey

CROP_EMS = 1.3  # a crop's height: room for accented capitals and descenders
USUAL_PITCH = 0.5  # ems a character in ordinary prose
PITCH_CORRECTION = 0.7  # how far condensed and wide print is stretched back towards the usual
WIDTH_BOOST = 1.06  # narrow letters need a frame each
PAPER_LEVEL = 48  # above zero, so that ink survives a wrong guess at which side is paper
LEAST_CONTRAST = 24  # grey levels; less than this is paper grain, not to be amplified
MOST_SHRINK = 1.6  # bilinear sampling skips pixels beyond this, so a halved page is used


@dataclass(slots=True)
class Track:
    """The centre line of a run of text, in pixels; (dx, dy) is the unit reading direction."""

    x: float
    y: float
    dx: float
    dy: float
    length: float
    size: float  # the em, taking capitals to be 0.7 em high
    pitch: float = USUAL_PITCH
    bend: tuple[float, ...] = ()  # if curled, downward offsets evenly spaced from start to end

    def step(self, height: int) -> float:
        """Return the page pixels along the track that one column of a crop covers."""
        stretch = float((self.pitch / USUAL_PITCH) ** PITCH_CORRECTION)
        return self.size * CROP_EMS / height * stretch / WIDTH_BOOST

    def sag(self, along: float) -> float:
        """Return how far below the straight line a curled track lies, `along` pixels in."""
        if not self.bend:
            return 0.0
        place = along / self.length * (len(self.bend) - 1)
        return float(np.interp(place, range(len(self.bend)), self.bend))

    def covers(self, other: Track) -> bool:
        """Say whether another track's middle lies on this line's letters."""
        x = other.x + other.dx * other.length / 2 - self.x
        y = other.y + other.dy * other.length / 2 - self.y
        return (
            0 < x * self.dx + y * self.dy < self.length
            and abs(y * self.dx - x * self.dy) < 0.4 * self.size
        )

    def reversed(self) -> Track:
        """Return the same line, read upside down."""
        x, y = self.x + self.dx * self.length, self.y + self.dy * self.length
        bend = tuple(-offset for offset in self.bend[::-1])
        return Track(x, y, -self.dx, -self.dy, self.length, self.size, self.pitch, bend)


class Pyramid:
    """A page and its halvings, each made when first needed."""

    def __init__(self, page: Grey) -> None:
        self._levels = [page]

    def at(self, shrink: float) -> tuple[Grey, float]:
        """Return the level that is best sampled `shrink` page pixels apart, and its scale."""
        level = 0
        while shrink / 2**level > MOST_SHRINK and min(self._levels[level].shape) >= 4:
            level += 1
            if level == len(self._levels):
                last = self._levels[-1]
                even = last[: last.shape[0] & ~1, : last.shape[1] & ~1]
                half = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
                self._levels.append(np.asarray(half))
        return self._levels[level], 0.5**level


def cut(page: Pyramid, track: Track, height: int, start: float, end: float) -> Grey:
    """Return the stretch of a track from `start` to `end` pixels along it, `height` rows high."""
    step, rise = track.step(height), track.size * CROP_EMS / height
    pixels, scale = page.at(min(step, rise))
    columns = max(4, round((end - start) / step))
    dx, dy, above = track.dx * scale, track.dy * scale, (0.5 - height / 2) * rise
    x = track.x * scale + (start + step / 2) * dx - above * dy - 0.5
    y = track.y * scale + (start + step / 2) * dy + above * dx - 0.5
    edge = cv2.BORDER_REPLICATE
    if not track.bend:
        place = np.array([[step * dx, -rise * dy, x], [step * dy, rise * dx, y]])
        how = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpAffine(pixels, place, (columns, height), None, how, edge))
    along, down = np.arange(columns) * step, np.arange(height)[:, None] * rise
    knots = np.arange(len(track.bend)) * (track.length / (len(track.bend) - 1))
    sag = np.interp(start + along, knots, track.bend)
    xs = (x + along * dx - sag * dy).astype(np.float32) - (down * dy).astype(np.float32)
    ys = (y + along * dy + sag * dx).astype(np.float32) + (down * dx).astype(np.float32)
    return np.asarray(cv2.remap(pixels, xs, ys, cv2.INTER_LINEAR, None, edge))


def ink_on_paper(crop: Grey) -> Grey:
    """Return a crop with its paper at `PAPER_LEVEL` and its ink at 255, whichever is darker."""
    levels = np.sort(crop[:, ::3], axis=None, kind="stable")
    last = len(levels) - 1
    darkest, middle, lightest = (int(levels[round(last * q)]) for q in (0.004, 0.5, 0.996))
    if lightest - middle > 1.5 * (middle - darkest):
        paper = int(levels[round(last * 0.35)])
        contrast = max(LEAST_CONTRAST, lightest - paper)
    else:
        paper = int(levels[round(last * 0.65)])
        contrast = -max(LEAST_CONTRAST, paper - darkest)
    gain = (255 - PAPER_LEVEL) / contrast
    return np.asarray(cv2.addWeighted(crop, gain, crop, 0, PAPER_LEVEL - paper * gain))
