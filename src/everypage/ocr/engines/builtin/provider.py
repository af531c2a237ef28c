"""The built-in engine is always ready."""

from typing import TYPE_CHECKING

from everypage.model.options import Options
from everypage.model.version import VERSION
from everypage.ocr.provider import EngineChoice, language_label
from everypage.ocr.weights import WEIGHTS

if TYPE_CHECKING:
    from everypage.ocr.engine import Engine

WELL_KNOWN = ("eng", "deu", "fra", "ita", "nld", "por", "spa")  # most of its training text
ALSO_READ = "cat ces cym dan est fin gle hrv hun isl lav lit mlt nor pol ron slk slv sqi swe tur"


def languages() -> list[str]:
    return [*WELL_KNOWN, *ALSO_READ.split()]


def prepare(wanted: list[str], options: Options) -> EngineChoice:
    weights = (WEIGHTS / "fingerprint.txt").read_text().strip()
    return EngineChoice(
        "builtin",
        VERSION,
        weights,
        language_label("builtin", wanted or list(WELL_KNOWN), languages()),
    )


def open_engine(choice: EngineChoice, timeout: float) -> Engine:
    from everypage.ocr.engines.builtin.engine import BuiltinEngine

    return BuiltinEngine()
