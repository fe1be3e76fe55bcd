"""A metarnn model file as an ONNX Runtime session or a PyTorch module, on one thread."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper

CENTER_ROW = 5
GRU_ARRAYS = ("input", "recurrent", "input_bias", "recurrent_bias")


@dataclass
class Weights:
    gru: list[list[list[Any]]]  # by layer, direction and GRU_ARRAYS; gates in the order r, z, n
    dense: list[tuple[Any, Any]]

    @property
    def inputs(self) -> int:
        return int(self.gru[0][0][0].shape[1])

    @staticmethod
    def read(path: Path) -> "Weights":
        with h5py.File(path) as file:
            network = file["members/0"]
            gru = [
                [
                    [network[f"gru{i}/{way}/{name}"][:] for name in GRU_ARRAYS]
                    for way in ("forward", "backward")
                ]
                for i in range(len(file["gru_units"]))
            ]
            dense = [
                (np.atleast_2d(network[f"dense{i}/weight"][:]), network[f"dense{i}/bias"][:])
                for i in range(len(file["dense_units"]) + 1)
            ]
        return Weights(gru, dense)


class Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: Any, output: int = 0, **attributes: Any) -> str:
        """Adds a node, whose inputs are names or constants, and names one of its outputs."""
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        result = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [""] * output + [result], **attributes))
        return result

    def gru(self, x: str, directions: list[list[Any]], way: str, last_state: bool) -> str:
        units = directions[0][1].shape[1]
        z_r_n = np.r_[units : 2 * units, :units, 2 * units : 3 * units]
        w, u, b, c = (np.stack([arrays[i][z_r_n] for arrays in directions]) for i in range(4))
        settings = {"hidden_size": units, "direction": way, "linear_before_reset": 1}
        return self.add("GRU", x, w, u, np.concatenate([b, c], axis=1), output=int(last_state), **settings)

    def join_directions(self, states: str) -> str:
        """From [direction, batch, units] to [batch, 2 x units]."""
        return self.add("Reshape", self.add("Transpose", states, perm=[1, 0, 2]), [0, -1])


def onnx_runtime(weights: Weights, indel: bool, cut: bool = False) -> Callable[[Any], Any]:
    """With `cut`, a one-layer model runs only the six steps up to the centre from each side."""
    graph = Graph()
    x = graph.add("Transpose", "x", perm=[1, 0, 2])
    for layer in weights.gru[:-1]:
        states = graph.gru(x, layer, "bidirectional", last_state=False)
        x = graph.add("Reshape", graph.add("Transpose", states, perm=[0, 2, 1, 3]), [0, 0, -1])
    last = weights.gru[-1]
    if cut:
        before = graph.gru(graph.add("Slice", x, [0], [CENTER_ROW + 1]), last[:1], "forward", last_state=True)
        after = graph.gru(graph.add("Slice", x, [CENTER_ROW], [11]), last[1:], "reverse", last_state=True)
        states = graph.add("Concat", before, after, axis=0)
    else:
        states = graph.gru(x, last, "bidirectional", last_state=indel)
        states = states if indel else graph.add("Gather", states, CENTER_ROW)
    x = graph.join_directions(states)
    for i, (weight, bias) in enumerate(weights.dense, 1):
        x = graph.add(
            "Relu" if i < len(weights.dense) else "Sigmoid", graph.add("Gemm", x, weight, bias, transB=1)
        )

    inputs = [helper.make_tensor_value_info("x", TensorProto.FLOAT, ["batch", "rows", weights.inputs])]
    outputs = [helper.make_tensor_value_info(x, TensorProto.FLOAT, ["batch", 1])]
    body = helper.make_graph(graph.nodes, "metarnn", inputs, outputs, graph.constants)
    model = helper.make_model(body, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    return lambda windows: session.run(None, {"x": windows})[0]


def pytorch(weights: Weights, indel: bool) -> Callable[[Any], Any]:
    torch.set_num_threads(1)
    layers = []
    for forward, backward in weights.gru:
        layer = torch.nn.GRU(forward[0].shape[1], forward[1].shape[1], batch_first=True, bidirectional=True)
        for parameter, values in zip(layer.parameters(), forward + backward, strict=True):
            parameter.data = torch.from_numpy(values)
        layers.append(layer)
    dense = [(torch.from_numpy(weight), torch.from_numpy(bias)) for weight, bias in weights.dense]

    def score(windows: Any) -> Any:
        with torch.inference_mode():
            x = torch.from_numpy(windows)
            for layer in layers:
                x, last_states = layer(x)
            x = torch.cat(tuple(last_states), dim=1) if indel else x[:, CENTER_ROW]
            for weight, bias in dense[:-1]:
                x = torch.relu(torch.nn.functional.linear(x, weight, bias))
            return torch.sigmoid(torch.nn.functional.linear(x, *dense[-1])).numpy()

    return score
