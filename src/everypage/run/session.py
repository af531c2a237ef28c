"""A run with the log, the metrics and the store that its options ask for. Every door uses it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from everypage.disk.guard import Guard
from everypage.model.errors import InputError, PasswordError
from everypage.model.options import Options
from everypage.model.records import DocumentRecord
from everypage.profiles.profile import profile_file
from everypage.run.inputs import Input
from everypage.run.original import PooledOriginal
from everypage.run.pool import Pool
from everypage.run.progress import Outcome, Watcher
from everypage.run.reading import Run

if TYPE_CHECKING:
    from everypage.notices.models import Notice
    from everypage.review.store import Store


class Session(Run):
    def __init__(
        self,
        options: Options,
        watchers: Iterable[Watcher] = (),
        pool: Pool | None = None,
        guard: Guard | None = None,
        store: Store | None = None,
    ) -> None:
        super().__init__(options, watchers, pool)
        self.store, guard = store, guard or Guard()
        guard.protect(profile_file(options.profile))
        if options.log:
            from everypage.run.events import EventLog

            self.watchers.append(EventLog(guard, options.log))
        if options.metrics:
            from everypage.run.metrics import Metrics

            self.watchers.append(Metrics(guard, options.metrics))
        if options.store and not store:
            from everypage.review.store import Store

            guard.keep_out(Path(options.store), "the store")
            self.store = Store(Path(options.store))

    def read(self, inputs: Iterable[Input]) -> Iterator[Outcome]:
        """Yield each file's outcome. With a store, a document comes with its corrections."""
        for outcome in super().read(inputs):
            if self.store and outcome.document and outcome.source and outcome.contents:
                from everypage.review.intake import take_in

                source, secret = outcome.source, outcome.contents.secret
                original = PooledOriginal(self.pool, source)
                try:
                    outcome.document = take_in(
                        self.store, outcome.document, source, secret, self.profile, original
                    )
                except PasswordError as error:
                    outcome.document = None
                    outcome.error = PasswordError(f"{outcome.name}: {error}")
            yield outcome

    def document(self, given: Input) -> DocumentRecord:
        (outcome,) = self.read([given])
        if outcome.document is None:
            raise outcome.error or InputError(given.name)
        return outcome.document

    def notice(self, document: DocumentRecord) -> Notice:
        from everypage.notices.notice import notice_of

        if not self.store:
            return notice_of(document, self.profile)
        from everypage.review.fields import reviewed_notice

        return reviewed_notice(self.store, document, self.profile)
