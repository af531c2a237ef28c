"""What a run tells those who follow it."""

from contextlib import ExitStack
from dataclasses import dataclass, field

from everypage.model.errors import EverypageError
from everypage.model.records import DocumentRecord, Page
from everypage.sources.source import Contents, Source


@dataclass(eq=False)
class Outcome:
    """One file's document or error. `source` stays readable until `cleanup` is closed."""

    name: str
    source: Source | None = None
    contents: Contents | None = None
    document: DocumentRecord | None = None
    error: EverypageError | None = None
    pages: list[Page] = field(default_factory=list)
    output: bytes | None = None  # where a worker has exported it already
    recognised: int = 0
    cleanup: ExitStack = field(default_factory=ExitStack)


class Watcher:
    """Is told how a run goes. Progress bars, logs and metrics override what they need."""

    def started(self, name: str, pages: int) -> None: ...

    def page_read(self, name: str, page: Page) -> None: ...

    def finished(self, outcome: Outcome) -> None: ...

    def flush(self) -> None:
        """The run has ended, or is waiting for more files."""
