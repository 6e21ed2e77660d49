"""One column of NumPy or pandas, as the native module takes it."""

import datetime
import sys
from collections.abc import Iterable
from decimal import Decimal
from numbers import Integral, Number, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Cells

#: A float holds every whole number below this.
_EXACT = 2**53
#: Kinds of value, as pandas infers them.
_TIMES = {"date", "datetime", "datetime64", "time", "timedelta", "timedelta64"}
_NUMBERS = {"decimal", "floating", "integer", "mixed-integer-float"}


class _Duration(Exception):
    """A cell is a duration, and so its column is taken as one of durations."""


def of_numbers(matrix: NDArray[Any], places: list[int]) -> list[Cells]:
    """Some columns of a matrix of numbers, in which True is 1."""
    kind, size = matrix.dtype.kind, matrix.dtype.itemsize
    if kind == "b":
        matrix = matrix.view(np.uint8)
    elif kind == "f" and size not in (4, 8):
        matrix = matrix.astype(np.float64)
    elif not (matrix.dtype.isnative and matrix.flags.aligned):
        matrix = matrix.astype(f"{kind}{size}")
    return Cells.of_matrix(matrix, places)


def of_array(values: NDArray[Any]) -> Cells:
    """The cells of an array with one axis."""
    kind = values.dtype.kind
    if values.ndim != 1:
        raise ValueError(f"it must have one value in each row, but has the shape {values.shape}")
    if kind in "fiu":
        return of_numbers(values[:, np.newaxis], [0])[0]
    if kind == "b":
        return Cells.of_truths(values.view(np.uint8))
    if kind == "M":
        return _of_moments(values, None)
    if kind == "m":
        return Cells.durations(len(values))
    if kind == "c":
        raise ValueError("Complex data not supported")
    try:
        # An array of strings has lost the types of its columns, as a text file has.
        return Cells.of_objects(np.require(values, object, "A"), _plain, kind in "US")
    except _Duration:
        return Cells.durations(len(values))


def _of_moments(values: NDArray[Any], zone: str | None) -> Cells:
    return Cells.of_moments(values.astype("datetime64[us]").view(np.int64), zone)


def of_pandas(values: Any) -> Cells:
    """The cells of any array that holds a column of pandas."""
    pandas, dtype = sys.modules["pandas"], values.dtype
    if isinstance(dtype, np.dtype) or isinstance(values, pandas.arrays.NumpyExtensionArray):
        return of_array(np.asarray(values))
    if isinstance(values, pandas.arrays.ArrowExtensionArray):
        return of_arrow(values.__arrow_array__())
    if isinstance(dtype, pandas.CategoricalDtype):
        return _of_categorical(values)
    if isinstance(dtype, pandas.DatetimeTZDtype):
        return _of_moments(values.tz_convert(None).to_numpy(), str(dtype.tz))
    if isinstance(dtype, pandas.SparseDtype):
        return of_array(values.to_dense())
    if dtype.kind in "fiu":
        numbers = values.to_numpy(np.float64, na_value=np.nan)
        if dtype.kind == "f" or not (np.abs(numbers) >= _EXACT).any():
            return of_array(numbers)
    return of_array(values.to_numpy(object, na_value=None))


def of_arrow(values: Any) -> Cells:
    """The cells of an array of Arrow, in chunks or not."""
    types = sys.modules["pyarrow"].types
    # The library would not see whether these numbers are ordered.
    if types.is_dictionary(values.type) and (
        types.is_integer(values.type.value_type) or types.is_floating(values.type.value_type)
    ):
        return _of_categorical(values.to_pandas().array)
    return Cells.of_chunks(getattr(values, "chunks", [values]))


def _of_categorical(values: Any) -> Cells:
    """Times stay times, and ordered numbers stay numbers. Other numbers are codes."""
    levels = values.categories
    if levels.inferred_type in _TIMES or values.ordered and levels.inferred_type in _NUMBERS:
        return of_pandas(levels.array.take(values.codes, allow_fill=True))
    return Cells.of_codes(values.codes.astype(np.int32), [*map(spelling, levels)])


def spelling(value: object) -> str:
    """A class or a category, as a file would have it."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str.__str__(value) if isinstance(value, str) else str(value)


def is_missing(value: object) -> bool:
    """Whether it is `None`, a NaN, or one of pandas' words for a missing value."""
    pandas = sys.modules.get("pandas")
    if value is None or pandas is not None and value is pandas.NA:
        return True
    may_be_nan = Number, datetime.date, np.datetime64
    return isinstance(value, may_be_nan) and bool(value != value)  # noqa: PLR0124


def _plain(value: object) -> str | float | None:
    """Any cell, as one of Python's own strings, numbers and truth values."""
    if is_missing(value):
        return None
    if isinstance(value, np.datetime64):
        return str(value.astype("datetime64[us]"))
    if isinstance(value, datetime.timedelta | np.timedelta64):
        raise _Duration
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, Iterable | complex) and not isinstance(value, str | bytes):
        raise TypeError(
            "each cell of the argument must be a string, a number, a date or missing, "
            f"not a {type(value).__name__}"
        )
    return spelling(value)
