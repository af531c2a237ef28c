"""The one place that opens ONNX models: one thread, no spinning, no telemetry."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from everypage.model.pixels import Floats

Network = Callable[..., list[Floats]]  # takes an array for each of its inputs


@cache
def network(path: Path) -> Network:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, as the library loads
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # in case the host program loaded it first
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # it keeps a plan for every input shape it has seen
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    names = [each.name for each in session.get_inputs()]
    return lambda *arrays: session.run(None, dict(zip(names, arrays, strict=True)))
