"""Runs the same calls as the local pool on a Ray cluster."""

import logging
import os
import time
from concurrent.futures import Future
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from everypage.model.errors import EngineError, InputError
from everypage.run.worker import Crash, answer, tune
from everypage.sources.source import Source

RETRIES = 2  # enough for a node that is lost; a page that kills its worker fails three times


class RayPool:
    def __init__(self, address: str) -> None:
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        os.environ.setdefault("RAY_py_gcs_connect_timeout_s", "10")
        try:
            import ray
        except ImportError:
            raise EngineError("--ray needs everypage's ray extra: pip install '.[ray]'") from None
        try:
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (ConnectionError, ValueError, RuntimeError) as error:
            raise EngineError(
                f"no Ray cluster answers at {address}; start one with `ray start --head`"
            ) from error
        self._ray, self.size = ray, max(1, int(ray.cluster_resources().get("CPU", 1)))
        self._remote = ray.remote(num_cpus=1, max_retries=RETRIES)(_on_node)
        self._shared = lru_cache(4 * self.size)(
            lambda source: ray.put(Path(source.path).read_bytes())
        )

    def submit(
        self,
        function: str,
        source: Any,
        *arguments: Any,
        timeout: float,
        deadline: float | None = None,
    ) -> Future[Any]:
        result = Future[Any]()
        result.set_running_or_notify_cancel()
        try:
            data = (
                self._shared(source),
            )  # in a tuple, so that Ray does not fetch it for every page
        except OSError as error:
            result.set_result(InputError(f"{error.strerror}; check the path and its permissions"))
            return result
        task = self._remote.remote(function, source, data, arguments, timeout, deadline)

        def settle(done: Future[Any], _kept_alive: object = task) -> None:
            cause = f"it ended its worker or ran out of time on each of {RETRIES + 1} tries"
            result.set_result(Crash("crashed", cause) if done.exception() else done.result())

        task.future().add_done_callback(settle)
        return result

    def close(self) -> None:
        self._shared.cache_clear()
        self._ray.shutdown()


def _on_node(
    function: str,
    source: Source,
    data: tuple[Any],
    arguments: tuple[Any, ...],
    timeout: float,
    deadline: float | None,
) -> Any:
    tune()
    if deadline and (timeout := min(timeout, deadline - time.time())) <= 0:
        return Crash("timeout", "the time was up")
    return answer(function, (replace(source, data=_fetched(*data)), *arguments), timeout)


@lru_cache(maxsize=1)
def _fetched(reference: Any) -> Any:
    import ray

    return ray.get(reference)
