"""Where a command's result goes, and in which format."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from everypage.disk.writing import written_whole
from everypage.export import DEFAULT_CHUNK, FORMATS, Settings, format_for
from everypage.model.errors import UsageError
from everypage.model.options import variable
from everypage.run.inputs import Input


class NothingToWrite(Exception):
    """Leaves an output file as it was."""


def given_input(name: str) -> Input:
    return Input(sys.stdin.buffer if name == "-" else name, name)


def format_and_settings(arguments: Namespace, file_name: str | None) -> tuple[str, Settings]:
    settings = Settings(
        arguments.chunk or DEFAULT_CHUNK, arguments.decrypt, arguments.break_signature
    )
    if arguments.chunk or arguments.jsonl:
        if arguments.format not in (None, "md", "json"):
            raise UsageError(f"chunks are written as JSON lines, not as {arguments.format}")
        return "chunks", settings
    format = (
        arguments.format
        or format_for(file_name or "")
        or os.environ.get(variable("format"))
        or "md"
    )
    if format not in FORMATS:
        raise UsageError(f"{variable('format')} takes one of {', '.join(FORMATS)}")
    if not arguments.format and file_name and Path(file_name).suffix and not format_for(file_name):
        raise UsageError(
            f"{Path(file_name).suffix} is not a format that everypage writes; "
            "name one with --format"
        )
    return format, settings


@contextmanager
def destination(output: str | None, is_binary: bool) -> Iterator[BinaryIO]:
    with suppress(NothingToWrite):
        if output and output != "-":
            with written_whole(Path(output)) as file:
                yield file
        elif is_binary and sys.stdout.isatty():
            raise UsageError("this format is not text; name a file with -o")
        else:
            yield sys.stdout.buffer


def send(pieces: Iterable[bytes], target: BinaryIO) -> None:
    target.writelines(pieces)
    target.flush()
