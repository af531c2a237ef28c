"""`everypage notice`"""

from argparse import Namespace
from pathlib import Path

from everypage.api import Reading, refuse_overwriting
from everypage.cli.arguments import options_from
from everypage.cli.output import destination, given_input, send
from everypage.cli.progress import ProgressBar
from everypage.cli.report import report, say
from everypage.model.errors import Exit, UsageError
from everypage.notices.matrix import WRITERS


def run(arguments: Namespace) -> Exit:
    output = arguments.output
    format = arguments.format or Path(output or "").suffix[1:].lower() or "md"
    if format not in WRITERS:
        raise UsageError(f"a matrix cannot be written as .{format}; use {', '.join(WRITERS)}")
    if output:
        refuse_overwriting(Path(output), [arguments.file])
    with destination(output, format == "xlsx") as target:
        with Reading(options_from(arguments), [ProgressBar(1)]) as reading:
            document = reading.document(given_input(arguments.file))
            notice = reading.notice(document)
        send([WRITERS[format](notice)], target)
    report(document)
    for message in dict.fromkeys(problem.message for problem in notice.problems):
        say(f"{document.path}: {message}")
    return notice.exit_status
