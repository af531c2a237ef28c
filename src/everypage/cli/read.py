"""`everypage read`"""

from argparse import Namespace
from pathlib import Path

from everypage.api import Reading, refuse_overwriting, with_original
from everypage.cli.arguments import options_from
from everypage.cli.output import NothingToWrite, destination, format_and_settings, given_input, send
from everypage.cli.progress import ProgressBar
from everypage.cli.report import report, say
from everypage.export import FORMATS, pieces
from everypage.model.errors import Exit, UsageError, worst


def run(arguments: Namespace) -> Exit:
    files, output = arguments.files, arguments.output
    format, settings = format_and_settings(arguments, output)
    if len(files) > 1 and not FORMATS[format].joinable:
        raise UsageError(
            f"{format} holds one document; read one file, or a folder with `everypage batch`"
        )
    if output and not arguments.overwrite:
        refuse_overwriting(Path(output), files)
    status, written = Exit.TRUSTED, 0
    with (
        Reading(options_from(arguments), [ProgressBar(len(files))]) as reading,
        destination(output, FORMATS[format].binary) as target,
    ):
        for outcome in reading.read(map(given_input, files)):
            if not (document := outcome.document):
                say(str(outcome.error))
                status = Exit.FAILED
                continue
            if len(files) > 1 and format == "md":
                from everypage.export.markdown import escaped

                target.write(f"<!-- file {escaped(outcome.name)} -->\n\n".encode())
            send(
                pieces(document, format, with_original(settings, reading.pool, outcome.source)),
                target,
            )
            report(document)
            status, written = worst(status, document.exit_status), written + 1
        if not written:
            raise NothingToWrite
    return status
