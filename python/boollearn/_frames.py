"""`X`, `y` and `sample_weight` as one table, under the names that the model goes by."""

import itertools
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _columns
from ._native import Cells
from ._sources import Source, array_of


@dataclass(frozen=True)
class Header:
    """The names of a training table's columns."""

    #: In order. A saved model keeps them only if they are numbered.
    names: list[str] | None
    #: Whether they are x1, x2 and so on, as the table had none.
    is_numbered: bool
    #: The labels of the frame's columns, if all were whole numbers.
    numbers: list[int] | None = None

    @classmethod
    def of(cls, source: Source) -> "Header":
        """The header of a training table. An empty one is refused in scikit-learn's words."""
        for count, noun in (source.rows, "sample"), (source.width, "feature"):
            if count == 0:
                shape = source.rows, source.width
                raise ValueError(f"X has 0 {noun}(s) ({shape=}) while a minimum of 1 is required.")
        return cls(
            source.names or cls.numbered(source.width).names, not source.names, source.numbers
        )

    @classmethod
    def numbered(cls, width: int, label: str | None = None) -> "Header":
        """That of a file without a header, which may have had the label among its columns."""
        names = (f"x{number}" for number in itertools.count(1))
        return cls([*itertools.islice((name for name in names if name != label), width)], True)

    def names_for(self, source: Source) -> list[str]:
        """What the columns of a later table are called."""
        own, given = self.names, source.names
        if own is None and source.numbers:
            return [*map(str, source.numbers)]
        if own and self.numbers and source.numbers:
            name_of = dict(zip(self.numbers, own, strict=True))
            # As many columns under other numbers may be the same ones, numbered anew.
            if source.width != len(own) or name_of.keys() == set(source.numbers):
                return [name_of.get(number, str(number)) for number in source.numbers]
        if given is not None and (not self.is_numbered or set(own or ()) <= set(given)):
            return given
        if own is None:
            raise ValueError("X must be a data frame, as this model finds its columns by name")
        if source.width != len(own):
            raise ValueError(
                f"X has {source.width} features, but RuleClassifier is expecting {len(own)} "
                "features as input."
            )
        # These are scikit-learn's words too, as its meta-estimators filter them.
        if given is not None:
            message = "X has feature names, but RuleClassifier was fitted without feature names"
            warnings.warn(message, stacklevel=5)
        elif not self.is_numbered:
            message = "X does not have valid feature names, but RuleClassifier was fitted with them"
            warnings.warn(message, stacklevel=5)
        return own


def unused_name(wishes: list[object], names: list[str]) -> str:
    """The first wish that names no column. If all are taken, the last gets a number."""
    taken = {"", *(name.strip().lower() for name in names)}
    numbered = (f"{wishes[-1]}_{number}" for number in itertools.count(1))
    options = (wish for wish in itertools.chain(wishes, numbered) if isinstance(wish, str))
    return next(name for name in options if name.strip().lower() not in taken)


def columns_at(source: Source, names: list[str], places: list[int]) -> list[tuple[str, Cells]]:
    return [*zip((names[place] for place in places), source.columns(places, names), strict=True)]


def all_columns(source: Source, names: list[str], unused: set[str]) -> list[tuple[str, Cells]]:
    """Those that are `unused` are not converted, and so may hold anything."""
    places = [place for place, name in enumerate(names) if name not in unused]
    cells = dict(zip(places, source.columns(places, names), strict=True))
    return [(name, cells.get(at) or Cells.empty(source.rows)) for at, name in enumerate(names)]


def weight_cells(sample_weight: Any, rows: int) -> Cells:
    try:
        weights = array_of(sample_weight).astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"sample_weight must be numbers: {error}") from None
    if weights.shape not in ((), (rows,)):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but X has {rows} rows")
    return _columns.of_array(np.broadcast_to(weights, rows))
