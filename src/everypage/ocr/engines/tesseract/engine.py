"""Tesseract as an engine: the page is set upright for it, and its boxes are turned back."""

import math
import os
import shutil
import subprocess
from dataclasses import replace
from heapq import nlargest

import cv2
import numpy as np

from everypage.model.errors import EngineError
from everypage.model.geometry import turn_between
from everypage.model.pixels import Floats, Grey, Picture
from everypage.model.records import Word
from everypage.ocr import confidence
from everypage.ocr.engine import Reading, box_at
from everypage.ocr.find.survey import Survey
from everypage.ocr.find.trace import prevailing_angle
from everypage.ocr.read.lines import read_lines
from everypage.ocr.read.recognise import QUICK

SMALLEST_EM, BEST_EM = 22, 32  # pixels; Tesseract reads smaller text better when it is enlarged
LEVEL_DEGREES = 1.0  # it copes with this much skew, and resampling would only blur
TELLING_LINES = 6  # read by our own reader, to settle whether the page is upside down
LINE_ROW, WORD_ROW = "4", "5"
LINE_HEIGHT_EMS = 0.92  # from ascender to descender


class TesseractEngine:
    def __init__(self, language: str, timeout: float) -> None:
        self._language, self._timeout = language, timeout

    def read(self, picture: Picture, survey: Survey) -> Reading:
        longest = nlargest(TELLING_LINES, survey.lines, key=lambda line: line.track.length)
        sample = replace(survey, lines=longest)
        turn = read_lines(QUICK, sample)[0].angle - prevailing_angle(longest)
        angle = turn_between(0, survey.angle + 180 * round(turn / 180))
        quarter = round(angle / 90) * 90
        degrees = quarter if abs(angle - quarter) < LEVEL_DEGREES else angle
        em = float(np.median([line.track.size for line in survey.lines]))
        zoom = min(3.0, BEST_EM / em) if em < SMALLEST_EM and picture.pixels.size < 2e7 else 1.0
        upright, back = _turned(picture.pixels, degrees, zoom)
        words, line_height = [], 0.0
        for row in self._rows(upright):
            left, top, width, height = map(float, row[6:10])
            if row[0] == LINE_ROW:
                line_height = height
            elif row[0] == WORD_ROW and (text := row[11].strip()):
                size = (
                    max(height, min(line_height / LINE_HEIGHT_EMS, 1.4 * max(height, em * zoom)))
                    / zoom
                )
                x, y = back @ (left + width / 2, top + height / 2, 1)
                box = box_at(picture, float(x), float(y), width / zoom, size, math.radians(degrees))
                sure = confidence.calibrated(
                    "tesseract", [confidence.log_odds(float(row[10]) / 100)]
                )
                words.append(
                    Word(
                        text,
                        *box,
                        sure,
                        "ocr",
                        round(size / picture.scale, 2),
                        round(degrees, 1),
                    )
                )
        return Reading(words)

    def _rows(self, pixels: Grey) -> list[list[str]]:
        run = subprocess.run(
            [
                shutil.which("tesseract") or "tesseract",
                "-",
                "-",
                "-l",
                self._language,
                "-c",
                "tessedit_create_tsv=1",
            ],
            input=cv2.imencode(".pgm", pixels)[1].tobytes(),
            capture_output=True,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
            timeout=self._timeout,
            check=False,
        )
        if run.returncode:
            raise EngineError(f"Tesseract ended with status {run.returncode}")
        rows = [line.split("\t") for line in run.stdout.decode(errors="replace").split("\n")]
        return [row for row in rows[1:] if len(row) == 12]


def _turned(pixels: Grey, degrees: float, zoom: float) -> tuple[Grey, Floats]:
    """Return the picture upright, and the matrix that takes its points back."""
    rows, columns = pixels.shape
    turn = np.asarray(cv2.getRotationMatrix2D((0, 0), degrees, zoom))
    corners = turn[:, :2] @ [[0, columns - 1, 0, columns - 1], [0, 0, rows - 1, rows - 1]]
    turn[:, 2] = -corners.min(1)
    size = np.round(np.ptp(corners, axis=1) + 1).astype(int).tolist()
    paper = (float(np.median(pixels[::16, ::16])),)
    upright = cv2.warpAffine(pixels, turn, size, flags=cv2.INTER_CUBIC, borderValue=paper)
    return np.asarray(upright), np.asarray(cv2.invertAffineTransform(turn))
