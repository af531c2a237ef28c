"""Runs the web app for a benchmark."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks.measure import EVERYPAGE


@contextmanager
def served(store: Path) -> Iterator[httpx.Client]:
    command = [*EVERYPAGE, "serve", "--port", "0", "--store", store]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            links = (re.search(r"(http\S+)/#token=(\S+)", line) for line in server.stderr)
            address, token = next(filter(None, links)).groups()
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(
                base_url=address, headers=headers, timeout=None, trust_env=False
            ) as api:
                api.get("/api/jobs")  # which waits until it has started
                yield api
        finally:
            server.terminate()
