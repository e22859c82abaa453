"""Cutting ONNX graphs, so that their noise and durations are ours to set."""

from collections.abc import Mapping, Sequence

import onnx
import onnxruntime

from talkover.onnx_sessions import start
from talkover.stage import Hardware


def session(
    model: onnx.ModelProto, inputs: Mapping[str, int], outputs: Sequence[str], hardware: Hardware
) -> onnxruntime.InferenceSession:
    """Runs just the part of a model between these tensors. `inputs` gives each one's element type."""
    needed, nodes = set(outputs), []
    for node in reversed(model.graph.node):
        if needed.intersection(node.output).difference(inputs):
            nodes.append(node)
            needed.update(node.input)
    graph = onnx.helper.make_graph(
        nodes[::-1],
        "part",
        [onnx.helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
        [onnx.ValueInfoProto(name=name) for name in outputs],
        [weights for weights in model.graph.initializer if weights.name in needed],
    )
    part = onnx.helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
    return start(part, hardware.threads)
