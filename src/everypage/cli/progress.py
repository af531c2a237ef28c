"""A progress bar, shown on a terminal once a run has lasted long enough to need one."""

import sys
import time
from datetime import timedelta
from typing import TYPE_CHECKING

from everypage.layout.document.parts import LONG_PAGES
from everypage.model.records import Page
from everypage.run.progress import Outcome, Watcher

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE_SECONDS = 0.7


class ProgressBar(Watcher):
    def __init__(self, files: int, ends_early: bool = False) -> None:
        """With `ends_early`, a long file's text is printed as it comes, and shows the progress."""
        self.files = files
        self._makes_way = ends_early and files == 1 and bool(sys.stdout and sys.stdout.isatty())
        self._opened = self._pages = self._read = 0
        self._since = time.monotonic()
        self._bar: Progress | None = None

    def started(self, name: str, pages: int) -> None:
        self._opened, self._pages = self._opened + 1, self._pages + pages

    def page_read(self, name: str, page: Page) -> None:
        self._read += 1
        elapsed = time.monotonic() - self._since
        is_printing = self._makes_way and self._pages > LONG_PAGES
        if is_printing or elapsed < PATIENCE_SECONDS or not (sys.stderr and sys.stderr.isatty()):
            return
        total = round(self._pages * max(1, self.files / self._opened))  # unopened files are guessed
        left = timedelta(seconds=round((total - self._read) * elapsed / self._read))
        about = "about " if self._opened < self.files else ""
        text = (
            f"{self._read:,} of {about}{total:,} pages, {self._read / elapsed * 3600:,.0f} an "
            f"hour, {left} left"
        )
        bar = self._bar or self._shown()
        bar.update(bar.task_ids[0], completed=self._read, total=total, description=text)
        if self._makes_way and self._read == self._pages:
            self.flush()

    def finished(self, outcome: Outcome) -> None:
        if sys.stdout and sys.stdout.isatty():  # the result may be about to be printed
            self.flush()

    def flush(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None

    def _shown(self) -> Progress:
        from rich.console import Console
        from rich.progress import BarColumn, Progress

        self._bar = Progress(
            BarColumn(24),
            "{task.description}",
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._bar.add_task("")
        self._bar.start()
        return self._bar
