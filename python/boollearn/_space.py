"""The options of `probe`, between their values and the names that a report has for them."""

import operator
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from itertools import islice
from typing import Any

from . import _checks as check
from ._native import MAX_VALUES


class Factor:
    """An option. It is a switch if its values are False and True."""

    def __init__(self, name: str, values: object, is_ordered: bool) -> None:
        # A set's order changes from one process to the next, and the runs would too.
        if not isinstance(values, Iterable) or isinstance(
            values, str | bytes | Mapping | AbstractSet
        ):
            raise TypeError(f"options[{name!r}] must be a list of values, not {values!r}")
        self.name, self.is_ordered = name, is_ordered
        # One too many is enough for the library to refuse them.
        self.values = [*islice(values, MAX_VALUES + 1)]
        self.labels: list[str] | None = _labels(self.values)
        if all(map(check.is_truth, self.values)) and sorted(self.values) == [False, True]:
            self.values, self.labels = [False, True], None

    def variables(self) -> dict[str, Any]:
        """The value that each of its variables stands for."""
        if self.labels is None:
            return {self.name: True}
        return {f"{self.name}={label}": self.values[at] for at, label in enumerate(self.labels)}

    def chosen(self, value: object) -> list[str]:
        """The variable that is true at this value. A switch that is off has none."""
        if self.labels is None:
            return [self.name] if check.flag(f"{self.name} in hints", value) else []
        for is_same in operator.is_, _is_same_value, operator.eq:
            for own, label in zip(self.values, self.labels, strict=True):
                # Arrays compare cell by cell, and so give no truth value.
                if check.is_truth(answer := is_same(own, value)) and answer:
                    return [f"{self.name}={label}"]
        raise ValueError(f"hints gives {self.name!r} the value {value!r}, which is not in options")


def _is_same_value(own: object, value: object) -> bool:
    return type(own) is type(value) and own == value


def _labels(values: list[Any]) -> list[str]:
    """Values that go by the same name, as lambdas do, are numbered from 1."""
    names = [*map(_name, values)]
    return [
        str(value) if name is None else name if names.count(name) == 1 else f"{name}_{number}"
        for number, (value, name) in enumerate(zip(values, names, strict=True), 1)
    ]


def _name(value: object) -> str | None:
    """What to call a value whose text would be long, or would change from run to run."""
    if isinstance(name := getattr(value, "__name__", None), str):
        return name.strip("<>")
    has_address = not isinstance(value, str | bytes) and " at 0x" in str(value)
    return type(value).__name__ if has_address else None


def factors_of(options: object, ordered: object) -> dict[str, Factor]:
    pairs: Iterable[tuple[object, object]]
    if isinstance(options, Mapping):
        pairs = options.items()
    elif isinstance(options, Iterable) and not isinstance(options, str | bytes | AbstractSet):
        pairs = ((name, [False, True]) for name in options)
    else:
        raise TypeError(f"options must be a dictionary or a list of names, not {options!r}")
    in_order = {check.text("a name in ordered", name) for name in check.several("ordered", ordered)}
    factors = {}
    for key, values in pairs:
        if (name := check.text("a name in options", key)) in factors:
            raise ValueError(f"options has {name!r} twice")
        factors[name] = Factor(name, values, name in in_order)
    _check_known("ordered", in_order, factors)
    return factors


def names_in(hint: object, factors: dict[str, Factor]) -> list[str]:
    if not isinstance(hint, Mapping):
        raise TypeError(f"each of hints must be a dictionary of options, not {hint!r}")
    _check_known("hints", hint, factors)
    return [variable for name, value in hint.items() for variable in factors[name].chosen(value)]


def _check_known(parameter: str, names: Iterable[str], factors: dict[str, Factor]) -> None:
    for name in names:
        if name not in factors:
            raise ValueError(f"{parameter} names {name!r}, which is not among the options")
