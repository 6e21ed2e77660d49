"""The estimator's parameters, and what they ask of the library."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _checks as check
from ._columns import spelling
from ._native import DEFAULT_TOLERANCE, Cells

#: A column's name, or its place from 0.
Column: TypeAlias = str | int
Columns: TypeAlias = Column | Iterable[Column] | None
Words: TypeAlias = str | float | Iterable[str | float] | None


@dataclass(frozen=True)
class Reading:
    """How cells are read."""

    decimal: str | None
    dates: str | None
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()


@dataclass(frozen=True)
class Frame:
    """A table, as the native module takes it."""

    columns: list[tuple[str, Cells]]
    rows: int
    reading: Reading


@dataclass(frozen=True)
class Request:
    """What the native module is to fit."""

    roles: dict[str, Any]
    #: `rules::Settings`, as JSON.
    settings: str
    shows_frontier: bool
    time_limit: float | None
    threads: int


@dataclass(kw_only=True, repr=False, eq=False)
class Parameters:
    """See `RuleClassifier`. As scikit-learn asks, nothing is checked before it is used."""

    form: Literal["auto", "causes", "list", "scorecard", "logic"] = "auto"
    max_literals: int | None = None
    max_k: int | None = None
    k: int | None = None
    increasing: Columns = None
    decreasing: Columns = None
    positive: object = None
    balanced: bool = False
    threshold: float | None = None
    min_precision: float | None = None
    min_recall: float | None = None
    only: Columns = None
    ignore: Columns = None
    drop_identifiers: bool = False
    keep: Columns = None
    weights: Column | None = None
    validate: bool = False
    groups: Column | None = None
    time: Column | None = None
    frontier: bool = False
    text: Columns = None
    missing: Words = None
    not_missing: Words = None
    decimal: Literal["point", "comma"] | None = None
    dates: Literal["dmy", "mdy"] | None = None
    learner: Literal["search", "sakai"] = "search"
    epsilon: float | None = None
    delta: float | None = None
    time_limit: float | None = None
    random_state: int | np.random.RandomState | None = None
    n_jobs: int | None = None

    def _named(self, parameter: str, names: list[str]) -> list[str]:
        """The columns that a parameter names, or gives by their places."""

        def name(column: object) -> str:
            if not isinstance(column, Integral):
                return check.text(f"a column in {parameter}", column)
            if (text := str(column)) not in names:
                return names[check.whole(f"a place in {parameter}", column, 0, len(names) - 1)]
            if 0 <= int(column) < len(names) and (other := names[int(column)]) != text:
                raise ValueError(
                    f"{text} in {parameter} is both the name of a column and the place of another; "
                    f"pass {text!r} for the first, or {other!r} for the second"
                )
            return text

        return [*map(name, check.several(parameter, getattr(self, parameter)))]

    def _given(self, *parameters: str) -> list[str]:
        return [name for name in parameters if getattr(self, name) is not None]

    def _one_of(self, *parameters: str) -> str | None:
        """The one that is given, if any is."""
        given = self._given(*parameters)
        if len(given) > 1:
            raise ValueError(f"{given[0]} and {given[1]} cannot both be given")
        return given[0] if given else None

    def _notation(self) -> tuple[str | None, str | None]:
        decimal, dates = self.decimal, self.dates
        return (
            None if decimal is None else check.choice("decimal", decimal, "point", "comma"),
            None if dates is None else check.choice("dates", dates, "dmy", "mdy"),
        )

    def _reading(self, names: list[str]) -> Reading:
        return Reading(
            *self._notation(),
            missing=tuple(map(spelling, check.several("missing", self.missing))),
            not_missing=tuple(map(spelling, check.several("not_missing", self.not_missing))),
            text=tuple(self._named("text", names)),
            ignore=tuple(self._named("ignore", names)),
        )

    def _roles(self, names: list[str], label: str, weights: str | None) -> dict[str, Any]:
        """`weights` is the column that holds any `sample_weight`."""
        self._one_of("groups", "time")
        roles: dict[str, Any] = {
            "label": label,
            "positive": None if self.positive is None else spelling(self.positive),
            "only": self._named("only", names),
            "keep": self._named("keep", names),
            "keeps_all": not check.flag("drop_identifiers", self.drop_identifiers),
        }
        if self.only is not None and not roles["only"]:
            raise ValueError("only names no column; None uses them all")
        for role in "weights", "groups", "time":
            if not isinstance(getattr(self, role), str | Integral | None):
                raise TypeError(f"{role} must be the name or the place of one column of X")
            roles[role] = next(iter(self._named(role, names)), None)
        if weights and roles["weights"]:
            raise ValueError("weights and sample_weight cannot both be given")
        return {**roles, "weights": weights or roles["weights"]}

    def _request(
        self, names: list[str], roles: dict[str, Any], has_test: bool, has_report: bool
    ) -> Request:
        def count(name: str | None) -> int | None:
            return check.whole(name, getattr(self, name)) if name and self._given(name) else None

        goal = self._one_of("threshold", "min_precision", "min_recall")
        frontier, learner = check.flag("frontier", self.frontier), self._learner()
        wants_folds = check.flag("validate", self.validate) or self._given("groups", "time")
        forms = "auto", "causes", "list", "scorecard", "logic"
        settings = {
            "form": check.choice("form", self.form, *forms),
            "max_terms": count(self._one_of("k", "max_k")),
            "uses_all_terms": self.k is not None,
            "max_literals": count("max_literals"),
            "balanced": check.flag("balanced", self.balanced),
            "increasing": self._named("increasing", names),
            "decreasing": self._named("decreasing", names),
            "goal": goal and {goal: check.share(goal, getattr(self, goal))},
            "validates": bool(wants_folds or has_report) and not has_test,
            "frontier": frontier or has_report and learner == "search",
            "learner": learner,
            **self._seed(),
        }
        time_limit = check.seconds("time_limit", self.time_limit)
        threads = check.threads("n_jobs", self.n_jobs)
        return Request(roles, json.dumps(settings), frontier, time_limit, threads)

    def _learner(self) -> object:
        """Parameters that the chosen learner would ignore are refused."""
        if check.choice("learner", self.learner, "search", "sakai") == "search":
            if self._given("epsilon", "delta"):
                raise ValueError('epsilon and delta are for learner="sakai"')
            return "search"
        if self.k is None:
            raise ValueError('learner="sakai" needs k, the number of terms')
        tolerances = {"epsilon": DEFAULT_TOLERANCE, "delta": DEFAULT_TOLERANCE}
        for name in self._given(*tolerances):
            tolerances[name] = check.tolerance(name, getattr(self, name))
        return {"sakai": {"k": check.whole("k", self.k), **tolerances}}

    def _seed(self) -> dict[str, int]:
        if isinstance(self.random_state, np.random.RandomState):
            return {"seed": int(self.random_state.randint(check.LARGEST_COUNT))}
        return check.seed("random_state", self.random_state)
