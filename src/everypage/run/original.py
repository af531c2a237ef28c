"""Gives exporters and the store what they need of the file that was read."""

from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

from everypage.model.geometry import Box
from everypage.model.records import Page
from everypage.run import tasks
from everypage.run.pool import Pool
from everypage.sources.source import Source

PICTURE_SECONDS, EXPORT_SECONDS = 120, 3600


@dataclass(frozen=True)
class PooledOriginal:
    pool: Pool
    source: Source

    def picture(self, number: int, part: Box | None = None) -> Future[bytes]:
        return self.pool.submit(
            partial(tasks.draw_page, number, part), self.source, PICTURE_SECONDS
        )

    def searchable(self, pages: list[Page], decrypt: bool, break_signature: bool) -> bytes:
        task = partial(tasks.make_searchable, pages, decrypt, break_signature)
        return self.pool.submit(task, self.source, EXPORT_SECONDS).result()
