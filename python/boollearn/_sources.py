"""The kinds of table that the estimator takes. Each converts only the columns that are needed."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _columns
from ._native import Cells

#: The most cells of a sparse matrix that are made dense.
MOST_SPARSE_CELLS = 2**29


class Source(ABC):
    """A table. It has no `names` if its columns go by their places."""

    #: The labels of a frame's columns, if all are whole numbers.
    numbers: list[int] | None = None

    def __init__(self, rows: int, width: int, names: list[str] | None = None) -> None:
        self.rows, self.width, self.names = rows, width, names

    @abstractmethod
    def column(self, place: int) -> Cells: ...

    def columns(self, places: list[int], names: list[str]) -> list[Cells]:
        """The columns at these places. An error gives the column's name among `names`."""
        columns = []
        for place in places:
            try:
                columns.append(self.column(place))
            except (TypeError, ValueError, OverflowError) as error:
                kind = TypeError if isinstance(error, TypeError) else ValueError
                raise kind(f"column {names[place]!r}: {error}") from None
        return columns


def source_of(table: Any) -> Source:
    if type(table) is np.ndarray and table.dtype.names is None:
        return _Matrix(table)
    if is_instance(table, "pandas", "DataFrame"):
        return _Pandas(table)
    if is_instance(table, "polars", "DataFrame"):
        return _Polars(table)
    if is_instance(table, "pyarrow", "Table", "RecordBatch"):
        return _PyArrow(table)
    if is_instance(table, "scipy.sparse", "sparray", "spmatrix") and table.ndim == 2:
        return _Sparse(table)
    if hasattr(table, "__arrow_c_stream__") and not hasattr(table, "dtype"):
        return _Stream(table)
    if is_instance(table, "polars", "LazyFrame"):
        raise TypeError("X is a LazyFrame; pass X.collect()")
    if is_instance(table, "pandas", "Series"):
        raise ValueError(
            "X must have rows and columns, but is a Series. Reshape your data: frame[[name]] has "
            "one column, and frame.iloc[[place]] has one row."
        )
    has_rows = hasattr(table, "__len__") and not isinstance(table, str | bytes | Mapping)
    if not has_rows and not hasattr(table, "__array__"):
        raise TypeError(f"X must be a data frame or an array, not a {type(table).__name__}")
    array = array_of(table)
    return _Records(array) if array.dtype.names and array.ndim == 1 else _Matrix(array)


def array_of(values: Any) -> NDArray[Any]:
    """As `numpy.asarray`, but numbers beside strings stay numbers, and masked cells are missing."""
    if is_instance(values, "numpy.ma", "MaskedArray") and values.dtype.names is None:
        if values.dtype.kind in "biuf":
            return np.asarray(values.astype(np.float64).filled(np.nan))
        if values.dtype.kind in "mM":  # As objects, nanoseconds would be whole numbers.
            return np.asarray(values.filled(values.dtype.type("NaT")))
        return np.where(np.ma.getmaskarray(values), np.array(None), values.data.astype(object))
    array = np.asarray(values)
    is_mixed = array.dtype.kind in "US" and isinstance(values, list | tuple)
    return np.array(values, dtype=object) if is_mixed else array


def is_instance(value: object, module: str, *classes: str) -> bool:
    """A module that has not been imported has no instances, so this imports none."""
    found = sys.modules.get(module)
    return isinstance(value, tuple(getattr(found, name, ()) for name in classes))


class _Matrix(Source):
    def __init__(self, matrix: NDArray[Any]) -> None:
        if matrix.ndim != 2:
            raise ValueError(
                f"X must have rows and columns, but has the shape {matrix.shape}. Reshape your "
                "data: reshape(-1, 1) makes one column, and reshape(1, -1) makes one row."
            )
        super().__init__(*matrix.shape)
        self.matrix = matrix

    def column(self, place: int) -> Cells:
        return _columns.of_array(self.matrix[:, place])

    def columns(self, places: list[int], names: list[str]) -> list[Cells]:
        if self.matrix.dtype.kind in "biuf":
            return _columns.of_numbers(self.matrix, places)
        return super().columns(places, names)


class _Sparse(Source):
    def __init__(self, matrix: Any) -> None:
        super().__init__(*matrix.shape)
        self.matrix = matrix.tocsc()

    def column(self, place: int) -> Cells:
        return _columns.of_array(self.matrix[:, [place]].toarray()[:, 0])

    def columns(self, places: list[int], names: list[str]) -> list[Cells]:
        if self.rows * len(places) > MOST_SPARSE_CELLS:
            raise ValueError(
                f"X is sparse, and would have over {MOST_SPARSE_CELLS} cells when it is made "
                "dense; pass categories as they are, or use fewer columns"
            )
        dense = _Matrix(self.matrix[:, places].toarray())
        return dense.columns(list(range(len(places))), [names[place] for place in places])


class _Records(Source):
    def __init__(self, records: NDArray[Any]) -> None:
        self.records, self.fields = records, list(records.dtype.names or ())
        super().__init__(len(records), len(self.fields), self.fields)

    def column(self, place: int) -> Cells:
        return _columns.of_array(self.records[self.fields[place]])


class _Pandas(Source):
    def __init__(self, frame: Any) -> None:
        keys = frame.columns.tolist()
        if all(type(key) is int or isinstance(key, np.integer) for key in keys):
            self.numbers = keys
        # Those that pandas gives to the columns of an array are not names.
        is_named = self.numbers != [*range(len(keys))]
        super().__init__(len(frame), len(keys), [*map(str, keys)] if is_named else None)
        # The public way makes a series, which takes longer than predicting a row.
        self.array_at = getattr(frame, "_get_column_array", lambda at: frame.iloc[:, at].array)

    def column(self, place: int) -> Cells:
        return _columns.of_pandas(self.array_at(place))


class _Polars(Source):
    def __init__(self, frame: Any) -> None:
        super().__init__(frame.height, frame.width, frame.columns)
        self.frame = frame

    def column(self, place: int) -> Cells:
        series = self.frame.to_series(place)
        # Arrow refuses the way in which polars hands over its type Null.
        if series.dtype == sys.modules["polars"].Null:
            return Cells.empty(self.rows)
        _, [(_, cells)] = Cells.of_stream(series.to_frame())
        return cells


class _PyArrow(Source):
    def __init__(self, table: Any) -> None:
        super().__init__(table.num_rows, table.num_columns, table.column_names)
        self.table = table

    def column(self, place: int) -> Cells:
        return _columns.of_arrow(self.table.column(place))


class _Stream(Source):
    """Any other table that has Arrow's interface, such as a relation of DuckDB."""

    def __init__(self, table: Any) -> None:
        rows, self.named = Cells.of_stream(table)
        super().__init__(rows, len(self.named), [name for name, _ in self.named])

    def column(self, place: int) -> Cells:
        return self.named[place][1]
