#!/usr/bin/env python3
"""Compares `boollearn fit` with pandas plus LightGBM, each on one thread.

    compare.py CASE_DIR... TABLE.csv...

A folder holds train.csv and test.csv. A single file is cut into five folds, with row i tested
in fold i mod 5. The label is the last column. Needs pandas and lightgbm.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from pathlib import Path

FOLDS = 5
RELEASE_BUILD = Path(__file__).resolve().parents[2] / "target/release/boollearn"

# The peer's whole command, as an analyst would write it. Its clock starts after the imports,
# and stops before it tests.
PEER = """
import json, sys, time
import lightgbm, pandas
def read(path):
    table = pandas.read_csv(path, na_values="?")
    table.columns = [f"c{i}" for i in range(table.shape[1])]
    return table.iloc[:, :-1], table.iloc[:, -1]
begun = time.time()
inputs, labels = read(sys.argv[1])
levels = {name: pandas.CategoricalDtype(inputs[name].dropna().unique())
          for name in inputs.select_dtypes(exclude="number")}
codes, classes = pandas.factorize(labels)
rows = lightgbm.Dataset(inputs.astype(levels) if levels else inputs, codes)
many = {"objective": "multiclass", "num_class": len(classes)} if len(classes) > 2 else {}
start = time.time()
model = lightgbm.train({"objective": "binary", "num_threads": 1, "verbose": -1, **many}, rows)
end = time.time()
test_inputs, test_labels = read(sys.argv[2])
chances = model.predict(test_inputs.astype(levels), num_threads=1)
error = (classes[chances.argmax(axis=1) if many else (chances > 0.5) * 1] != test_labels).mean()
print(json.dumps({"error": error, "fit_seconds": end - start, "seconds": end - begun}))
"""


@dataclass(frozen=True)
class Result:
    """Our figures and the peer's on one split."""

    error: float
    literals: float
    fit_seconds: float
    command_seconds: float
    peer_error: float
    peer_fit_seconds: float
    peer_command_seconds: float


def run(*command: str | Path) -> dict[str, float]:
    """The JSON object that a command prints."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    figures: dict[str, float] = json.loads(done.stdout)
    return figures


def measure(boollearn: Path, train: Path, test: Path) -> Result:
    """Our whole command is timed without --test, so it includes the held-out estimate."""
    fit: list[str | Path] = [boollearn, "fit", train, "--threads", "1", "--json"]
    ours = run(*fit, "--test", test)
    start = time.time()
    run(*fit)
    command_seconds = time.time() - start
    peer = run(sys.executable, "-c", PEER, train, test)
    return Result(
        ours["test_error"],
        ours["literals"],
        ours["fit_seconds"],
        command_seconds,
        peer["error"],
        peer["fit_seconds"],
        peer["seconds"],
    )


def splits(source: Path) -> Iterator[tuple[Path, Path]]:
    """The training and test files of a folder, or of each fold of a file."""
    if source.is_dir():
        yield source / "train.csv", source / "test.csv"
        return
    header, *rows = source.read_bytes().splitlines()
    with tempfile.TemporaryDirectory() as folder:
        train, test = Path(folder, "train.csv"), Path(folder, "test.csv")
        for fold in range(FOLDS):
            kept = [row for i, row in enumerate(rows) if i % FOLDS != fold]
            train.write_bytes(b"\n".join([header, *kept, b""]))
            test.write_bytes(b"\n".join([header, *rows[fold::FOLDS], b""]))
            yield train, test


def mean(results: list[Result]) -> Result:
    return Result(*map(statistics.fmean, zip(*map(astuple, results), strict=True)))


def line(name: str, results: list[Result]) -> str:
    """One row of the table. Ratios are geometric means, and the rest plain means."""
    own = mean(results)
    fit = statistics.geometric_mean(r.peer_fit_seconds / r.fit_seconds for r in results)
    command = statistics.geometric_mean(
        r.peer_command_seconds / r.command_seconds for r in results
    )
    return (
        f"| {name} | {own.error:.2%} | {own.peer_error:.2%} | {own.literals:.1f} "
        f"| {1e3 * own.fit_seconds:.1f} | {1e3 * own.peer_fit_seconds:.0f} | {fit:.1f}× "
        f"| {1e3 * own.command_seconds:.0f} | {1e3 * own.peer_command_seconds:.0f} "
        f"| {command:.1f}× |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sources", nargs="+", type=Path, metavar="CASE_DIR|TABLE.csv")
    parser.add_argument("--boollearn", type=Path, default=RELEASE_BUILD, metavar="PROGRAM")
    args = parser.parse_args()
    for path in [args.boollearn, *args.sources]:
        if not path.exists():
            parser.error(f"{path} does not exist")
    print(
        "| Table | Error | LightGBM | Literals | Fit ms | LightGBM | Ratio "
        "| Command ms | pandas + LightGBM | Ratio |\n|---" + "|---:" * 9 + "|"
    )
    results = []
    for source in args.sources:
        results.append(mean([measure(args.boollearn, *split) for split in splits(source)]))
        print(line(source.stem, results[-1:]), flush=True)
    print(line("**mean**", results))


if __name__ == "__main__":
    main()
