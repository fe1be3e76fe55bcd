"""Training speed beside Keras, on the same simulated windows, split and cores.

    python bench/training.py epoch
    python bench/training.py search --minutes 15

It needs bench/requirements.txt and a build with LibTorch. Use taskset to choose the cores.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import h5py
import keras
import keras_tuner
import pandas as pd
from harness import PROGRAM, metarnn

BATCH = 256
CENTER_ROW = 5
PATIENCE = 5
MOST_EPOCHS = 50


@dataclass
class Case:
    folder: Path
    training: tuple[Any, Any]
    validation: tuple[Any, Any]


def train_arguments(folder: Path, config: str, *settings: str) -> list[str]:
    arguments = ["train", config, "--data", str(folder / "data.h5"), "-o", str(folder / "model.h5")]
    for setting in ("split=codon", f"training.batch_size={BATCH}", *settings):
        arguments += ["--set", setting]
    return arguments


def make_case(folder: Path, labels: int) -> Case:
    """Simulates a dataset, and reads back the split that metarnn makes of it."""
    metarnn("simulate", "--variants", 12 * labels, "--missense-labels", labels, "--store", "-o", folder)
    store, data = folder / "store.h5", folder / "data.h5"
    metarnn("dataset", "--store", store, "--labels", folder / "clinvar.vcf.gz", "--min-stars", 0, "-o", data)
    metarnn(*train_arguments(folder, "snv", "training.epochs=1"))
    with h5py.File(folder / "model.h5") as model, h5py.File(data) as dataset:
        sides = dict(zip(model["training/variant"][:], model["training/validated"][:], strict=True))
        validated = pd.Series(dataset["variant"][:]).map(sides).to_numpy(bool)
        x, y = dataset["x"][:], dataset["label"][:].astype("float32")
    print(f"{(~validated).sum():,} simulated windows for training and {validated.sum():,} for validation")
    return Case(folder, (x[~validated], y[~validated]), (x[validated], y[validated]))


def keras_model(
    case: Case, gru: list[int], dense: list[int], dropout: float, learning_rate: float, xla: bool = False
) -> Any:
    inputs = keras.Input(case.training[0].shape[1:])
    x, live = inputs, keras.ops.any(keras.ops.not_equal(inputs, 0), axis=-1)
    for layer, units in enumerate(gru, 1):
        x = keras.layers.Bidirectional(keras.layers.GRU(units, return_sequences=True))(x, mask=live)
        x = keras.layers.Dropout(dropout)(x[:, CENTER_ROW] if layer == len(gru) else x)
    for units in dense:
        x = keras.layers.Dropout(dropout)(keras.layers.Dense(units, activation="relu")(x))
    model = keras.Model(inputs, keras.layers.Dense(1, activation="sigmoid")(x))
    model.compile(keras.optimizers.Adam(learning_rate), "binary_crossentropy", jit_compile=xla)
    return model


def keras_epoch_seconds(case: Case, epochs: int, xla: bool) -> float:
    ends: list[float] = []
    clock = keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: ends.append(time.perf_counter()))
    keras_model(case, [16], [], 0.1, 0.005, xla).fit(
        *case.training, BATCH, epochs, verbose=0, callbacks=[clock], validation_data=case.validation
    )
    return statistics.median(later - earlier for earlier, later in zip(ends, ends[1:], strict=False))


def compare_epochs(case: Case, epochs: int) -> None:
    """The median epoch of the published shape, with its validation. The first compiles, and is left out."""
    # More of ours, so that both are timed over about as long and feel the machine's noise alike.
    metarnn(*train_arguments(case.folder, "snv", f"training.epochs={5 * epochs}", "training.patience=1000"))
    ours = pd.read_csv(case.folder / "model.report/epochs.tsv", sep="\t")["seconds"][1:].median()
    print(f"metarnn          {ours:.3f} s an epoch")
    for name, xla in ("Keras", False), ("Keras with XLA", True):
        seconds = keras_epoch_seconds(case, epochs, xla)
        print(f"{name:<16} {seconds:.3f} s an epoch, {seconds / ours:.1f} times as long")


@dataclass
class SearchOutcome:
    loss: float = float("inf")
    found_after: float = 0  # seconds
    seconds: float = 0
    trials: int = 0

    def add(self, loss: float, seconds: float) -> None:
        self.trials += 1
        self.seconds = seconds
        if loss < self.loss:
            self.loss, self.found_after = loss, seconds

    def __str__(self) -> str:
        return (
            f"loss {self.loss:.5f} after {self.found_after:.1f} s "
            f"({self.trials} trials in {self.seconds:.1f} s)"
        )


def keras_search(case: Case, minutes: float, seed: int) -> SearchOutcome:
    """Runs KerasTuner's Bayesian search over the published space, until a trial ends past the time."""

    def build(hp: Any) -> Any:
        gru = [hp.Int(f"gru_{i}", 16, 128, 16) for i in range(3)][: hp.Int("gru_layers", 1, 3)]
        dense = [hp.Int(f"dense_{i}", 16, 128, 16) for i in range(3)][: hp.Int("dense_layers", 1, 4) - 1]
        learning_rate = hp.Float("learning_rate", 1e-5, 1e-2, sampling="log")
        return keras_model(case, gru, dense, hp.Float("dropout", 0.1, 0.5), learning_rate)

    outcome = SearchOutcome()
    started = time.perf_counter()

    class Tuner(keras_tuner.BayesianOptimization):
        def _configure_tensorboard_dir(self, *_: object) -> None:
            """The original imports TensorBoard, even where nothing uses it."""

        def on_trial_end(self, trial: Any) -> None:
            super().on_trial_end(trial)
            outcome.add(self.oracle.get_best_trials()[0].score, time.perf_counter() - started)
            print(f"  KerasTuner: {outcome}", flush=True)
            if outcome.seconds >= 60 * minutes:
                self.oracle.max_trials = outcome.trials

    Tuner(build, "val_loss", 500, num_initial_points=5, seed=seed, directory=case.folder / "tuner").search(
        *case.training,
        batch_size=BATCH,
        epochs=MOST_EPOCHS,
        validation_data=case.validation,
        callbacks=[keras.callbacks.EarlyStopping(patience=PATIENCE)],
        verbose=0,
    )
    return outcome


