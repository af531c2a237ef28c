"""The log: one JSON line for each event. It holds neither documents' text nor passwords."""

import json
import time
from datetime import UTC, datetime

from everypage.disk.guard import Guard
from everypage.model.records import Page
from everypage.run.progress import Outcome, Watcher


class EventLog(Watcher):
    def __init__(self, guard: Guard, path: str) -> None:
        self._file, self._since = guard.side_file(path, "the log"), dict[str, float]()
        self._file.append("")

    def started(self, name: str, pages: int) -> None:
        self._since[name] = time.monotonic()
        self._write("started", name, pages=pages)

    def page_read(self, name: str, page: Page) -> None:
        seconds = {stage: round(taken, 4) for stage, taken in page.seconds.items()}
        self._write(
            "page",
            name,
            page=page.number,
            source=page.source,
            status=page.status,
            reasons=page.reasons,
            seconds=seconds,
        )

    def finished(self, outcome: Outcome) -> None:
        seconds = round(time.monotonic() - self._since.pop(outcome.name, time.monotonic()), 3)
        status = outcome.document.status if outcome.document else "failed"
        error = {"error": type(outcome.error).__name__} if outcome.error else {}
        self._write(
            "finished",
            outcome.name,
            status=status,
            pages=len(outcome.pages),
            seconds=seconds,
            **error,
        )

    def _write(self, event: str, name: str, **facts: object) -> None:
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        self._file.append(json.dumps({"time": now, "event": event, "path": name, **facts}) + "\n")
