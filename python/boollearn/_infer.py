"""The formula of a Boolean function, from its answers alone."""

import json
import os
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from . import _checks as check
from . import _native
from ._calls import on_each
from ._results import Record, warn


class Inference(Record):
    """The fields of `boollearn infer --json`, such as `formula`, `status` and `outputs`."""

    def __call__(self, x: Iterable[Any]) -> Any:
        """The formula's value at a point. With many outputs, it is a tuple.

        For a matrix with a point in each row, it is a NumPy array with a value for each row, or
        with a column for each of many outputs.
        """
        if _is_matrix(x):
            columns = self._formulas.at_rows(_points("x", x, self.vars))
            return columns[:, 0] if len(self.outputs) == 1 else columns
        values = self._formulas.at(_point("x", x, self.vars))
        return values[0] if len(values) == 1 else tuple(values)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a circuit, in the format of the extension: .aag, .aig, .blif, .v, .pla or .dot."""
        self._formulas.save(check.path("path", path), self.status)

    @cached_property
    def _formulas(self) -> _native.Formulas:
        return _native.Formulas([output.formula for output in self.outputs], self.vars)


def infer(
    function: Callable[[Any], object],
    vars: int,
    *,
    epsilon: float | None = None,
    delta: float | None = None,
    lie_bound: int = 0,
    examples: Iterable[Iterable[Any]] = (),
    max_queries: int | None = None,
    time_limit: float | None = None,
    vectorized: bool = False,
    n_jobs: int | None = None,
    learner: str | None = None,
    seed: int | None = None,
) -> Inference:
    """Learns the formula that `function` computes, even if its answers are noisy.

    Parameters
    ----------
    function : callable
        Takes a tuple of truth values, in which `x[0]` is the formula's `x1`. It returns True,
        False, or None if it cannot tell. With many outputs, it returns a tuple or a list of those.
    vars : int
        The number of inputs.
    epsilon, delta : float, optional
        A "certified" formula is wrong on under a share `epsilon` of all points, with a confidence
        of 1 - `delta`. Points at which the function returns None are not tested. The defaults are
        those of `boollearn infer`.
    lie_bound : int
        The most points at which the function always answers wrongly. Noise needs no bound.
    examples : list of points
        Points to start from, such as known members of a rare class.
    max_queries, time_limit : optional
        End the run after so many points, or seconds, with the best formula so far as "incomplete".
    vectorized : bool
        The function takes a NumPy matrix with a point in each row, and gives an answer for each.
    n_jobs : int, optional
        How many threads call the function at a time. It does not change the result.
    learner : str, optional
        Another learner of `boollearn exact`. The default one takes any function.
    seed : int, optional
        Chooses other points.

    Examples
    --------
    >>> import boollearn
    >>> found = boollearn.infer(lambda x: x[3] ^ (x[7] and not x[20]), 40)
    >>> found.formula, found.status
    ('x4 ^ x8 & !x21', 'certified')
    >>> found([True] * 40)
    True
    """
    check.function("function", function)
    width, threads = check.whole("vars", vars, 1), check.threads("n_jobs", n_jobs)
    if check.flag("vectorized", vectorized) and threads > 1:
        raise ValueError("vectorized and n_jobs cannot both be given")
    request = {
        "vars": width,
        "learner": None if learner is None else check.text("learner", learner),
        "epsilon": None if epsilon is None else check.tolerance("epsilon", epsilon),
        "delta": None if delta is None else check.tolerance("delta", delta),
        "lie_bound": check.whole("lie_bound", lie_bound),
        "max_queries": check.counts(max_queries=max_queries).get("max_queries"),
        "examples": [
            _point("each of examples", x, width) for x in check.several("examples", examples)
        ],
        "seed": check.seed("seed", seed).get("seed"),
        "time_limit": check.seconds("time_limit", time_limit),
        "threads": threads,
        "vectorized": bool(vectorized),
    }

    def ask_about_rows(matrix: Any) -> list[list[bool | None]]:
        replies = _plain(check.finished(function(matrix)))
        if not isinstance(replies, list | tuple) or len(replies) != len(matrix):
            raise ValueError(f"function must return an answer for each of {len(matrix)} rows")
        return [_answers(reply) for reply in replies]

    with on_each(lambda x: _answers(check.finished(function(x))), threads) as ask:
        result = _native.infer(ask_about_rows if vectorized else ask, request)
    warn(result["warnings"], stacklevel=2)
    return Inference(json.loads(result["json"]), result["text"])


def _plain(value: Any) -> Any:
    """An array or a series as a list, and a number of NumPy as Python's own."""
    return value.tolist() if hasattr(value, "tolist") else value


def _answers(reply: object) -> list[bool | None]:
    reply = _plain(reply)
    values = reply if isinstance(reply, list | tuple) else (reply,)
    return [check.answer(value, "True, False or None for each output") for value in values]


def _point(name: str, point: object, width: int) -> list[bool]:
    bits = check.several(name, point)
    if len(bits) != width or not all(bit in (0, 1) for bit in bits):
        raise ValueError(f"{name} must have {width} values, of which each is 0, 1, False or True")
    return [*map(bool, bits)]


def _is_matrix(x: Any) -> bool:
    if isinstance(x, list | tuple):
        return bool(x) and isinstance(_plain(x[0]), list | tuple)
    return len(getattr(x, "shape", ())) == 2


def _points(name: str, rows: Any, width: int) -> Any:
    import numpy as np

    message = f"each row of {name} must have {width} values, of which each is 0, 1, False or True"
    try:
        matrix = np.asarray(rows)
        is_valid = matrix.shape[1:] == (width,) and ((matrix == 0) | (matrix == 1)).all()
    except (TypeError, ValueError):
        is_valid = False
    if not is_valid:
        raise ValueError(message)
    return matrix == 1
