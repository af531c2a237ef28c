"""Finds or fetches PaddlePaddle's model."""

import hashlib
import os
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from everypage.model.errors import EngineError, needs_extra
from everypage.model.options import Options
from everypage.ocr.provider import EngineChoice, language_label

if TYPE_CHECKING:
    from everypage.ocr.engine import Engine

LANGUAGES = "eng deu fra ita nld por spa chi_sim chi_tra jpn ces dan fin hun nor pol ron swe tur"
REPOSITORY = "PaddlePaddle/PP-OCRv6_small_rec_onnx"
MODEL, SETTINGS = "inference.onnx", "inference.yml"
EXTRA = f"it {needs_extra('paddle')}"


def languages() -> list[str]:
    return LANGUAGES.split()


def prepare(wanted: list[str], options: Options) -> EngineChoice:
    label = language_label("paddle", wanted, languages())
    if not find_spec("yaml"):
        raise EngineError(EXTRA)
    folder = Path(options.paddle_dir).absolute() if options.paddle_dir else _home()
    if not ((folder / MODEL).is_file() and (folder / SETTINGS).is_file()):
        raise EngineError(
            f"{folder} lacks {MODEL} and {SETTINGS}; run: everypage engines --pull paddle"
        )
    weights = hashlib.sha256((folder / MODEL).read_bytes()).hexdigest()[:12]
    return EngineChoice("paddle", "PP-OCRv6", weights, label, str(folder))


def open_engine(choice: EngineChoice, timeout: float) -> Engine:
    from everypage.ocr.engines.paddle.engine import PaddleEngine

    return PaddleEngine(Path(choice.folder, MODEL), Path(choice.folder, SETTINGS))


def _home() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "everypage" / "paddle"


def pull(named_folder: str | None) -> Path:
    """Download PaddlePaddle's recogniser from its Hugging Face repository."""
    if not find_spec("huggingface_hub"):
        raise EngineError(EXTRA)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    folder = Path(named_folder) if named_folder else _home()
    for name in (SETTINGS, MODEL):
        try:
            hf_hub_download(REPOSITORY, name, local_dir=folder)
        except Exception as error:
            raise EngineError(
                f"could not download {REPOSITORY} from Hugging Face "
                f"({type(error).__name__}); "
                f"get its {MODEL} and {SETTINGS} another way, and name their "
                "folder with --paddle-dir"
            ) from error
    return folder
