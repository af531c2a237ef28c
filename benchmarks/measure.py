"""Runs a command and measures it, with its start-up and its child processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil

EVERYPAGE = [sys.executable, "-m", "everypage"]
PEERS = [sys.executable, "-m", "benchmarks.peers"]
ONE_THREAD = {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"}
SAMPLE_SECONDS = 0.1


class Measured(NamedTuple):
    output: str
    cpu: float
    wall: float
    megabytes: float  # the most that its processes held together


def measured(command: Sequence[object], stdin: str = "") -> Measured:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        before, started, peak = os.times(), time.perf_counter(), 0
        run = psutil.Popen(
            list(map(str, command)),
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=errors,
            env=os.environ | ONE_THREAD,
        )
        run.stdin.write(stdin.encode())
        run.stdin.close()
        sampled = started
        while run.poll() is None:
            time.sleep(0.002)
            if time.perf_counter() - sampled > SAMPLE_SECONDS:
                sampled = time.perf_counter()
                with suppress(psutil.Error):
                    peak = max(
                        peak, sum(p.memory_info().rss for p in [run, *run.children(recursive=True)])
                    )
        wall, after = time.perf_counter() - started, os.times()
        output.seek(0), errors.seek(0)
        if run.returncode not in (0, 3, 4):
            raise RuntimeError(f"{command[:4]} failed: {errors.read().decode()[-400:]}")
        cpu = (
            after.children_user
            + after.children_system
            - before.children_user
            - before.children_system
        )
        return Measured(output.read().decode(errors="replace"), cpu, wall, peak / 1e6)


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def table_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table_head(*cells: str) -> None:
    print()
    table_row(*cells)
    table_row(*["---"] * len(cells))
