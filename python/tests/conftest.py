"""What the tests share."""

import signal
import subprocess
import sys
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pytest

from boollearn import RuleClassifier

#: `X` and `y`.
Table: TypeAlias = tuple[Any, Any]

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "docs/examples"

# A shell starts a background job with Ctrl-C ignored, and Python then sets no handler.
signal.signal(signal.SIGINT, signal.default_int_handler)


def command(*arguments: object, status: int = 0) -> str:
    """What the package's `boollearn` prints."""
    line = [sys.executable, "-m", "boollearn", *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done.stdout


def saved(model: RuleClassifier, folder: Path) -> str:
    model.save(folder / "saved.json")
    return model_in(folder / "saved.json")


def model_in(path: Path) -> str:
    """Without the decimal mark, which a file's whole numbers take from its other columns."""
    return path.read_text().replace('{"decimal":"point"}', "{}")


@pytest.fixture
def pumps() -> Table:
    table = pd.read_csv(EXAMPLES / "pumps.csv")
    return table.drop(columns=["pump_id", "failed"]), table["failed"]


@pytest.fixture
def loans() -> Table:
    """A noisy table whose label depends on a column of each kind, and on a missing value."""
    random, rows = np.random.default_rng(1), 3000
    X = pd.DataFrame(
        {
            "income": random.integers(100, 900, rows) / 4,
            "children": random.integers(0, 5, rows),
            "city": random.choice(np.array(["Oslo", "Rome", "Łódź", None]), rows),
            "opened": np.datetime64("2020-01-01", "ns")
            + random.integers(0, 900, rows).astype("m8[D]"),
            "owner": random.random(rows) < 0.5,
        }
    )
    X.loc[random.random(rows) < 0.2, "income"] = np.nan
    causes = [X.income.isna(), X.children > 2, X.city == "Łódź", X.opened > "2021-06-01", X.owner]
    risk = sum(cause.astype(int) for cause in causes) + random.normal(0, 0.5, rows)
    return X, pd.Series(np.where(risk > 2.2, "late", "paid"), name="status")
