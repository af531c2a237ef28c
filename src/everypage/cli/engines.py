"""`everypage engines`"""

import textwrap
from argparse import Namespace

from everypage.cli.arguments import options_from
from everypage.cli.report import say
from everypage.model.errors import EngineError, Exit
from everypage.ocr import registry
from everypage.ocr.engines.paddle import provider as paddle


def run(arguments: Namespace) -> Exit:
    options = options_from(arguments)
    if arguments.pull:
        say(f"PaddlePaddle's recogniser is in {paddle.pull(options.paddle_dir)}")
    for name in registry.names():
        try:
            provider = registry.provider(name)
            engine = provider.prepare(languages := provider.languages(), options)
        except EngineError as missing:
            print(f"{name:<10} not ready: {missing}")
            continue
        print(f"{name:<10} {engine.version}, weights {engine.weights}")
        print(textwrap.indent(textwrap.fill(" ".join(languages), 68), " " * 11))
    return Exit.TRUSTED
