"""The `everypage` command: parses the arguments, runs a subcommand and sets the exit status."""

import gc
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

from everypage.cli.arguments import parser
from everypage.cli.report import say
from everypage.errors import EverypageError, Exit


def main() -> NoReturn:
    arguments = parser().parse_args()
    gc.set_threshold(50_000)  # words are many, and make no cycles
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
    sys.exit(int(status))
