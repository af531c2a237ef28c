"""Starts a Ray cluster that stays on this machine, for the tests and the benchmarks."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

NODE = {"num_cpus": 1, "object_store_memory": 100 << 20, "node_ip_address": "127.0.0.1"}


@contextmanager
def private_cluster(home: Path, cores: int = 1) -> Iterator[Any]:
    """Yield a head node. Programs started meanwhile inherit the settings that reach it."""
    home.mkdir(parents=True, exist_ok=True)
    # Without this file a head asks the cloud metadata addresses, even with statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
    settings = {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "off",  # or it posts a report that statistics are off
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this keeps Ray to loopback
    }
    with patch.dict(os.environ, settings):
        from ray.cluster_utils import Cluster

        head = NODE | {"num_cpus": cores, "include_dashboard": False}
        cluster = Cluster(initialize_head=True, head_node_args=head)
        try:
            yield cluster
        finally:
            cluster.shutdown()
