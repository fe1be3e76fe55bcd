"""Recomputes what `metarnn evaluate` wrote, from its variants.tsv, with scikit-learn.

python bench/check_metrics.py DIR
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn import metrics

TOLERANCE = 1e-9


def differences(reported: dict[str, Any], labels: pd.Series, scores: pd.Series) -> Iterator[float]:
    if labels.nunique() < 2:
        return
    calls = scores >= 0.5
    yield abs(reported["auc"] - metrics.roc_auc_score(labels, scores))
    yield abs(reported["average_precision"] - metrics.average_precision_score(labels, scores))
    if reported["log_loss"] is not None:
        yield abs(reported["log_loss"] - metrics.log_loss(labels, scores))
        yield abs(reported["sensitivity"] - metrics.recall_score(labels, calls))
        yield abs(reported["specificity"] - metrics.recall_score(~labels, ~calls))


def check_set(reported: dict[str, Any], variants: pd.DataFrame) -> Iterator[float]:
    """Comparison columns are taken to have high values damaging."""
    yield from differences(reported, variants["pathogenic"], variants["score"])
    for column, comparison in reported["comparisons"].items():
        shared = variants.dropna(subset=[column])
        yield from differences(comparison, shared["pathogenic"], shared[column])
        yield from differences(comparison["model"], shared["pathogenic"], shared["score"])


def main(folder: Path) -> int:
    reported = json.loads((folder / "metrics.json").read_text())
    variants = pd.read_csv(folder / "variants.tsv", sep="\t", na_values=["."], low_memory=False)
    variants["pathogenic"] = variants["label"] == "Pathogenic"
    found = list(check_set(reported["overall"], variants))
    for key in ("gene", "kind"):
        for name, stratum in reported[f"by_{key}"].items():
            found += check_set(stratum, variants[variants[key] == name])
    print(f"{len(found)} metrics; the largest difference is {max(found):.1e}")
    return 0 if all(difference <= TOLERANCE for difference in found) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
