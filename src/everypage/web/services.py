"""The parts of a running server that the routes share."""

from everypage.disk.guard import Guard
from everypage.model.options import Options
from everypage.review.store import Store
from everypage.web.jobs import Jobs
from everypage.web.notices import Notices
from everypage.web.originals import Originals


class Services:
    def __init__(self, options: Options, store: Store, guard: Guard) -> None:
        self.options, self.store = options, store
        self.originals, self.notices = Originals(store, options.password), Notices(store)
        self.jobs = Jobs(options, store, guard, self.notices)

    def close(self) -> None:
        self.jobs.close()
        self.notices.close()
        self.originals.close()
