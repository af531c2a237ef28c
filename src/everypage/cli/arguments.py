"""The commands and their arguments. The reading options are taken from `Options`."""

import argparse
import os
from dataclasses import fields
from typing import Any

from everypage.export.formats import FORMATS
from everypage.model.options import Options, checked_options, flag, variable
from everypage.model.version import VERSION

EXIT_STATUSES = """exit status:
  0  every page was read and is trusted
  1  a file could not be opened, or an engine is missing
  2  wrong usage
  3  the output is complete, and something needs review
  4  some page is unread; the rest is in the output"""
READ_FORMATS = [name for name in FORMATS if name != "chunks"]


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        "everypage",
        description="Read every page of a document, and say which pages can be trusted.",
        epilog=EXIT_STATUSES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", action="version", version=f"everypage {VERSION}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, usage: str, summary: str, epilog: str = "") -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            usage=f"everypage {name} {usage}",
            help=summary,
            description=summary[0].upper() + summary[1:] + ".",
            epilog=epilog,
            formatter_class=top.formatter_class,
            allow_abbrev=False,
        )

    read = command("read", "FILE... [-o OUT] [options]", "read documents and scans", EXIT_STATUSES)
    read.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="a PDF, scan, Office file, web page, mail, ZIP or folder; - for standard input",
    )
    read.add_argument(
        "-o", "--output", metavar="OUT", help="write here; the extension picks the format"
    )
    _add_output_options(read)
    read.add_argument(
        "--pictures", metavar="DIR", help="save the figures here, and show them in the Markdown"
    )
    read.add_argument(
        "--overwrite", action="store_true", help="allow OUT to be the input, or another document"
    )

    notice = command(
        "notice",
        "FILE... [-o OUT] [options]",
        "get a notice's deadlines, checklist and compliance matrix",
        EXIT_STATUSES,
    )
    notice.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help=(
            "the notice with its attachments and amendments, or their folder or ZIP; - "
            "for standard input"
        ),
    )
    notice.add_argument(
        "-o", "--output", metavar="OUT", help="write here; the extension picks the format"
    )
    notice.add_argument(
        "--format", choices=["md", "json", "csv", "xlsx", "ics"], help="default: md"
    )

    batch = command(
        "batch", "DIR -o OUT [options]", "read a folder tree into a mirrored one", EXIT_STATUSES
    )
    batch.add_argument("folder", metavar="DIR")
    batch.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        required=True,
        help="the folder for the results and the manifest",
    )
    batch.add_argument(
        "--watch", action="store_true", help="keep running, and read files as they arrive"
    )
    batch.add_argument("--ray", metavar="ADDRESS", help="read on this Ray cluster")
    _add_output_options(batch)

    serve = command(
        "serve", "[FILE...] [--store DIR] [--port N] [options]", "review pages in the browser"
    )
    serve.add_argument("files", nargs="*", metavar="FILE", help="files to read at the start")
    serve.add_argument(
        "--port",
        type=_whole(0, 65535),
        default=os.environ.get(variable("port"), "8765"),
        metavar="N",
        help="default: 8765; 0 picks a free one",
    )

    remove = command(
        "remove", "DOCUMENT... [--store DIR]", "delete documents from a store for good"
    )
    remove.add_argument(
        "documents", nargs="+", metavar="DOCUMENT", help="its number, its name or its SHA-256"
    )
    remove.add_argument(
        "--store",
        default=os.environ.get(variable("store")),
        metavar="DIR",
        help="default: ~/.everypage",
    )

    mcp = command("mcp", "[DIR...] [options]", "serve agents over MCP on standard input and output")
    mcp.add_argument(
        "folders", nargs="*", metavar="DIR", help="the only folders it may read (default: this one)"
    )

    engines = command("engines", "[--pull paddle]", "list the engines and their languages")
    engines.add_argument("--pull", choices=["paddle"], help="download an engine's weights")
    engines.add_argument("--paddle-dir", metavar="DIR", help="where PaddlePaddle's model is kept")

    for each in (read, notice, batch, serve, mcp):
        _add_reading_options(each)
    return top


def options_from(arguments: argparse.Namespace, **instead: Any) -> Options:
    return checked_options(
        **{o.name: getattr(arguments, o.name, None) for o in fields(Options)} | instead
    )


def _whole(low: int, high: int) -> Any:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(
                f"takes a whole number from {low:,} to {high:,}, not {text!r}"
            )
        return int(text)

    return parse


def _add_output_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--format",
        choices=READ_FORMATS,
        metavar="NAME",
        help=f"{', '.join(READ_FORMATS)} (default: md)",
    )
    command.add_argument(
        "--chunk",
        type=_whole(100, 10**9),
        metavar="CHARS",
        help="write chunks of at most this size, as JSON lines",
    )
    command.add_argument(
        "--overlap",
        type=_whole(0, 10**9),
        default=0,
        metavar="CHARS",
        help="start a chunk with up to this much of the last",
    )
    command.add_argument(
        "--no-page-markers", action="store_true", help="leave <!-- page N --> out of Markdown"
    )
    command.add_argument(
        "--jsonl", action="store_true", help="write chunks as JSON lines (of 4000 without --chunk)"
    )
    command.add_argument(
        "--decrypt", action="store_true", help="save a searchable PDF without its encryption"
    )
    command.add_argument(
        "--break-signature", action="store_true", help="add a text layer even to a signed PDF"
    )


def _add_reading_options(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(
        "reading options (also as variables, like EVERYPAGE_OCR_LANG)"
    )
    for option in fields(Options):
        value = option.metadata["value"]
        shape: dict[str, Any] = (
            {"metavar": value} if value else {"action": "store_const", "const": True}
        )
        group.add_argument(flag(option.name), help=option.metadata["help"], **shape)
