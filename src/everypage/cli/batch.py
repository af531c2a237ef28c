"""`everypage batch`"""

import time
from argparse import Namespace
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

from filelock import FileLock, Timeout

from everypage.api import Reading
from everypage.cli.arguments import options_from
from everypage.cli.output import format_and_settings
from everypage.cli.progress import ProgressBar
from everypage.cli.report import say
from everypage.model.errors import Exit, InputError, OutputError, UsageError, worst
from everypage.model.wording import counted, page_list
from everypage.run.batch.folder import Arrivals, Entry, entries
from everypage.run.batch.journal import MANIFEST, Result
from everypage.run.batch.mirror import Mirror

POLL_SECONDS = 0.5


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
        reading = held.enter_context(Reading(options, [bar], pool))
        output.mkdir(parents=True, exist_ok=True)
        try:
            held.enter_context(FileLock(output / ".everypage-lock", timeout=0))
        except Timeout:
            raise OutputError(
                f"another batch is writing to {arguments.output}; wait for it to end"
            ) from None
        mirror = Mirror(reading, folder, output, format, settings)

        def catch_up(waiting: list[Entry]) -> None:
            bar.files += sum(not (entry.skipped or entry.failed) for entry in waiting)
            for result in mirror.read(waiting):
                _report(result, arguments.watch)
            reading.flush()

        if arguments.watch:
            say(f"watching {arguments.folder}; stop with Ctrl-C")
            arrivals = Arrivals(folder)
            while True:
                if waiting := arrivals.complete(
                    [e for e in entries(folder, own) if not mirror.journal.is_done(e)]
                ):
                    catch_up(waiting)
                    mirror.journal.write_manifest(None)
                time.sleep(POLL_SECONDS)
        found = list(entries(folder, own))
        catch_up(waiting := [entry for entry in found if not mirror.journal.is_done(entry)])
        results = mirror.journal.write_manifest(entry.name for entry in found)
    return _summary(results, len(found) - len(waiting), Path(arguments.output) / MANIFEST)


def _report(result: Result, every_file: bool) -> None:
    notes = [result["error"]] if result["status"] == "failed" else []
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
        "unread": "with unread pages",
        "failed": "failed",
        "skipped": "skipped as no PDF or image",
    }
    parts = ", ".join(
        f"{files[status]:,} {label}" for status, label in kinds.items() if files[status]
    )
    say(
        counted(len(results), "file")
        + f": {parts}" * bool(parts)
        + f" ({already_done:,} done before)" * bool(already_done)
    )
    say(
        f"{counted(pages, 'page')}: {pages - review - unread:,} trusted, {review:,} to review, "
        f"{unread:,} unread; see {manifest}"
    )
    return worst(*(Exit[status.upper()] for status in files if status != "skipped"))
