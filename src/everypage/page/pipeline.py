"""One page, from start to finish: stored words, the account of its ink, layout, verdict."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from everypage.layout.page.arrange import arrange
from everypage.model.geometry import Box, Placed, around
from everypage.model.options import Options
from everypage.model.records import Finding, Page
from everypage.ocr.registry import choose, engine_for
from everypage.page.account import Account
from everypage.page.accounting import account_for
from everypage.page.gate.verdict import judge
from everypage.page.job import PageJob
from everypage.page.links import linked
from everypage.page.result import finished_page, on_sheet
from everypage.page.textlayer.belief import believed
from everypage.page.textlayer.stored import Stored
from everypage.sources.sheet import Sheet


def read_sheet(sheet: Sheet, job: PageJob) -> Page:
    seconds: dict[str, float] = {}
    with _timed(seconds, "route"):
        stored = believed(sheet, job.options.force_ocr)
    with _timed(seconds, "recognise"):
        account, left_unread = _account(sheet, stored, job)
    with _timed(seconds, "layout"):
        words = linked(on_sheet(account.words, sheet), sheet.extras.links)
        whole = Box(0, 0, sheet.width, sheet.height)
        layout = arrange(words, account.rules_at, whole, account.figures, sheet.tags())
    with _timed(seconds, "gate"):
        doubts = judge(layout.words, account, job.profile)
    return finished_page(sheet, job, stored, account, layout, doubts, left_unread, seconds)


def _account(sheet: Sheet, stored: Stored, job: PageJob) -> tuple[Account, list[Finding]]:
    """Where recognition is not allowed, leave its words out, with a finding for them."""
    timeout, longest_side = job.options.page_timeout, job.options.ocr_max_dim
    if not job.refusal:
        return account_for(sheet, stored, engine_for(job.engine, timeout), longest_side), []
    if not stored.words and sheet.has_scan():
        return Account([]), [Finding(*job.refusal, Box(0, 0, sheet.width, sheet.height))]
    # Only a look can tell writing that is being left out from a logo.
    seen = account_for(sheet, stored, engine_for(choose(Options()), timeout), longest_side)
    left: list[Placed] = [
        *(w for w in seen.words if w.source == "ocr"),
        *seen.illegible,
        *seen.foreign,
    ]
    kept = [word for word in seen.words if word.source != "ocr"]
    account = Account(kept, seen.rules_at, seen.marks, rings=seen.rings)
    return account, [Finding(*job.refusal, around(left))] if left else []


@contextmanager
def _timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds[stage] = time.perf_counter() - started
