"""Scoring and retraining at the size of the genome, on simulated genes, beside ONNX Runtime and bgzip.

    python bench/genome.py FOLDER [--variants 84000000]

FOLDER keeps the simulated stores, which take 7 GB, for another run. Files are read from the page cache.
"""

import argparse
from pathlib import Path

import h5py
import numpy as np
from harness import PROGRAM, Cost, measure, metarnn
from scoring import best_batch, peer_rate
from scoring_peers import Weights, onnx_runtime

LABELS = 200_000
REPEATS = 3


def simulated(folder: Path, variants: int) -> Path:
    if not (folder / "store.h5").exists():
        labels = min(LABELS, variants // 100)
        metarnn("simulate", "--variants", variants, "--missense-labels", labels, "--store", "-o", folder)
    with (folder / "store.h5").open("rb") as store:
        while store.read(1 << 24):
            pass
    return folder / "store.h5"


def show(stage: str, cost: Cost) -> Cost:
    seconds = f"{cost.cpu_seconds:8.2f} CPU s{cost.wall_seconds:8.2f} s"
    print(f"{stage:28}{seconds}{cost.peak_megabytes:6.0f} MB", flush=True)
    return cost


def command(*arguments: object, threads: int) -> Cost:
    return measure(PROGRAM, *arguments, "--quiet", "--threads", threads, repeats=REPEATS)


def onnx_rate(model: Path) -> float:
    weights = Weights.read(model)
    peer = onnx_runtime(weights, indel=False)
    windows = np.random.default_rng(1).standard_normal((2048, 11, weights.inputs), dtype=np.float32)
    return peer_rate(peer, best_batch(peer, windows), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--variants", type=int, default=84_000_000)
    options = parser.parse_args()
    folder: Path = options.folder
    full = simulated(folder / "full", options.variants)
    tenth = simulated(folder / "tenth", options.variants // 10)
    data, model, table = folder / "data.h5", folder / "model.h5", folder / "scores.h5"

    def score(store: Path, output: Path, threads: int) -> Cost:
        arguments = ("score", "--device", "cpu", "--store", store, "--model", model, "-o", output)
        return command(*arguments, threads=threads)

    labels = ("--labels", full.with_name("clinvar.vcf.gz"), "--min-stars", 0)
    dataset = show("dataset, 2 threads", command("dataset", "--store", full, *labels, "-o", data, threads=2))
    train = show("train, 2 threads", command("train", "snv", "--data", data, "-o", model, threads=2))
    two = show("score, 2 threads", score(full, table, 2))
    print(f"the whole retrain: {dataset.wall_seconds + train.wall_seconds + two.wall_seconds:.0f} s")
    one = show("score, 1 thread", score(full, table, 1))
    small = show("score a tenth, 1 thread", score(tenth, folder / "tenth.h5", 1))
    text = show("a tenth to tsv.gz", score(tenth, folder / "tenth.tsv.gz", 1))
    show("a tenth to tsv", score(tenth, folder / "tenth.tsv", 1))
    bgzip = show(
        "bgzip -l 2 of that text", measure("bgzip", "-l", 2, "-c", folder / "tenth.tsv", repeats=REPEATS)
    )

    with h5py.File(full) as store, h5py.File(data) as dataset_file:
        alleles, examples = int(store.attrs["missense_rows"]), len(dataset_file["label"])
    rate, onnx = alleles / one.cpu_seconds, onnx_rate(model)
    text_share = text.cpu_seconds / (small.cpu_seconds + bgzip.cpu_seconds)
    print(f"{alleles:,} missense rows at {rate:,.0f} a CPU second")
    print(f"that is {rate / onnx:.1f} times ONNX Runtime's {onnx:,.0f}")
    print(f"the table has {table.stat().st_size / alleles:.2f} bytes for each")
    print(f"two threads give {one.wall_seconds / two.wall_seconds:.2f} times one")
    print(f"ten times the input takes {one.cpu_seconds / small.cpu_seconds:.1f} times as long")
    print(f"indexed text takes {text_share:.2f} of score plus bgzip")
    print(f"a dataset of {examples:,} labels takes {dataset.cpu_seconds / two.cpu_seconds:.2f} of scoring")


if __name__ == "__main__":
    main()
