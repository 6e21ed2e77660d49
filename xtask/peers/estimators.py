#!/usr/bin/env python3
"""Times `RuleClassifier` beside `LGBMClassifier`, each with its defaults and on one thread.

    estimators.py TABLE.csv...

The label is the last column. Each time is the least of several, in seconds of CPU. We get the frame
as pandas reads it. LightGBM takes no text, so it gets categories that are made before its clock
starts. Needs lightgbm and the Python package, built for release.
"""

import argparse
import statistics
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd

import boollearn

MANY_ROWS = 1_000_000
#: For each job: how often it is timed, and the calls in each timing.
JOBS = {"fit": (5, 1), "one row": (5, 200), "a million rows": (1, 1)}


def least_seconds(calls: list[Callable[[], object]], rounds: int, repeats: int) -> list[float]:
    """The least time of each call. They take turns, so that a busy machine slows all alike."""

    def seconds(call: Callable[[], object]) -> float:
        start = time.process_time()
        for _ in range(repeats):
            call()
        return (time.process_time() - start) / repeats

    times = [[seconds(call) for call in calls] for _ in range(rounds)]
    return [min(own) for own in zip(*times, strict=True)]


def measure(path: Path, as_arrays: bool) -> list[list[float]]:
    """Our seconds and the peer's, for each job."""
    table = pd.read_csv(path, na_values="?")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    coded = X.astype(dict.fromkeys(X.select_dtypes(exclude=["number", "bool"]), "category"))
    many = np.random.default_rng(1).integers(len(X), size=MANY_ROWS)
    sides: list[tuple[Any, Any]] = [
        (boollearn.RuleClassifier(n_jobs=1), X),
        (lightgbm.LGBMClassifier(n_jobs=1, verbose=-1), coded),
    ]
    if as_arrays:
        numbers = coded.apply(lambda c: c.cat.codes if c.dtype == "category" else c)
        sides = [(model, np.ascontiguousarray(numbers, float)) for model, _ in sides]
    calls: list[list[Callable[[], object]]] = [
        [partial(model.fit, inputs, y) for model, inputs in sides],
        [partial(model.predict_proba, inputs[:1]) for model, inputs in sides],
        [partial(model.predict_proba, inputs.take(many, axis=0)) for model, inputs in sides],
    ]
    return [least_seconds(own, *job) for own, job in zip(calls, JOBS.values(), strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("tables", nargs="+", type=Path, metavar="TABLE.csv")
    parser.add_argument("--arrays", action="store_true", help="give both one array of numbers")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    print("| Table |", *(f"{job}, ms | LightGBM | Ratio |" for job in JOBS))
    print("|---" + "|---:" * 3 * len(JOBS) + "|")
    ratios = []
    for path in args.tables:
        times = measure(path, args.arrays)
        ratios.append([peer / ours for ours, peer in times])
        cells = (
            f"{1e3 * ours:.4g} | {1e3 * peer:.4g} | {peer / ours:.1f}× |" for ours, peer in times
        )
        print(f"| {path.stem} |", *cells, flush=True)
    for name, summary in ("geometric mean", statistics.geometric_mean), ("least", min):
        print(
            f"| **{name}** |", *(f"| | {summary(own):.1f}× |" for own in zip(*ratios, strict=True))
        )


if __name__ == "__main__":
    main()
