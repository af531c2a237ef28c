"""What the registry asks of an engine, ours or another package's. It loads no heavy library."""

from typing import TYPE_CHECKING, NamedTuple, Protocol

from everypage.model.errors import UsageError
from everypage.model.options import Options

if TYPE_CHECKING:
    from everypage.ocr.engine import Engine


class EngineChoice(NamedTuple):
    """An engine that is known to be ready. The first four are what a page records of it."""

    name: str
    version: str
    weights: str
    language: str
    folder: str = ""

    def provenance(self) -> dict[str, str]:
        return {key: value for key, value in self._asdict().items() if key != "folder"}


class Provider(Protocol):
    """A module or an object. The caller prepares an engine, and each worker then opens it."""

    def prepare(self, wanted: list[str], options: Options) -> EngineChoice:
        """Raise `EngineError`, with the remedy, if something is missing."""

    def languages(self) -> list[str]: ...

    def open_engine(self, choice: EngineChoice, timeout: float) -> Engine: ...


def language_label(name: str, wanted: list[str], known: list[str]) -> str:
    """For an engine that reads all its languages at once: refuse others, and name those meant."""
    if lacking := [code for code in wanted if code not in known]:
        raise UsageError(f"the {name} engine does not read {lacking[0]}; use --engine tesseract")
    return "+".join(wanted or known)
