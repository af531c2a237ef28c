"""Writes the checkpoints as int8 ONNX into the package: `python -m training.export`."""

import argparse
import hashlib
import random
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from onnxruntime import quantization
from onnxruntime.quantization.shape_inference import quant_pre_process
from torch import Tensor, nn

from everypage.model.pixels import Grey
from everypage.ocr.weights import WEIGHTS
from training import checkpoints
from training.graphs import taking_bytes, with_pixels_as_channels
from training.networks import NETWORKS, Reader
from training.synth import samples

CALIBRATION_SAMPLES = 600


class WithChances(nn.Module):
    """A reader whose output is probabilities, so that ONNX Runtime does the softmax."""

    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, strip: Tensor) -> tuple[Tensor, Tensor]:
        scores, styles = self.reader(strip)
        return scores.softmax(2), styles


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, inputs: np.ndarray) -> None:
        self._batches = iter(np.array_split(inputs, 30))

    def get_next(self) -> dict[str, np.ndarray] | None:
        batch = next(self._batches, None)
        return None if batch is None else {"pixels": batch}


def inputs_for(network: nn.Module) -> Iterator[Grey]:
    random.seed(0)
    for sample in samples.strips():
        if isinstance(network, Reader) and isinstance(sample, samples.Piece):
            yield np.asarray(cv2.resize(sample.pixels, None, None, *[network.height / 32] * 2))
        elif not isinstance(network, Reader) and isinstance(sample, samples.Tile):
            yield 255 - sample.pixels


def export(name: str, source: Path, target: Path) -> None:
    network = checkpoints.load(name, source)[0].eval()
    is_reader = isinstance(network, Reader)
    pictures = list(islice(inputs_for(network), CALIBRATION_SAMPLES // (1 if is_reader else 5)))
    model = quantised(
        WithChances(network) if isinstance(network, Reader) else network,
        np.stack(pictures)[:, None] / np.float32(255),
        {0: "batch", 3: "width"} | ({} if is_reader else {2: "height"}),
    )
    onnx.save(with_pixels_as_channels(taking_bytes(model)), target)


def quantised(network: nn.Module, inputs: np.ndarray, free_axes: dict[int, str]) -> onnx.ModelProto:
    """Return a network with int8 convolutions, whose ranges are set by these inputs."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "network.onnx"
        torch.onnx.export(
            network,
            (torch.from_numpy(inputs[:1]),),
            path,
            input_names=["pixels"],
            dynamic_axes={"pixels": free_axes},
            dynamo=False,
        )
        quant_pre_process(path, path, skip_symbolic_shape=True)
        quantization.quantize_static(
            path,
            path,
            Calibration(inputs),
            op_types_to_quantize=["Conv", "Add", "Relu", "Resize"],
            per_channel=True,
            reduce_range=True,  # seven-bit weights cannot saturate on CPUs without VNNI
            activation_type=quantization.QuantType.QUInt8,
            weight_type=quantization.QuantType.QInt8,
            calibrate_method=quantization.CalibrationMethod.Percentile,
            extra_options={"CalibPercentile": 99.9995},
        )
        return onnx.load(path)


def write_fingerprint() -> None:
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(WEIGHTS.glob("*.onnx"))))
    (WEIGHTS / "fingerprint.txt").write_text(digest.hexdigest()[:12] + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--networks", nargs="+", choices=list(NETWORKS), default=list(NETWORKS))
    parser.add_argument("--checkpoints", type=Path, default=checkpoints.CHECKPOINTS)
    options = parser.parse_args()
    WEIGHTS.mkdir(exist_ok=True)
    for each in options.networks:
        export(each, options.checkpoints, WEIGHTS / f"{each}.onnx")
    write_fingerprint()
