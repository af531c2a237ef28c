"""The `everypage` command: parses the arguments, runs a subcommand and sets the exit status."""

import gc
import os
import signal
import sys
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from argparse import Namespace

INTERRUPTED = 130
STOPPING = ("SIGTERM", "SIGHUP", "SIGBREAK")  # a kill, a closed terminal, a closed console


def main() -> NoReturn:
    try:  # nothing of ours is imported before this, so that an early Ctrl-C is quiet too
        status = _status()
    except KeyboardInterrupt:
        status = INTERRUPTED
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()  # so that Python does not sweep them all on its way out
    sys.exit(int(status))


def _status() -> int:
    for number in (getattr(signal, name) for name in STOPPING if hasattr(signal, name)):
        if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass  # a standard stream is closed, and no file of ours may take its number
    gc.set_threshold(50_000)  # imports and words make many objects and few cycles
    if sys.argv[1:2] in (["read"], ["notice"]) and not {"-h", "--help"} & set(sys.argv):
        from everypage.run.bench import bench

        bench.warm_up()  # it loads its libraries while we load ours

    from everypage.cli.arguments import parser
    from everypage.cli.report import say
    from everypage.model.errors import EverypageError, Exit

    try:
        status = _run(parser().parse_args())
        if sys.stdout:
            sys.stdout.flush()
    except EverypageError as error:
        say(str(error))
        return error.exit_status
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            say(f"{error.filename or 'the output'}: {error.strerror}")
        os.dup2(spare, 1)  # or Python would try to flush it again
        return Exit.FAILED
    return status


def _run(arguments: Namespace) -> int:
    match arguments.command:
        case "read":
            from everypage.cli import read

            return read.run(arguments)
        case "notice":
            from everypage.cli import notice

            return notice.run(arguments)
        case "batch":
            from everypage.cli import batch

            return batch.run(arguments)
        case "serve":
            from everypage.cli import serve

            return serve.run(arguments)
        case "remove":
            from everypage.cli import remove

            return remove.run(arguments)
        case "mcp":
            from everypage.cli import mcp

            return mcp.run(arguments)
        case _:
            from everypage.cli import engines

            return engines.run(arguments)
