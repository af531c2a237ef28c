"""Rewrites of a quantised network that give the same answers sooner."""

import numpy as np
import onnx
from onnx import helper, numpy_helper


def taking_bytes(model: onnx.ModelProto) -> onnx.ModelProto:
    """Drop the first quantisation: its scale is 1/255, so its output is the picture's own bytes."""
    graph = model.graph
    first = next(node for node in graph.node if "pixels" in node.input)
    scale = next(tensor for tensor in graph.initializer if tensor.name == first.input[1])
    if abs(float(numpy_helper.to_array(scale)) * 255 - 1) > 0.01:
        raise ValueError("the calibration pictures do not span black to white")
    graph.node.remove(first)
    for node in graph.node:
        node.input[:] = ["pixels" if name == first.output[0] else name for name in node.input]
    graph.input[0].type.tensor_type.elem_type = onnx.TensorProto.UINT8
    return model


def with_pixels_as_channels(model: onnx.ModelProto) -> onnx.ModelProto:
    """Give the first convolution each block of pixels as channels; on one channel it is slow.

    Its kernel must be twice its stride, and its padding half.
    """
    graph = model.graph
    made_by = {node.output[0]: node for node in graph.node}
    convolution = next(node for node in graph.node if node.op_type == "Conv")
    pixels, weights = (made_by[name] for name in convolution.input[:2])
    kernels = next(each for each in graph.initializer if each.name == weights.input[0])
    side = kernels.dims[2] // 2
    blocks = numpy_helper.to_array(kernels).reshape(-1, 2, side, 2, side).transpose(0, 2, 4, 1, 3)
    kernels.CopyFrom(numpy_helper.from_array(blocks.reshape(-1, side**2, 2, 2), kernels.name))
    del convolution.attribute[:], graph.value_info[:]
    steps = [
        ("Pad", [0, 0, side // 2, side // 2] * 2),
        ("Reshape", [0, 0, 0, -1, side]),  # batch, 1, rows, blocks across, their columns
        ("Transpose", [0, 3, 1, 2, 4]),
        ("Reshape", [0, 0, -1, side**2]),  # batch, blocks across, blocks down, their pixels
        ("Transpose", [0, 3, 2, 1]),
    ]
    for at, (kind, numbers) in enumerate(steps):
        given, made = [pixels.input[0]], [f"blocks_{at}"]
        if kind == "Transpose":
            graph.node.insert(at, helper.make_node(kind, given, made, perm=numbers))
        else:
            graph.initializer.append(numpy_helper.from_array(np.array(numbers), f"how_{at}"))
            graph.node.insert(at, helper.make_node(kind, [*given, f"how_{at}"], made))
        pixels.input[0] = made[0]
    return model
