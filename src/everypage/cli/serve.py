"""`everypage serve`"""

import os
import secrets
import socket
from argparse import Namespace
from contextlib import closing

import uvicorn

from everypage.cli.arguments import options_from
from everypage.cli.output import given_inputs
from everypage.cli.report import say
from everypage.disk.guard import Guard
from everypage.model.errors import Exit, OutputError, UsageError
from everypage.review.store import Store, folder_for
from everypage.web.app import app_for
from everypage.web.services import Services

SHORTEST_TOKEN = 16


def run(arguments: Namespace) -> Exit:
    options, files = options_from(arguments), given_inputs(arguments.files)
    token = os.environ.get("EVERYPAGE_TOKEN") or secrets.token_urlsafe(24)
    if len(token) < SHORTEST_TOKEN:
        raise UsageError(f"EVERYPAGE_TOKEN must have at least {SHORTEST_TOKEN} characters")
    store = Store(folder_for(options.store))
    guard = Guard(file.content for file in files)
    with (
        store.served(),
        _listening_on(arguments.port) as listener,
        closing(Services(options, store, guard)) as services,
    ):
        for file in files:
            services.jobs.add_given(file)
        say(f"documents are kept in {store.folder}; stop with Ctrl-C")
        say(f"open http://127.0.0.1:{listener.getsockname()[1]}/#token={token}")
        settings = uvicorn.Config(
            app_for(services, token),
            log_level="warning",
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=2,
        )
        uvicorn.Server(settings).run([listener])
    return Exit.TRUSTED


def _listening_on(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise OutputError(
            f"cannot listen on port {port}: {os.strerror(error.errno or 0)}; "
            "pick another with --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
