"""`everypage read`"""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from everypage.cli.arguments import options_from
from everypage.cli.output import format_and_settings, given_inputs, send, target_of
from everypage.cli.progress import ProgressBar
from everypage.cli.report import report, say
from everypage.disk.guard import Guard
from everypage.export.formats import FORMATS, Settings
from everypage.export.markdown.inline import escaped
from everypage.export.pictures import picture_keeper
from everypage.export.writers import pieces, streamed
from everypage.model.errors import Exit, UsageError, worst
from everypage.profiles.profile import profile_file
from everypage.run.inputs import Input
from everypage.run.original import PooledOriginal
from everypage.run.session import Session


def run(arguments: Namespace) -> Exit:
    files, options = given_inputs(arguments.files), options_from(arguments)
    format, settings = format_and_settings(arguments, arguments.output)
    if len(files) > 1 and not FORMATS[format].joinable:
        raise UsageError(
            f"{format} holds one document; read one file, or a folder with `everypage batch`"
        )
    guard = Guard(
        [*(file.content for file in files), *profile_file(options.profile)], arguments.overwrite
    )
    target = target_of(arguments.output, FORMATS[format].binary, guard)
    settings = replace(
        settings, keep_picture=picture_keeper(arguments.pictures, format, target, guard)
    )
    statuses: list[Exit] = []
    bar = ProgressBar(len(files), ends_early=target is None and FORMATS[format].streams)
    with Session(options, [bar], guard=guard) as session:
        documents = _documents(session, files, format, settings, statuses)
        if target is None:
            for document in documents:
                send(document)
        elif first := next(documents, None):  # with none, an earlier output stays as it was
            guard.replace(target, chain(first, chain.from_iterable(documents)))
    return worst(*statuses)


def _documents(
    session: Session, files: list[Input], format: str, settings: Settings, statuses: list[Exit]
) -> Iterator[Iterator[bytes]]:
    """Yield the output of each file that could be read, and add every file's status."""
    is_streamed = len(files) == 1 and FORMATS[format].streams and not session.store
    whole = ((outcome, None) for outcome in session.read(files))
    for outcome, pages in [session.stream(files[0])] if is_streamed else whole:
        if not (outcome.document and outcome.source):
            list(pages or ())  # which ends the file for the log
            say(str(outcome.error))
            statuses.append(Exit.FAILED)
            continue
        marker = f"<!-- file {escaped(outcome.name)} -->\n\n".encode()
        original = PooledOriginal(session.pool, outcome.source)
        document, own = outcome.document, replace(settings, file=original)
        content = streamed(document, pages, format, own) if pages else pieces(document, format, own)
        yield chain([marker] if len(files) > 1 and format == "md" else [], content)
        report(outcome.document)
        statuses.append(outcome.document.exit_status)
