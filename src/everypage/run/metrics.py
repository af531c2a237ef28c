"""Counts of pages, stage times and failures, in Prometheus's text format."""

import time

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest

from everypage.disk.guard import Guard
from everypage.model.records import Page
from everypage.run.progress import Outcome, Watcher

STAGE_BUCKETS = (0.001, 0.005, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
REWRITE_SECONDS = 5.0


class Metrics(Watcher):
    def __init__(self, guard: Guard, path: str | None) -> None:
        self._file = guard.side_file(path, "the metrics", b"# HELP everypage_") if path else None
        self._written = 0.0
        self._registry = own = CollectorRegistry()
        self._pages = Counter("everypage_pages", "Pages read.", ["source", "status"], registry=own)
        self._files = Counter("everypage_files", "Files read.", ["status"], registry=own)
        self._reasons = Counter(
            "everypage_reasons", "Pages not trusted, by reason.", ["reason"], registry=own
        )
        self._failures = Counter(
            "everypage_failures", "Files not opened and pages not read.", ["kind"], registry=own
        )
        self._stages = Histogram(
            "everypage_stage_seconds",
            "A page's time in each stage.",
            ["stage"],
            buckets=STAGE_BUCKETS,
            registry=own,
        )
        self._failures.labels("file"), self._failures.labels("page")
        self.flush()

    def page_read(self, name: str, page: Page) -> None:
        self._pages.labels(page.source, page.status).inc()
        self._failures.labels("page").inc(page.status == "unread")
        for reason in page.reasons:
            self._reasons.labels(reason).inc()
        for stage, seconds in page.seconds.items():
            self._stages.labels(stage).observe(seconds)
        if time.monotonic() - self._written > REWRITE_SECONDS:
            self.flush()

    def finished(self, outcome: Outcome) -> None:
        self._files.labels(outcome.document.status if outcome.document else "failed").inc()
        self._failures.labels("file").inc(outcome.error is not None)

    def text(self) -> bytes:
        return generate_latest(self._registry)

    def flush(self) -> None:
        self._written = time.monotonic()
        if self._file:
            self._file.rewrite(self.text())
