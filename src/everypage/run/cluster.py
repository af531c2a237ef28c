"""Runs the same tasks as the local pool on a Ray cluster."""

import logging
import os
import socket
import threading
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from everypage.model.errors import Crash, EngineError, EverypageError, Stopped, needs_extra
from everypage.model.version import VERSION
from everypage.run.pool import time_allowed
from everypage.run.worker import Task, answer, tune
from everypage.sources.source import Source

RETRIES = 2  # enough for a node that is lost; a page that kills its worker fails three times
PROBE_SECONDS, PROBES = 2.0, 5  # a head that misses this many is gone; Ray itself exits at 60 s
CAUSES = {  # by a phrase of Ray's own message
    "version mismatch": "the cluster runs another version of Ray or Python; install the same here",
    "token": "the cluster refused the token; copy the head's ~/.ray/auth_token to this machine",
    "authentic": "the cluster wants a token; set RAY_AUTH_MODE=token and copy the head's token",
}


class RayPool:
    def __init__(self, address: str) -> None:
        self._ray = ray = _connected(address)
        self.size = max(1, int(ray.cluster_resources().get("CPU", 1)))
        self._remote = ray.remote(num_cpus=1, max_retries=RETRIES)(_on_node)
        self._shared = lru_cache(4 * self.size)(self._put)
        self._waiting: set[Future[Any]] = set()
        self._stopped: Stopped | None = None
        self._closing = threading.Event()
        context = ray.get_runtime_context()
        own = next(node for node in ray.nodes() if node["NodeID"] == context.get_node_id())
        self._node = f"{own['NodeManagerAddress']}:{own['NodeManagerPort']}"
        threading.Thread(target=self._watch, args=[context.gcs_address], daemon=True).start()

    def _put(self, source: Source) -> Any:
        data = source.read()
        if not _answers(self._node):  # Ray would end this process without a word
            raise self._give_up("this machine's Ray node")
        return self._ray.put(data)

    def submit[Result](
        self, task: Task[Result], source: Source, timeout: float, deadline: float | None = None
    ) -> Future[Result]:
        self._waiting.add(result := Future[Result]())
        if self._stopped:
            raise self._stopped
        result.set_running_or_notify_cancel()
        result.add_done_callback(self._waiting.discard)
        data = (self._shared(source),)  # in a tuple, so that Ray does not fetch it for every page
        running = self._remote.remote(VERSION, task, source, data, timeout, deadline)

        def settle(done: Future[Any], _kept_alive: object = running) -> None:
            reply = _explained(error) if (error := done.exception()) else done.result()
            with suppress(InvalidStateError):  # the cluster was given up meanwhile
                if isinstance(reply, EverypageError):
                    result.set_exception(reply)
                else:
                    result.set_result(reply)

        running.future().add_done_callback(settle)
        return result

    def _watch(self, head: str) -> None:
        missed = 0
        while missed < PROBES:
            if self._closing.wait(PROBE_SECONDS):
                return
            missed = 0 if _answers(head) else missed + 1
        self._give_up(f"the Ray cluster at {head}")

    def _give_up(self, what: str) -> Stopped:
        self._stopped = Stopped(f"{what} stopped answering; start it, and run this again to go on")
        for result in list(self._waiting):
            with suppress(InvalidStateError):
                result.set_exception(self._stopped)
        return self._stopped

    def close(self) -> None:
        self._closing.set()
        if not self._stopped:  # else it would wait for the head
            self._shared.cache_clear()
            self._ray.shutdown()


def _connected(address: str) -> Any:
    if "://" in address:
        raise EngineError(
            f"{address} is not a head's own address; run this on a node of the cluster, "
            "with the HOST:PORT that `ray start --head` printed"
        )
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_py_gcs_connect_timeout_s", "10")
    try:
        import ray
    except ImportError:
        raise EngineError(f"--ray {needs_extra('ray')}") from None
    # For the address "local", Ray would start a head of its own, which contacts other hosts.
    if address != "auto" and not _answers(address):
        raise EngineError(f"no Ray cluster answers at {address}; start one with `ray start --head`")
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except Exception as error:
        said = " ".join(str(error).split())
        cause = next((cause for sign, cause in CAUSES.items() if sign in said.lower()), None)
        raise EngineError(f"{cause or f'cannot join Ray at {address}'} ({said[:400]})") from None
    return ray


def _answers(address: str) -> bool:
    host, _, port = address.rpartition(":")
    try:
        socket.create_connection((host.strip("[]"), int(port)), PROBE_SECONDS).close()
    except OSError, ValueError, OverflowError:
        return False
    return True


def _explained(error: BaseException) -> EverypageError:
    if "No module named" in str(error) or "Can't get attribute" in str(error):
        return Stopped(
            f"a node of the cluster lacks everypage {VERSION} "
            f"({str(error).strip().splitlines()[-1]}); install it on every node"
        )
    cause = f"it ended its worker or ran out of time on each of {RETRIES + 1} tries"
    return Crash("crashed", cause)


def _on_node[Result](
    version: str,
    task: Task[Result],
    source: Source,
    data: tuple[Any],
    timeout: float,
    deadline: float | None,
) -> Result | EverypageError:
    if version != VERSION:
        return Stopped(f"a node has everypage {VERSION} and not {version}; install the same on all")
    tune()
    try:
        return answer(task, replace(source, data=_fetched(*data)), time_allowed(timeout, deadline))
    except Crash as crash:
        return crash


@lru_cache(maxsize=1)
def _fetched(reference: Any) -> Any:
    import ray

    return ray.get(reference)
