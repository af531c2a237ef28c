"""Finds Tesseract and its languages, or says how to install them."""

import shutil
import subprocess
import sys
from typing import TYPE_CHECKING

from everypage.model.errors import EngineError, UsageError
from everypage.model.options import Options
from everypage.ocr.provider import EngineChoice

if TYPE_CHECKING:
    from everypage.ocr.engine import Engine

OBTAINABLE = """
afr amh ara asm aze aze_cyrl bel ben bod bos bre bul cat ceb ces chi_sim chi_sim_vert chi_tra
chi_tra_vert chr cos cym dan deu deu_latf div dzo ell eng enm epo est eus fao fas fil fin fra frk
frm fry gla gle glg grc guj hat heb hin hrv hun hye iku ind isl ita ita_old jav jpn jpn_vert kan kat
kat_old kaz khm kir kmr kor kor_vert lao lat lav lit ltz mal mar mkd mlt mon mri msa mya nep nld nor
oci ori pan pol por pus que ron rus san sin slk slv snd spa spa_old sqi srp srp_latn sun swa swe syr
tam tat tel tgk tha tir ton tur uig ukr urd uzb uzb_cyrl vie yid yor
"""


def languages() -> list[str]:
    return [code for code in _tesseract_says("--list-langs").splitlines()[1:] if code != "osd"]


def prepare(wanted: list[str], options: Options) -> EngineChoice:
    wanted, installed = wanted or ["eng"], languages()
    missing = [code for code in wanted if code not in installed]
    if unknown := [code for code in missing if code not in OBTAINABLE.split()]:
        raise UsageError(
            f"--ocr-lang: {unknown[0]} is not a language code; "
            "`everypage engines` lists those installed"
        )
    if not shutil.which("tesseract"):
        raise EngineError(f"Tesseract is not installed; {_how_to_install(missing)}")
    if missing:
        raise EngineError(
            f"Tesseract lacks the language {' and '.join(missing)}; {_how_to_install(missing)}"
        )
    version = " ".join(_tesseract_says("--version").split()[1:2])
    return EngineChoice("tesseract", version, "traineddata", "+".join(wanted))


def open_engine(choice: EngineChoice, timeout: float) -> Engine:
    from everypage.ocr.engines.tesseract.engine import TesseractEngine

    return TesseractEngine(choice.language, timeout)


def _tesseract_says(question: str) -> str:
    if not (program := shutil.which("tesseract")):
        return ""
    return subprocess.run([program, question], capture_output=True, text=True, check=False).stdout


def _how_to_install(languages: list[str]) -> str:
    if sys.platform == "darwin":
        return "run: brew install tesseract tesseract-lang"
    if sys.platform == "win32":
        return (
            "run: winget install UB-Mannheim.TesseractOCR, tick the languages, and add it to PATH"
        )
    packages = "".join(f" tesseract-ocr-{code.replace('_', '-')}" for code in languages)
    return f"run: sudo apt install tesseract-ocr{packages}"
