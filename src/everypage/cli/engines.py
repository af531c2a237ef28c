"""`everypage engines`"""

import textwrap
from argparse import Namespace
from collections.abc import Callable

from everypage.cli.arguments import options_from
from everypage.cli.report import say
from everypage.model.errors import EngineError, Exit
from everypage.ocr import catalogue


def run(arguments: Namespace) -> Exit:
    folder = options_from(arguments).paddle_dir
    if arguments.pull:
        say(f"PaddlePaddle's recogniser is in {catalogue.pull_paddle(folder)}")
    _describe("builtin", catalogue.builtin)
    _describe("tesseract", lambda: catalogue.tesseract(catalogue.tesseract_languages() or ["eng"]))
    _describe("paddle", lambda: catalogue.paddle(folder))
    return Exit.TRUSTED


def _describe(name: str, ready: Callable[[], catalogue.EngineChoice]) -> None:
    try:
        engine = ready()
    except EngineError as missing:
        print(f"{name:<11}not ready: {missing}")
        return
    print(f"{name:<11}{engine.version}, weights {engine.weights}")
    print(textwrap.indent(textwrap.fill(engine.language.replace("+", " "), 68), " " * 11))
