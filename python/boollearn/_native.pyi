from collections.abc import Callable, Sequence
from typing import Any, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "DEFAULT_TOLERANCE",
    "FEW_ROWS",
    "MAX_VALUES",
    "VERSION",
    "Cells",
    "Formulas",
    "Model",
    "fit",
    "infer",
    "probe",
    "run_command",
]

VERSION: str
DEFAULT_TOLERANCE: float
FEW_ROWS: int
MAX_VALUES: int

@type_check_only
class Summary(TypedDict):
    json: str
    text: str
    warnings: list[str]

@type_check_only
class Predicted(TypedDict):
    places: NDArray[np.uint32]
    classes: NDArray[np.uintp]
    probabilities: NDArray[np.float64]
    reasons: tuple[list[str], NDArray[np.uint32]] | None
    warnings: list[str]

@type_check_only
class TermRow(TypedDict):
    conditions: str
    literals: int
    points: list[int]
    prediction: int | None
    support: list[int]

@final
class Cells:
    @staticmethod
    def of_matrix(matrix: NDArray[Any], places: list[int]) -> list[Cells]: ...
    @staticmethod
    def of_truths(truths: NDArray[np.uint8]) -> Cells: ...
    @staticmethod
    def of_moments(microseconds: NDArray[np.int64]) -> Cells: ...
    @staticmethod
    def of_codes(codes: NDArray[np.int32], levels: list[str]) -> Cells: ...
    @staticmethod
    def of_objects(
        objects: NDArray[np.object_], plain: Callable[[object], object], is_untyped: bool
    ) -> Cells: ...
    @staticmethod
    def of_chunks(chunks: Sequence[object]) -> Cells: ...
    @staticmethod
    def of_stream(table: object) -> tuple[int, list[tuple[str, Cells]]]: ...
    @staticmethod
    def empty(rows: int) -> Cells: ...

@final
class Model:
    def __new__(cls, json: str) -> Model: ...
    def __getnewargs__(self) -> tuple[str]: ...
    @staticmethod
    def load(path: str) -> Model: ...
    def save(self, path: str) -> None: ...
    @property
    def label(self) -> str: ...
    @property
    def classes(self) -> list[str]: ...
    @property
    def has_rest(self) -> bool: ...
    @property
    def unheaded_width(self) -> int | None: ...
    def class_of(self, value: str) -> int | None: ...
    def places_in(self, names: list[str]) -> list[int]: ...
    def check_probabilities(self) -> None: ...
    def predict(self, frame: object, has_reasons: bool, threads: int) -> Predicted: ...
    def review(self, frame: object, page: tuple[str, str] | None, threads: int) -> Summary: ...
    def terms(self) -> list[TermRow]: ...
    def to_text(self) -> str: ...
    def to_html(self) -> str: ...
    def to_sql(
        self, dialect: str, table: str, id: str | None, probabilities: bool, lowercase: bool
    ) -> str: ...
    def to_python(self) -> str: ...
    def to_pla(self) -> str: ...

@final
class Formulas:
    def __new__(cls, texts: list[str], vars: int) -> Formulas: ...
    def __getnewargs__(self) -> tuple[list[str], int]: ...
    def at(self, point: list[bool]) -> list[bool]: ...
    def save(self, path: str, status: str) -> None: ...

def infer(ask: Callable[[Any], list[list[bool | None]]], request: dict[str, Any]) -> Summary: ...
def fit(
    frame: object,
    unheaded_width: int | None,
    request: object,
    test: object,
    page: tuple[str, str] | None,
) -> tuple[Model, Summary, Exception | None]: ...
def probe(
    run: Callable[[list[list[int]]], list[tuple[bool | None, str | None]]],
    factors: Sequence[object],
    never: list[str],
    settings: str,
    time_limit: float | None,
) -> Summary: ...
def run_command(arguments: list[str]) -> int: ...
