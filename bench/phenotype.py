"""Times tuned logistic cross-validation beside scikit-learn's grid search, on one thread.

Both run 10 outer and 5 inner folds over the same ten values of C, for ten drugs, on the 222 published
features of Chen et al. 2019. Usage: phenotype.py FOLDER, where FOLDER has their tables.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from harness import PROGRAM, measure
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold

CONFIG = Path(__file__).resolve().parent.parent / "configs/paper/tb.yaml"
GROUPS = {
    "first_line": ["RIF", "INH", "PZA", "EMB"],
    "second_line": ["STR", "CAP", "AMK", "MOXI", "OFLX", "KAN"],
}


def grid_search_auc(features: pd.DataFrame, labels: pd.Series) -> float:
    """The mean of the outer folds' AUCs, by the paper's method."""
    known = labels.dropna()
    x, y = features.loc[known.index].to_numpy(), known.to_numpy()
    aucs = []
    for training, test in KFold(10, shuffle=True, random_state=1).split(x):
        model = LogisticRegression(solver="liblinear")
        search = GridSearchCV(model, {"C": np.logspace(-5, 5, 10)}, scoring="roc_auc", cv=5)
        search.fit(x[training], y[training])
        aucs.append(roc_auc_score(y[test], search.decision_function(x[test])))
    return float(np.mean(aucs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    variants, labels = folder / "train_features_222.tsv.gz", folder / "train_labels.tsv.gz"

    with tempfile.TemporaryDirectory() as output:
        inputs = ["--variants", variants, "--labels", labels]
        ours = measure(PROGRAM, "phenotype", "cv", CONFIG, *inputs, "-o", output, "--threads", 1, "--quiet")
        metrics = pd.read_table(Path(output) / "metrics.tsv", index_col="trait")["fold_auc"]

    features = pd.read_table(variants, index_col=0).fillna(0.5)
    truth = pd.read_table(labels, index_col=0)
    start = time.process_time()  # liblinear has one thread
    theirs = {
        group: np.mean([grid_search_auc(features, truth[drug]) for drug in drugs])
        for group, drugs in GROUPS.items()
    }
    seconds = time.process_time() - start

    print(f"CPU seconds: metarnn {ours.cpu_seconds:.2f}, scikit-learn {seconds:.1f}")
    print(f"ratio: {seconds / ours.cpu_seconds:.1f}")
    for group in GROUPS:
        print(f"{group} AUC: metarnn {metrics['mean_' + group]:.3f}, scikit-learn {theirs[group]:.3f}")


if __name__ == "__main__":
    main()