def our_search(case: Case, config: str, goal: float, seconds: float) -> SearchOutcome:
    """Runs until a trial reaches the goal or ends past the time. Start-up counts."""
    settings = "search.trials=500", f"training.epochs={MOST_EPOCHS}", f"training.patience={PATIENCE}"
    outcome = SearchOutcome()
    started = time.perf_counter()
    command = [str(PROGRAM), *train_arguments(case.folder, config, *settings)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as search:
        assert search.stderr
        for line in search.stderr:
            if not line.startswith("Trial "):
                print(line, end="")
                continue
            outcome.add(float(line.split("loss ")[1].split(",")[0]), time.perf_counter() - started)
            if outcome.loss <= goal or outcome.seconds >= seconds:
                search.terminate()
                break
    return outcome


def compare_searches(case: Case, minutes: float, seed: int) -> None:
    theirs = keras_search(case, minutes, seed)
    print(f"KerasTuner: {theirs}")
    for config, name in ("snv", "metarnn"), ("paper/snv", "metarnn without its penalty and averaging"):
        ours = our_search(case, config, theirs.loss, theirs.seconds / 5)
        verdict = (
            f"KerasTuner's search took {theirs.seconds / ours.seconds:.1f} times as long, "
            f"and {theirs.found_after / ours.seconds:.1f} times up to its best trial"
            if ours.loss <= theirs.loss
            else "it did not reach KerasTuner's loss in a fifth of the time"
        )
        print(f"{name}: {ours}; {verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("comparison", choices=["epoch", "search"])
    parser.add_argument("--labels", type=int, help="default: 26,516 as in the paper, or 6,000 for a search")
    parser.add_argument("--epochs", type=int, default=6, help="to time")
    parser.add_argument("--minutes", type=float, default=15, help="that KerasTuner searches for")
    parser.add_argument("--seed", type=int, default=1, help="of Keras and KerasTuner")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", ".*mask attached")  # each layer is given the mask itself
    keras.utils.set_random_seed(arguments.seed)
    with tempfile.TemporaryDirectory() as folder:
        if arguments.comparison == "epoch":
            compare_epochs(make_case(Path(folder), arguments.labels or 26_516), arguments.epochs)
        else:
            compare_searches(
                make_case(Path(folder), arguments.labels or 6000), arguments.minutes, arguments.seed
            )


if __name__ == "__main__":
    main()
