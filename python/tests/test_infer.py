"""`infer`, on functions that are known."""

import itertools
import json
import pickle
import random
import sys
import traceback
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from conftest import command

from boollearn import RuleWarning, infer

Point = tuple[bool, ...]


def target(x: Point) -> bool:
    return x[3] ^ (x[7] and not x[20])


def test_it_gives_the_result_and_the_circuit_of_the_command(tmp_path: Path) -> None:
    box = sys.executable, "-m", "boollearn", "teach", "x4 ^ x8 & !x21"
    flags = "--vars", 40, "--seed", 3, "--epsilon", 0.05, "--output", tmp_path / "command.v"
    found = infer(target, 40, seed=3, epsilon=0.05)
    assert found.to_dict() == json.loads(command("infer", *flags, "--json", "--", *box))
    found.save(tmp_path / "python.v")
    assert (tmp_path / "python.v").read_text() == (tmp_path / "command.v").read_text()
    (tmp_path / "mine.v").write_text("mine")
    with pytest.raises(FileExistsError):
        found.save(tmp_path / "mine.v")


def test_threads_and_matrices_give_the_same_result() -> None:
    found = infer(target, 40)
    assert infer(target, 40, n_jobs=3) == found
    assert infer(lambda X: (X[:, 3] ^ X[:, 7] & ~X[:, 20]) * 1, 40, vectorized=True) == found


def test_the_result_takes_a_matrix() -> None:
    X = np.array([*itertools.product([False, True], repeat=5)])
    found = infer(lambda X: X[:, 0] & X[:, 2], 5, vectorized=True)
    for matrix in X, X[:5], X[:0], X * 1.0, np.asfortranarray(X), X.tolist(), pd.DataFrame(X):
        assert found(matrix).tolist() == (X[:, 0] & X[:, 2])[: len(matrix)].tolist()
    assert found(X[-1]) is True
    assert infer(lambda X: X[:, [4, 1]], 5, vectorized=True)(X).tolist() == X[:, [4, 1]].tolist()
    for matrix in X[:, :4], X * 2, [[0] * 5, [0]]:
        with pytest.raises(ValueError, match="each row of x must have 5 values"):
            found(matrix)


def test_each_output_of_an_adder_is_right_at_every_point() -> None:
    def adder(x: Point) -> tuple[int, ...]:
        total = sum(bit << place % 3 for place, bit in enumerate(x))
        return tuple(total >> place & 1 for place in range(4))

    found = infer(adder, 6)
    assert (found.formula, found.status) == (None, "certified")
    for _ in range(2):
        assert all(found(x) == adder(x) for x in itertools.product([False, True], repeat=6))
        found = pickle.loads(pickle.dumps(found))
    with pytest.raises(ValueError, match="x must have 6 values"):
        found([0, 1])


def test_noise_and_unanswered_points_do_not_change_the_formula() -> None:
    chance = random.Random(1)

    def box(x: Point) -> bool | None:
        return None if chance.random() < 0.02 else target(x) ^ (chance.random() < 0.05)

    # One run repeats too few points to tell the rate closely.
    runs = [infer(box, 40) for _ in range(10)]
    assert {found.formula for found in runs} == {infer(target, 40).formula}
    assert all(found.unanswered > 0 for found in runs)
    assert 0.03 < np.mean([found.noise_rate for found in runs]) < 0.07


def test_an_example_shows_a_rare_class() -> None:
    secret = tuple(place % 3 == 0 or place % 7 == 1 for place in range(40))
    with pytest.warns(RuleWarning, match="showed one value only.* examples"):
        assert infer(secret.__eq__, 40).formula == "false"
    found = infer(secret.__eq__, 40, examples=np.array([secret], int))
    assert found(secret) and len(found.outputs[0].support) == 40


def test_limits_give_the_best_formula_so_far() -> None:
    with pytest.warns(RuleWarning, match="a certificate needs at least 321 more queries"):
        found = infer(target, 40, max_queries=300)
    assert (found.status, found.stop) == ("incomplete", "budget")
    assert 0 < found.membership_queries <= 300
    assert infer(target, 40, time_limit=1e-9).stop == "deadline"


def test_an_exception_comes_back_even_from_the_last_call() -> None:
    last, calls = infer(target, 40).membership_queries, itertools.count(1)

    def box(x: Point) -> bool:
        if next(calls) == last:
            raise KeyError("mine")
        return target(x)

    with pytest.raises(KeyError, match="mine") as caught:
        infer(box, 40)
    assert traceback.extract_tb(caught.tb)[-1].name == "box"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"function": None}, "function must be callable"),
        ({"function": lambda _: 0.5}, "must return .* not 0.5"),
        ({"function": lambda _: "1"}, "must return .* not '1'"),
        ({"function": lambda _: []}, "no output"),
        ({"function": lambda x: x[: 1 + x[0]]}, "number of outputs changed"),
        ({"function": lambda _: True, "vectorized": True}, "an answer for each"),
        ({"vars": 0}, "vars"),
        ({"vars": 2**31 - 1}, "var"),
        ({"epsilon": 0}, "epsilon"),
        ({"delta": "small"}, "delta"),
        ({"lie_bound": -1}, "lie_bound"),
        ({"examples": [[1]]}, "each of examples must have 40"),
        ({"max_queries": 1.5}, "max_queries"),
        ({"learner": "sage"}, "sage"),
        ({"vectorized": True, "n_jobs": 2}, "cannot both"),
    ],
)
def test_bad_input_is_named(arguments: dict[str, Any], message: str) -> None:
    usual: dict[str, Any] = {"function": target, "vars": 40}
    with pytest.raises((TypeError, ValueError), match=message):
        infer(**usual | arguments)
