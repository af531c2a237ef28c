"""Which engines and languages this machine has, and which engine a reading will use."""

import os
import shutil
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from everypage.model.errors import EngineError, UsageError
from everypage.model.options import Options
from everypage.model.version import VERSION
from everypage.ocr.weights import WEIGHTS

BUILTIN_LANGUAGES = ("eng", "deu", "fra", "ita", "nld", "por", "spa")
PADDLE_LANGUAGES = (
    *BUILTIN_LANGUAGES,
    "chi_sim",
    "chi_tra",
    "jpn",
    "ces",
    "dan",
    "fin",
    "hun",
    "nor",
    "pol",
    "ron",
    "swe",
    "tur",
)
PADDLE_REPOSITORY = "PaddlePaddle/PP-OCRv6_small_rec_onnx"
PADDLE_MODEL, PADDLE_SETTINGS = "inference.onnx", "inference.yml"
PADDLE_EXTRA = "install everypage with its paddle extra: pip install '.[paddle]'"
TESSERACT_LANGUAGES = """
afr amh ara asm aze aze_cyrl bel ben bod bos bre bul cat ceb ces chi_sim chi_sim_vert chi_tra
chi_tra_vert chr cos cym dan deu deu_latf div dzo ell eng enm epo est eus fao fas fil fin fra frk
frm fry gla gle glg grc guj hat heb hin hrv hun hye iku ind isl ita ita_old jav jpn jpn_vert kan kat
kat_old kaz khm kir kmr kor kor_vert lao lat lav lit ltz mal mar mkd mlt mon mri msa mya nep nld nor
oci ori pan pol por pus que ron rus san sin slk slv snd spa spa_old sqi srp srp_latn sun swa swe syr
tam tat tel tgk tha tir ton tur uig ukr urd uzb uzb_cyrl vie yid yor
"""


class EngineChoice(NamedTuple):
    """An engine that is known to be ready. The first four are what a page records of it."""

    name: str
    version: str
    weights: str
    language: str
    folder: str = ""

    def provenance(self) -> dict[str, str]:
        return {key: value for key, value in self._asdict().items() if key != "folder"}


def choose(options: Options) -> EngineChoice:
    """Return the engine for these options, or say what is missing before any page is read."""
    wanted = options.ocr_lang.split("+") if options.ocr_lang else []
    for code in wanted:
        if code not in TESSERACT_LANGUAGES.split() and code not in tesseract_languages():
            raise UsageError(
                f"--ocr-lang: {code} is not a language code; "
                "`everypage engines` lists those installed"
            )
    name = options.engine or ("builtin" if set(wanted) <= set(BUILTIN_LANGUAGES) else "tesseract")
    if name == "tesseract":
        return tesseract(wanted or ["eng"])
    known = BUILTIN_LANGUAGES if name == "builtin" else PADDLE_LANGUAGES
    if lacking := [code for code in wanted if code not in known]:
        raise UsageError(f"the {name} engine does not read {lacking[0]}; use --engine tesseract")
    chosen = builtin() if name == "builtin" else paddle(options.paddle_dir)
    return chosen._replace(language=options.ocr_lang or chosen.language)


@cache
def builtin() -> EngineChoice:
    weights = (WEIGHTS / "fingerprint.txt").read_text().strip()
    return EngineChoice("builtin", VERSION, weights, "+".join(BUILTIN_LANGUAGES))


def tesseract(languages: list[str]) -> EngineChoice:
    missing = [code for code in languages if code not in tesseract_languages()]
    if not shutil.which("tesseract"):
        raise EngineError(f"Tesseract is not installed; {_how_to_install(missing)}")
    if missing:
        raise EngineError(
            f"Tesseract lacks the language {' and '.join(missing)}; {_how_to_install(missing)}"
        )
    version = " ".join(_tesseract_says("--version").split()[1:2])
    return EngineChoice("tesseract", version, "traineddata", "+".join(languages))


def tesseract_languages() -> list[str]:
    return [code for code in _tesseract_says("--list-langs").splitlines()[1:] if code != "osd"]


def _tesseract_says(question: str) -> str:
    if not shutil.which("tesseract"):
        return ""
    return subprocess.run(
        ["tesseract", question], capture_output=True, text=True, check=False
    ).stdout


def _how_to_install(languages: list[str]) -> str:
    if sys.platform == "darwin":
        return "run: brew install tesseract tesseract-lang"
    if sys.platform == "win32":
        return (
            "run: winget install UB-Mannheim.TesseractOCR, tick the languages, and add it to PATH"
        )
    packages = "".join(f" tesseract-ocr-{code.replace('_', '-')}" for code in languages)
    return f"run: sudo apt install tesseract-ocr{packages}"


def paddle(named_folder: str | None) -> EngineChoice:
    import hashlib

    if not find_spec("yaml"):
        raise EngineError(PADDLE_EXTRA)
    folder = Path(named_folder).absolute() if named_folder else _paddle_home()
    if not ((folder / PADDLE_MODEL).is_file() and (folder / PADDLE_SETTINGS).is_file()):
        raise EngineError(
            f"{folder} lacks {PADDLE_MODEL} and {PADDLE_SETTINGS}; run: "
            "everypage engines --pull paddle"
        )
    weights = hashlib.sha256((folder / PADDLE_MODEL).read_bytes()).hexdigest()[:12]
    return EngineChoice("paddle", "PP-OCRv6", weights, "+".join(PADDLE_LANGUAGES), str(folder))


def _paddle_home() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "everypage" / "paddle"


def pull_paddle(named_folder: str | None) -> Path:
    """Download PaddlePaddle's recogniser from its Hugging Face repository."""
    if not find_spec("huggingface_hub"):
        raise EngineError(PADDLE_EXTRA)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    folder = Path(named_folder) if named_folder else _paddle_home()
    for name in (PADDLE_SETTINGS, PADDLE_MODEL):
        try:
            hf_hub_download(PADDLE_REPOSITORY, name, local_dir=folder)
        except Exception as error:
            raise EngineError(
                f"could not download {PADDLE_REPOSITORY} from Hugging Face "
                f"({type(error).__name__}); "
                f"get its {PADDLE_MODEL} and {PADDLE_SETTINGS} another way, and name their "
                "folder with --paddle-dir"
            ) from error
    return folder
