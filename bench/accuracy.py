"""The accuracy of metarnn's default training, beside simpler models on the same inputs.

    python bench/accuracy.py time      trained on ClinVar 2019, tested on variants classified in 2020
    python bench/accuracy.py genes     a few hundred labels, tested on genes that training did not see
    python bench/accuracy.py context   with and without the neighbouring bases, on simulated labels

It needs bench/requirements.txt and a build with LibTorch; the first two also need the reference data.
"""

import argparse
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from harness import metarnn
from lightgbm import LGBMClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = Path(os.environ.get("METARNN_TEST_DATA", ROOT.parent / "shared/data"))
CENTER_ROW = 5


@dataclass
class Labelled:
    path: Path
    x: Any  # the variant's own prepared features
    y: Any
    genes: Any
    variants: list[str]


def dataset(store: Path, labels: Path, path: Path) -> Labelled:
    metarnn("dataset", "--store", store, "--labels", labels, "-o", path)
    with h5py.File(path) as file:
        variants = list(file["variant"].asstr()[:])
        return Labelled(path, file["x"][:, CENTER_ROW], file["label"][:], file["gene"].asstr()[:], variants)


def part(store: Path, whole: Labelled, chosen: Any, path: Path) -> Labelled:
    table = pd.DataFrame([v.split(":") for v in whole.variants], columns=["chr", "pos", "ref", "alt"])
    table.assign(label=whole.y)[chosen].to_csv(path.with_suffix(".tsv"), sep="\t", index=False)
    return dataset(store, path.with_suffix(".tsv"), path)


def our_scores(training: Labelled, test: Labelled, seed: int, *settings: str) -> Any:
    model = training.path.with_name("model.h5")
    options = [word for setting in (f"seed={seed}", *settings) for word in ("--set", setting)]
    metarnn("train", "snv", "--data", training.path, "-o", model, *options)
    return np.array(metarnn("predict", "--model", model, "--data", test.path).split(), float)


def print_row(name: str, aucs: list[float]) -> None:
    spread = f"  mean {np.mean(aucs):.4f}, from {min(aucs):.4f} to {max(aucs):.4f}" if len(aucs) > 1 else ""
    print(f"{name:<52} {aucs[0]:.4f}{spread}", flush=True)


def in_time(folder: Path, seeds: range) -> None:
    def read(name: str) -> Labelled:
        table, store = REFERENCE / f"tables/clingen_{name}_GRCh37.tsv.gz", folder / f"{name}.store.h5"
        metarnn("ingest", "--features", "clingen", "-o", store, table)
        return dataset(store, table, folder / f"{name}.h5")

    training, test = read("2019"), read("2020_odd")
    print(f"{len(training.y):,} labels for training and {len(test.y):,} for testing")
    for frequency in "true", "false":
        scores = [our_scores(training, test, seed, f"frequency={frequency}") for seed in seeds]
        print_row(f"metarnn, frequency: {frequency}", [roc_auc_score(test.y, s) for s in scores])
        scores = [our_scores(training, test, seed, f"frequency={frequency}", "refit=true") for seed in seeds]
        print_row("  with refit: true", [roc_auc_score(test.y, s) for s in scores])


def across_genes(folder: Path, seeds: range) -> None:
    store = folder / "store.h5"
    metarnn("ingest", "--features", "dbnsfp4", "-o", store, REFERENCE / "dbnsfp/dbNSFP4.2a_11genes.tsv.gz")
    whole = dataset(store, REFERENCE / "labels/clinvar_2025-11_11genes.tsv", folder / "all.h5")
    # MSH2 and PTEN hold most of the labels, so each is a fold, and the other nine genes are the third.
    folds = np.where(np.isin(whole.genes, ["MSH2", "PTEN"]), whole.genes, "others")
    for fold in np.unique(folds):
        training = part(store, whole, folds != fold, folder / "training.h5")
        test = part(store, whole, folds == fold, folder / "test.h5")
        print(f"{fold}: {test.y.sum()} pathogenic of {len(test.y)}; trained on {len(training.y)}")
        for context in "true", "false":
            scores = [our_scores(training, test, seed, f"context={context}") for seed in seeds]
            print_row(f"  metarnn, context: {context}", [roc_auc_score(test.y, s) for s in scores])
        for peer in LogisticRegression(max_iter=1000), LGBMClassifier(verbose=-1, n_jobs=1):
            predicted = peer.fit(training.x, training.y).predict_proba(test.x)[:, 1]
            print_row(f"  {type(peer).__name__}", [roc_auc_score(test.y, predicted)])


def with_context(folder: Path, seeds: range) -> None:
    metarnn("simulate", "--variants", 100_000, "--store", "-o", folder)
    store = folder / "store.h5"
    whole = dataset(store, folder / "clinvar.vcf.gz", folder / "all.h5")
    tested = np.isin(whole.genes, np.unique(whole.genes)[::3])
    training = part(store, whole, ~tested, folder / "training.h5")
    test = part(store, whole, tested, folder / "test.h5")
    print(
        f"{len(training.y):,} simulated labels for training, and {len(test.y):,} in other genes for testing"
    )
    for context in "true", "false":
        scores = [our_scores(training, test, seed, f"context={context}") for seed in seeds]
        print_row(f"metarnn, context: {context}", [roc_auc_score(test.y, s) for s in scores])


def main() -> None:
    comparisons = {"time": in_time, "genes": across_genes, "context": with_context}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("comparison", choices=comparisons)
    parser.add_argument("--seeds", type=int, default=3, help="each AUC is given for seed 1, then over all")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        comparisons[arguments.comparison](Path(folder), range(1, arguments.seeds + 1))


if __name__ == "__main__":
    main()
