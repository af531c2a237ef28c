"""The built-in engine is always ready."""

from typing import TYPE_CHECKING

from everypage.model.options import Options
from everypage.model.version import VERSION
from everypage.ocr.provider import EngineChoice, language_label
from everypage.ocr.weights import WEIGHTS

if TYPE_CHECKING:
    from everypage.ocr.engine import Engine

LANGUAGES = "eng deu fra ita nld por spa"


def languages() -> list[str]:
    return LANGUAGES.split()


def prepare(wanted: list[str], options: Options) -> EngineChoice:
    weights = (WEIGHTS / "fingerprint.txt").read_text().strip()
    return EngineChoice("builtin", VERSION, weights, language_label("builtin", wanted, languages()))


def open_engine(choice: EngineChoice, timeout: float) -> "Engine":
    from everypage.ocr.engines.builtin.engine import BuiltinEngine

    return BuiltinEngine()
