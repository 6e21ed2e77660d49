"""A model spells its classes as text. This module goes between those and the values of `y`."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import column_or_1d

from ._columns import is_missing, spelling
from ._native import Cells, Model
from ._sources import array_of, is_instance


@dataclass(frozen=True)
class Labels:
    """`y`, as its distinct values in rising order and each row's place among them."""

    values: NDArray[Any]
    codes: NDArray[np.int32]

    @classmethod
    def of(cls, y: Any, rows: int) -> "Labels":
        if y is None:
            raise ValueError("RuleClassifier requires y to be passed, but the target y is None")
        if isinstance(y, str):
            raise TypeError(
                f"y must have each row's class, as frame[{y!r}] does, and is only a name"
            )
        try:
            values, codes = _factorized(y)
            order = np.argsort(values)
        except TypeError as error:
            raise TypeError(
                f"the classes in y must be all strings or all numbers: {error}"
            ) from None
        if len(codes) != rows:
            raise ValueError(f"X has {rows} rows, but y has {len(codes)}")
        if values.dtype == object and not any(isinstance(value, str | bytes) for value in values):
            values = np.array(values.tolist())
        if values.dtype.kind == "c":
            raise ValueError("Complex data not supported, and y is complex")
        if values.dtype.kind == "f" and not all(float(value).is_integer() for value in values):
            raise ValueError("Unknown label type: y is continuous, and a rule predicts classes")
        return cls(values[order], np.argsort(order).astype(np.int32)[codes])

    def spellings(self) -> list[str]:
        return [*map(spelling, self.values)]

    def cells(self) -> Cells:
        return Cells.of_codes(self.codes, self.spellings())


def _factorized(y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """The distinct values and each row's place among them. Sorting every string would be slow."""
    if is_instance(y, "pandas", "Series"):
        codes, distinct = y.factorize(use_na_sentinel=False)
        values = np.asarray(distinct)
    else:
        array = array_of(y)
        if array.ndim != 1:
            array = column_or_1d(array, warn=True)
        if array.dtype == object:
            cells = array.tolist()
            places = {value: place for place, value in enumerate(dict.fromkeys(cells))}
            values = np.fromiter(places, object, len(places))
            codes = np.fromiter(map(places.__getitem__, cells), np.int32, len(cells))
        else:
            values = np.unique(array)
            codes = np.searchsorted(values, array)
    missing = [place for place, value in enumerate(values) if is_missing(value)]
    if missing:
        rows = np.flatnonzero(np.isin(codes, missing))
        raise ValueError(
            f"y is missing (NaN) in {len(rows)} of {len(codes)} rows, the first at position "
            f"{rows[0]}; leave those rows out"
        )
    return values, codes


@dataclass(frozen=True)
class Classes:
    """`classes_`, and the place there of each of the model's classes."""

    values: NDArray[Any]
    places: NDArray[np.intp]

    @classmethod
    def fitted(cls, model: Model, labels: Labels) -> "Classes":
        """Refuses a model that lacks a class of `y`, as the library reads "1.10" as "1.1"."""
        spellings = [text.strip() for text in labels.spellings()]
        kept = {spellings.index(text) for text in model.classes if text in spellings}
        for place, value in enumerate(labels.values.tolist()):
            if place not in kept:
                raise ValueError(
                    f"y has the class {value!r}, which a model cannot tell from another class or "
                    "from a missing value; rename it, or number the classes with LabelEncoder"
                )
        return cls(labels.values, np.array([*map(spellings.index, model.classes)], np.intp))

    @classmethod
    def loaded(cls, model: Model) -> "Classes":
        """Whole numbers and truth values get their types back."""
        texts = model.classes
        if model.has_rest:
            return cls(np.array(texts, object), np.arange(2))
        if all(re.fullmatch(r"(0|-?[1-9][0-9]{0,17})(\.0)?", text) for text in texts):
            values = np.array([int(text.removesuffix(".0")) for text in texts])
        elif {text.lower() for text in texts} == {"false", "true"}:
            values = np.array([text.lower() == "true" for text in texts])
        else:
            values = np.array(texts, object)
        return cls(*np.unique(values, return_inverse=True))
