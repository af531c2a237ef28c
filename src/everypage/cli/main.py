"""The `everypage` command: parses the arguments, runs a subcommand and sets the exit status."""

import gc
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

from everypage.model.errors import EverypageError, Exit
from everypage.run.processes import Worker, bench


def main() -> NoReturn:
    gc.set_threshold(50_000)  # imports and words make many objects and few cycles
    if sys.argv[1:2] in (["read"], ["notice"]) and not {"-h", "--help"} & set(sys.argv):
        bench.keep([Worker()])  # it loads its libraries while we load ours

    from everypage.cli.arguments import parser
    from everypage.cli.report import say

    arguments = parser().parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it cleans up as Ctrl-C does
    try:
        status = import_module(f"everypage.cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except EverypageError as error:
        say(str(error))
        status = error.exit_status
    except KeyboardInterrupt:
        status = Exit.INTERRUPTED
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            say(f"{error.filename or 'the output'}: {error.strerror}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try to flush it again
        status = Exit.FAILED
    gc.freeze()  # so that Python does not sweep them all on its way out
    sys.exit(int(status))
