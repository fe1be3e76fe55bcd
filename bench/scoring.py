"""The CPU kernels beside ONNX Runtime and PyTorch: one thread, one model, one run.

    python bench/scoring.py [--store STORE] [--shape published|largest|indel]...

Without a store it simulates one. The peers get their windows ready-made and unmasked, at their best batch
size; our figure includes decoding, imputing and standardising. Each peer is first checked against
`metarnn predict`. It needs bench/requirements.txt.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from harness import BUILD, metarnn
from scoring_peers import Weights, onnx_runtime, pytorch

Peer = Callable[[Any], Any]
ROUNDS = 3


@dataclass
class Shape:
    gru: str
    dense: str
    indel_rows: int = 0


SHAPES = {
    "published": Shape("16", ""),
    "largest": Shape("128,128,128", "128,128,128"),
    "indel": Shape("16,128", "", indel_rows=12),
}


def our_rates(store: Path, model: Path, shape: Shape, seconds: float) -> dict[str, float]:
    """Variants a CPU second. This also writes the model."""
    arguments: list[str | Path] = [BUILD / "bench/kernel_benchmark", store, model, shape.gru, shape.dense]
    arguments += [str(shape.indel_rows)] if shape.indel_rows else []
    arguments += ["--benchmark_format=json", f"--benchmark_min_time={seconds}"]
    report = json.loads(subprocess.run(arguments, check=True, capture_output=True).stdout)
    return {entry["name"]: entry["items_per_second"] for entry in report["benchmarks"]}


def peer_rate(peer: Peer, windows: Any, seconds: float) -> float:
    peer(windows)
    done, start = 0, time.process_time()
    while time.process_time() - start < seconds:
        peer(windows)
        done += len(windows)
    return done / (time.process_time() - start)


def best_batch(peer: Peer, windows: Any) -> Any:
    batches = (windows[:size] for size in (32, 128, 512, 2048))
    return max(batches, key=lambda batch: peer_rate(peer, batch, 0.1))


def check(peers: dict[str, Peer], windows: Any, model: Path, window_rows: int) -> None:
    data = model.with_name("windows.h5")
    with h5py.File(data, "w") as file:
        file["x"] = np.pad(windows, ((0, 0), (0, window_rows - windows.shape[1]), (0, 0)))
    ours = np.array(metarnn("predict", "--model", model, "--data", data, "--device", "cpu").split(), float)
    for name, peer in peers.items():
        difference = np.abs(np.ravel(peer(windows)) - ours).max()
        if not difference < 2e-5:
            raise SystemExit(f"{name} differs from metarnn by {difference}")


def compare(store: Path, model: Path, shape: Shape, seconds: float) -> dict[str, float]:
    """The median rate of each contender, over rounds in which they take turns."""
    our_rates(store, model, shape, 0.001)
    weights = Weights.read(model)
    peers = {"ONNX Runtime": onnx_runtime(weights, bool(shape.indel_rows))}
    peers["PyTorch"] = pytorch(weights, bool(shape.indel_rows))
    if len(weights.gru) == 1:
        peers["ONNX Runtime, 6 + 6 steps"] = onnx_runtime(weights, indel=False, cut=True)
    size = (2048, shape.indel_rows or 11, weights.inputs)
    windows = np.random.default_rng(1).standard_normal(size, dtype=np.float32)
    check(peers, windows[:64], model, 58 if shape.indel_rows else 11)

    batches = {name: best_batch(peer, windows) for name, peer in peers.items()}
    rounds = [
        our_rates(store, model, shape, seconds)
        | {name: peer_rate(peer, batches[name], seconds) for name, peer in peers.items()}
        for _ in range(ROUNDS)
    ]
    return {name: float(np.median([rates[name] for rates in rounds])) for name in rounds[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--store", type=Path)
    parser.add_argument("--shape", action="append", choices=list(SHAPES))
    parser.add_argument("--seconds", type=float, default=0.5, help="for each timing")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if not options.store:
            metarnn("simulate", "--variants", 2_000_000, "--seed", 7, "--store", "-o", folder)
        for shape in options.shape or SHAPES:
            store = options.store or folder / "store.h5"
            rates = compare(store, folder / "model.h5", SHAPES[shape], options.seconds)
            print(f"{shape} shape: variants a CPU second, and times ONNX Runtime's")
            for contender, rate in rates.items():
                print(f"  {contender:28}{rate:12,.0f}{rate / rates['ONNX Runtime']:8.2f}")


if __name__ == "__main__":
    main()
