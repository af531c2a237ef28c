"""`everypage notice`"""

from argparse import Namespace
from pathlib import Path

from everypage.cli.arguments import options_from
from everypage.cli.output import given_inputs, send, target_of
from everypage.cli.progress import ProgressBar
from everypage.cli.report import report, say
from everypage.disk.guard import Guard
from everypage.model.errors import Exit, UsageError
from everypage.model.wording import counted
from everypage.notices.output.typed import typed_in
from everypage.notices.output.writers import WRITERS
from everypage.profiles.profile import profile_file
from everypage.run.inputs import together
from everypage.run.session import Session


def run(arguments: Namespace) -> Exit:
    output, options = arguments.output, options_from(arguments)
    format = arguments.format or Path(output or "").suffix[1:].lower() or "md"
    if format not in WRITERS:
        raise UsageError(f"a matrix cannot be written as .{format}; use {', '.join(WRITERS)}")
    given = given_inputs(arguments.files)
    contents = [each.content for each in given if not isinstance(each.content, tuple)]
    file = together(contents) if len(given) > 1 else given[0]
    guard = Guard([*contents, *profile_file(options.profile)])
    target = target_of(output, format == "xlsx", guard)
    with Session(options, [ProgressBar(1)], guard=guard) as session:
        document = session.document(file)
        notice = session.notice(document)
    typed = typed_in(target, format) if target and target.is_file() else []
    rows = typed
    if session.store:
        from everypage.review.matrix import with_stored

        rows = with_stored(session.store, notice, typed)
    content = [WRITERS[format](notice, rows)]
    if target is None:
        send(content)
    elif kept := guard.replace(target, content, keep_edited=True):
        say(
            f"{target} had been edited, and is kept whole as {kept}; owners, responses, statuses "
            f"and added columns were carried over from {counted(len(typed), 'row')}"
        )
    report(document)
    for message in dict.fromkeys(problem.message for problem in notice.problems):
        say(f"{document.path}: {message}")
    return notice.exit_status
