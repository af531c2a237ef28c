"""`everypage batch`"""

import time
from argparse import Namespace
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NoReturn

from filelock import FileLock, Timeout

from everypage.cli.arguments import options_from
from everypage.cli.output import format_and_settings
from everypage.cli.progress import ProgressBar
from everypage.cli.report import say
from everypage.disk.guard import Guard
from everypage.disk.ledger import unnumbered
from everypage.model.errors import Exit, InputError, OutputError, UsageError, worst
from everypage.model.wording import counted, page_list
from everypage.run.batch.folder import IGNORED, UNFINISHED, Arrivals, Entry, entries
from everypage.run.batch.journal import MANIFEST, Result
from everypage.run.batch.mirror import Mirror, is_left_out
from everypage.run.session import Session

POLL_SECONDS = 0.5
MANIFEST_SECONDS, MANIFEST_SHARE = (
    5.0,
    0.02,
)  # it is rewritten this often, in this share of the time


def run(arguments: Namespace) -> Exit:
    folder, output = Path(arguments.folder).resolve(), Path(arguments.output).resolve()
    options, (format, settings) = options_from(arguments), format_and_settings(arguments, None)
    if not folder.is_dir():
        raise InputError(
            f"{arguments.folder}: it is not a folder; read a file with `everypage read`"
        )
    if folder.is_relative_to(output):
        raise UsageError("OUT must not be DIR or hold it; name another folder")
    own = [
        output,
        *(Path(path).resolve() for path in (options.store, options.log, options.metrics) if path),
    ]
    with ExitStack() as held:
        pool, bar = None, ProgressBar(0)
        if arguments.ray:
            from everypage.run.cluster import RayPool

            pool = held.enter_context(closing(RayPool(arguments.ray)))
        guard = Guard()
        guard.claim(str(output / MANIFEST), "the manifest")
        session = held.enter_context(Session(options, [bar], pool, guard))
        output.mkdir(parents=True, exist_ok=True)
        try:
            held.enter_context(FileLock(output / ".everypage-lock", timeout=0))
        except Timeout:
            raise OutputError(
                f"another batch is writing to {arguments.output}; wait for it to end"
            ) from None
        mirror = Mirror(session, folder, output, format, settings, arguments.watch)
        if arguments.watch:
            say(f"watching {arguments.folder}; stop with Ctrl-C")
            _watch(mirror, session, bar, folder, own)
        found = list(entries(folder, own))
        waiting = [entry for entry in found if not mirror.journal.is_done(entry)]
        results = _catch_up(mirror, bar, waiting, found)
    manifest = Path(arguments.output, mirror.journal.manifest or "")
    return _summary(results, len(found) - len(waiting), manifest)


def _watch(
    mirror: Mirror, session: Session, bar: ProgressBar, folder: Path, own: list[Path]
) -> NoReturn:
    arrivals = Arrivals(folder)
    while True:
        new = [
            entry
            for entry in entries(folder, own)
            if entry.skipped not in (IGNORED, UNFINISHED) and not mirror.journal.is_done(entry)
        ]
        if waiting := arrivals.complete(new):
            _catch_up(mirror, bar, waiting, None)
            session.flush()
        time.sleep(POLL_SECONDS)


def _catch_up(
    mirror: Mirror, bar: ProgressBar, waiting: list[Entry], listed: list[Entry] | None
) -> list[Result]:
    """Read files, and keep the manifest near the truth however the run ends."""

    def rewrite_manifest() -> float:
        started = time.monotonic()
        mirror.journal.write_manifest(listed)
        return started + max(MANIFEST_SECONDS, (time.monotonic() - started) / MANIFEST_SHARE)

    bar.files += sum(not (entry.skipped or entry.failed) for entry in waiting)
    due = rewrite_manifest() if listed and waiting else 0.0
    try:
        for result in mirror.read(waiting):
            _report(result, every_file=listed is None)
            if time.monotonic() > due:
                due = rewrite_manifest()
    finally:
        results = mirror.journal.write_manifest(listed)
    return results


def _report(result: Result, every_file: bool) -> None:
    notes = [result["error"]] if result["status"] == "failed" else []
    if is_left_out(result):
        notes.append(f"skipped: {result['error']}")
    if "earlier_output" in result:
        notes.append(f"{result['earlier_output']} is kept from an earlier run")
    if (output := result.get("output")) and output != unnumbered(output):
        notes.append(f"{result['status']}, in {output}, since its own name is taken")
    notes += result.get("omissions", [])
    notes += [
        f"{label}: {page_list(result[key])}"
        for key, label in (("unread", "pages unread"), ("review", "pages that need review"))
        if result.get(key)
    ]
    reasons = f" ({', '.join(result['reasons'])})" if result.get("reasons") else ""
    if notes or every_file:
        say(f"{result['path']}: {'; '.join(notes) or result['status']}{reasons}")


def _summary(results: list[Result], already_done: int, manifest: Path) -> Exit:
    files = Counter(result["status"] for result in results)
    pages = sum(result.get("pages", 0) for result in results)
    review, unread = (
        sum(len(result.get(key, ())) for result in results) for key in ("review", "unread")
    )
    kinds = {
        "trusted": "trusted",
        "review": "to review",
        "unread": "not wholly read",
        "failed": "failed",
        "skipped": "skipped",
    }
    parts = ", ".join(
        f"{files[status]:,} {label}" for status, label in kinds.items() if files[status]
    )
    before = f" ({already_done:,} done before)" if already_done else ""
    say(counted(len(results), "file") + (f": {parts}" if parts else "") + before)
    say(
        f"{counted(pages, 'page')}: {pages - review - unread:,} trusted, {review:,} to review, "
        f"{unread:,} unread; see {manifest}"
    )
    left_out = Exit.UNREAD if any(map(is_left_out, results)) else Exit.TRUSTED
    return worst(left_out, *(Exit[status.upper()] for status in files if status != "skipped"))
