"""Where a command's result goes, and in which format."""

import glob
import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from everypage.disk.guard import Guard
from everypage.export.formats import DEFAULT_CHUNK, FORMATS, Settings, format_for
from everypage.model.errors import OutputError, UsageError
from everypage.model.options import variable
from everypage.run.inputs import Input


def given_inputs(names: list[str]) -> list[Input]:
    """Windows's shells leave `*.pdf` to the program."""
    if sys.platform == "win32":
        names = [each for name in names for each in _matching(name)]
    if "-" in names and sys.stdin is None:
        raise UsageError("standard input is closed; name a file")
    return [Input(sys.stdin.buffer if name == "-" else name, name) for name in names]


def _matching(pattern: str) -> list[str]:
    """Only * and ? are special, since a name may hold brackets."""
    return sorted(glob.glob(pattern.replace("[", "[[]"))) or [pattern]  # noqa: PTH207


def format_and_settings(arguments: Namespace, file_name: str | None) -> tuple[str, Settings]:
    settings = Settings(
        arguments.chunk or DEFAULT_CHUNK,
        arguments.decrypt,
        arguments.break_signature,
        page_markers=not arguments.no_page_markers,
        overlap=arguments.overlap,
    )
    if 2 * settings.overlap > settings.chunk:
        raise UsageError(
            f"--overlap can be half of --chunk at most, which is {settings.chunk // 2}"
        )
    if arguments.chunk or arguments.jsonl or arguments.overlap:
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


def target_of(output: str | None, is_binary: bool, guard: Guard) -> Path | None:
    """Return the file to write, or None for standard output."""
    if output and output != "-":
        guard.claim(target := Path(output), "the output")
        return target
    if sys.stdout is None:
        raise OutputError("standard output is closed; name a file with -o")
    if is_binary and sys.stdout.isatty():
        raise UsageError("this format is not text; name a file with -o")
    guard.claim(sys.stdout, "the output", may_be_input=False)
    return None


def send(pieces: Iterable[bytes]) -> None:
    for piece in pieces:
        sys.stdout.buffer.write(piece)
        sys.stdout.buffer.flush()
