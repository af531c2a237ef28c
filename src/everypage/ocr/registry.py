"""The engines, by name. Other packages add theirs to the entry point group `everypage.engines`."""

from functools import cache
from typing import TYPE_CHECKING

from everypage.model.errors import EngineError, UsageError
from everypage.model.options import Options
from everypage.ocr.engines.builtin import provider as builtin
from everypage.ocr.engines.paddle import provider as paddle
from everypage.ocr.engines.tesseract import provider as tesseract
from everypage.ocr.provider import EngineChoice, Provider

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from everypage.ocr.engine import Engine

GROUP = "everypage.engines"
OURS: dict[str, Provider] = {"builtin": builtin, "tesseract": tesseract, "paddle": paddle}


def names() -> list[str]:
    return list(OURS | _added())


def provider(name: str) -> Provider:
    if name in OURS:
        return OURS[name]
    if name not in _added():
        raise UsageError(f"--engine takes one of {', '.join(names())}, not {name!r}")
    try:
        loaded: Provider = _added()[name].load()
    except Exception as error:
        raise EngineError(f"the engine {name} cannot be loaded: {error}") from error
    return loaded


def choose(options: Options) -> EngineChoice:
    """Return the engine for these options, or say what is missing before any page is read."""
    wanted = options.ocr_lang.split("+") if options.ocr_lang else []
    name = options.engine or ("builtin" if set(wanted) <= set(builtin.WELL_KNOWN) else "tesseract")
    return provider(name).prepare(wanted, options)._replace(name=name)


@cache
def engine_for(choice: EngineChoice, timeout: float) -> Engine:
    return provider(choice.name).open_engine(choice, timeout)


def _added() -> dict[str, EntryPoint]:
    from importlib.metadata import entry_points  # slow, and our own engines do without it

    return {each.name: each for each in entry_points(group=GROUP)}
