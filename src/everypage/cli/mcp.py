"""`everypage mcp`"""

from argparse import Namespace
from importlib.util import find_spec
from pathlib import Path

from everypage.cli.arguments import options_from
from everypage.model.errors import EngineError, Exit, UsageError, needs_extra


def run(arguments: Namespace) -> Exit:
    if not find_spec("mcp"):
        raise EngineError(f"this {needs_extra('mcp')}")
    from everypage.mcp.library import Library
    from everypage.mcp.server import server_for

    folders = [Path(folder) for folder in arguments.folders] or [Path.cwd()]
    if missing := [str(folder) for folder in folders if not folder.is_dir()]:
        raise UsageError(f"{missing[0]} is not a folder")
    # Some agents start their servers at the top of the disk or in the home folder.
    if not arguments.folders and Path.home().resolve().is_relative_to(Path.cwd()):
        raise UsageError("name the folders that agents may read: everypage mcp DIR...")
    server_for(Library(folders, options_from(arguments))).run()
    return Exit.TRUSTED
