"""Signals, threads and forks."""

import multiprocessing.pool
import signal
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from boollearn import RuleClassifier, RuleWarning


def endless_fit(report: Path | None = None, **parameters: Any) -> RuleClassifier:
    """Algorithm LEARN tries every rule of three terms, and none fits these random labels."""
    random = np.random.default_rng(1)
    X, y = random.integers(0, 2, (500, 9)), random.integers(0, 2, 500)
    return RuleClassifier(learner="sakai", k=3, epsilon=0.01, **parameters).fit(X, y, report=report)


def test_ctrl_c_stops_a_fit_while_other_threads_run() -> None:
    # The timer's thread can send the signal only if the interpreter's lock is free.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless_fit(time_limit=60)


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="it lists threads as Linux does")
def test_ctrl_c_ends_the_work_before_it_writes_a_page(tmp_path: Path) -> None:
    threads = Path("/proc/self/task")
    before = set(threads.iterdir())
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless_fit(tmp_path / "page.html", time_limit=60)
    while set(threads.iterdir()) - before:
        time.sleep(0.01)
    assert not (tmp_path / "page.html").exists()


def test_a_time_limit_gives_the_best_rule_so_far() -> None:
    with pytest.warns(RuleWarning, match="incomplete: the time limit ended the search"):
        assert endless_fit(time_limit=0.01).summary_.timed_out


def formula_and_sum(X: Any, y: Any) -> tuple[str, float]:
    model = RuleClassifier(n_jobs=2).fit(X, y)
    return model.summary_.formula, model.predict_proba(X)[:, 1].sum()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_and_other_threads_fit_too() -> None:
    X = np.random.default_rng(1).random((5000, 3))
    y = (X[:, 0] > 0.5) & (X[:, 1] > 0.5)
    expected = formula_and_sum(X, y)
    for Pool in multiprocessing.get_context("fork").Pool, multiprocessing.pool.ThreadPool:
        with Pool(2) as pool:
            assert pool.starmap_async(formula_and_sum, [(X, y)] * 2).get(60) == [expected] * 2
