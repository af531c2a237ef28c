"""What printers, paper, copiers, faxes, scanners and cameras do to a sheet."""

import random
from random import randint, uniform

import cv2
import numpy as np

from everypage.model.pixels import Grey
from training.synth.dice import Floats, chance, clouds, grain, log_uniform, weighted

MEDIA = {"digital": 11, "grey": 31, "thermal": 7, "bilevel": 19, "fax": 12, "shrunk": 20}


def wear(ink: Grey, em: float, behind: Grey | None = None, is_slip: bool = False) -> Grey:
    """Return a scan of the ink, dark on light. `behind` is what the sheet's other side holds."""
    medium = "thermal" if is_slip and chance(0.3) else weighted(MEDIA)
    cover = ink * np.float32(1 / 255)
    if medium == "digital":
        return _compressed(_to_grey(_resampled(cover, log_uniform(9, 44) / em)), 0.25)
    cover = _printed(cover, em)
    if medium == "grey":
        cover = _faded(cover, em) if chance(0.25) else cover
        if behind is not None and chance(0.25):
            back = _blurred(behind[:, ::-1] * np.float32(1 / 255), em * uniform(0.015, 0.08))
            cover = np.maximum(cover, back * uniform(0.05, 0.3))
        return _grey_scan(cover, em)
    if medium == "thermal":
        return _thermal_scan(_faded(cover, em), em)
    if medium == "fax" or (medium == "shrunk" and chance(0.45)):
        cover = _faxed(cover, em)
    else:
        scale = log_uniform(17, 50) / em
        cover = _thresholded(_faded(cover, em) if chance(0.1) else cover, em, scale, scale)
    if medium == "shrunk":
        cover = _resampled(cover, log_uniform(9.5, 20) / em * ink.shape[0] / cover.shape[0])
        cover = _sharpened(cover) if chance(0.5) else cover
        return _compressed(_to_grey(cover), 0.35)
    return _to_grey(cover)


def _blurred(cover: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(cover, (int(sigma * 2.2) * 2 + 3,) * 2, sigma))


def _printed(cover: Floats, em: float) -> Floats:
    """Thicken or thin the strokes, and roughen their edges."""
    if chance(0.45):
        return cover
    soft = _blurred(cover, em * uniform(0.012, 0.032))
    rough = grain(*cover.shape, randint(1, 3)) * uniform(0, 0.2)
    if chance(0.3):
        rough += clouds(*cover.shape, em * uniform(0.5, 5), em * uniform(0.5, 5)) * uniform(
            0.05, 0.2
        )
    return np.clip(soft * (1 + rough) * uniform(1.2, 3) - uniform(0.02, 0.45), 0, 1, out=soft)


def _faded(cover: Floats, em: float) -> Floats:
    """Take ink away in patches, in grains and in the streaks of a worn print head."""
    height, width = cover.shape
    kept = 1 + clouds(height, width, em * log_uniform(0.3, 8), em * log_uniform(0.15, 8)) * uniform(
        0.05, 0.3
    )
    if chance(0.6):
        kept += grain(height, width, randint(1, 3)) * uniform(0.1, 0.35)
    if chance(0.5):
        kept *= 1 - np.clip(clouds(1, width, 1, uniform(1.5, 4)) - uniform(0.3, 1.5), 0, 0.9)
    if chance(0.15):
        kept *= 1 - np.clip(clouds(height, 1, uniform(1.5, 3), 1) - uniform(0.5, 1.5), 0, 0.9)
    return np.asarray(cover * np.clip(kept - uniform(0, 0.25), 0.08, 1))


def _resampled(cover: Floats, scale: float, down: float = 0) -> Floats:
    size = (max(8, round(cover.shape[1] * scale)), max(8, round(cover.shape[0] * (down or scale))))
    skips = (min(scale, down or scale) > 0.42 and chance(0.5)) or scale > 1
    return np.asarray(
        cv2.resize(cover, size, interpolation=cv2.INTER_LINEAR if skips else cv2.INTER_AREA)
    )


def _thresholded(cover: Floats, em: float, across: float, down: float) -> Floats:
    soft = _resampled(_blurred(cover, em * uniform(0.008, 0.034)), across, down)
    soft += grain(*soft.shape, randint(0, 1)) * log_uniform(0.015, 0.14)
    bits = soft > (uniform(0.27, 0.56) if em * down > 20 else uniform(0.25, 0.48))
    if chance(0.2):
        bits |= grain(*bits.shape, randint(0, 1)) > uniform(2.4, 3.6)
    if chance(0.08):
        bits &= grain(*bits.shape, randint(0, 1)) < uniform(1, 2.2)
    return bits.astype(np.float32)


def _faxed(cover: Floats, em: float) -> Floats:
    across = uniform(21, 38) / em
    bits = _thresholded(cover, em, across, across * (0.48 if chance(0.8) else 0.96))
    if chance(0.2):
        for row in random.sample(range(1, len(bits)), len(bits) // randint(12, 80)):
            bits[row] = bits[row - 1] if chance(0.7) else 0
    how = cv2.INTER_NEAREST if chance(0.7) else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(bits, (bits.shape[1],) * 2, interpolation=how))


def _grey_scan(cover: Floats, em: float) -> Grey:
    scanned_em = log_uniform(9.5, 44)
    cover = _resampled(cover, scanned_em / em)
    shape = cover.shape
    cover = _blurred(cover, max(0.25, scanned_em * log_uniform(0.012, 0.055)))
    if chance(0.3):
        cover = _sharpened(cover)
    contrast = uniform(0.6, 1.1) if chance(0.75) else uniform(0.18, 0.6)
    light = 1 - cover * contrast
    if chance(0.5):
        light *= uniform(0.5, 1) + clouds(
            *shape, shape[0] / uniform(1, 4), shape[1] / uniform(1, 4)
        ) * uniform(0, 0.09)
    if chance(0.12):  # stains
        light *= 1 - np.clip(clouds(*shape, scanned_em * 2, scanned_em * 2) - 0.8, 0, 1) * uniform(
            0.1, 0.45
        )
    light += grain(*shape, randint(0, 2)) * (contrast * log_uniform(0.004, 0.06))
    if chance(0.25):  # the scanner whitens the paper
        light *= uniform(1.02, 1 + contrast * 0.25 + 0.02)
    return _compressed(_to_grey(1 - light), 0.6)


def _thermal_scan(cover: Floats, em: float) -> Grey:
    """A faded till slip, on a scanner that burns out all but the darker parts of its strokes."""
    scanned_em = log_uniform(14, 40)
    cover = _blurred(_resampled(cover, scanned_em / em), scanned_em * uniform(0.015, 0.04))
    strength = 1 + clouds(*cover.shape, scanned_em * 12, scanned_em * 8) * uniform(0, 0.3)
    cover = cover * strength.clip(0.3, 1.3) + grain(*cover.shape, 1) * uniform(0.01, 0.05)
    return _compressed(_to_grey((cover - uniform(0, 0.25)).clip(0) * log_uniform(0.25, 1.3)), 0.9)


def _sharpened(cover: Floats) -> Floats:
    return cover + (cover - _blurred(cover, uniform(0.7, 1.5))) * uniform(0.3, 1.5)


def _to_grey(cover: Floats) -> Grey:
    return np.asarray(cv2.convertScaleAbs(np.minimum(cover, 1), alpha=-255, beta=255))


def _compressed(scan: Grey, probability: float) -> Grey:
    if not chance(probability):
        return scan
    packed = cv2.imencode(".jpg", scan, [cv2.IMWRITE_JPEG_QUALITY, randint(25, 92)])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
