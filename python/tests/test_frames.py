"""A table gives one model, whatever holds it."""

import datetime
import itertools
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from conftest import Table, command, model_in, saved

from boollearn import RuleClassifier


def chunked(X: Any) -> Any:
    return pa.concat_tables([pa.table(X[:700]), pa.table(X[700:].reset_index(drop=True))])


FRAMES = {
    "pandas": lambda X: X,
    "objects": lambda X: X.astype(object),
    "nullable": lambda X: X.convert_dtypes(),
    "python strings": lambda X: X.astype({"city": "string[python]"}),
    "arrow in pandas": lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
    "categories": lambda X: X.astype({"city": "category"}),
    "dates as categories": lambda X: X.astype({"opened": "category"}),
    "ordered numbers": lambda X: X.assign(income=pd.Categorical(X.income, ordered=True)),
    "UTC": lambda X: X.assign(opened=X.opened.dt.tz_localize("UTC")),
    "dates as text": lambda X: X.assign(opened=X.opened.dt.strftime("%Y-%m-%d")),
    "dates and decimals": lambda X: X.assign(opened=X.opened.dt.date, income=X.income.map(Decimal)),
    "sparse column": lambda X: X.astype({"children": pd.SparseDtype(int, 0)}),
    "another index": lambda X: X.set_axis(X.index[::-1]),
    "records": lambda X: X.to_records(index=False),
    "polars": pl.from_pandas,
    "polars categories": lambda X: pl.from_pandas(X).cast({"city": pl.Categorical}),
    "arrow": chunked,
    "arrow batch": pa.record_batch,
}


@pytest.mark.parametrize("convert", FRAMES.values(), ids=FRAMES)
def test_a_frame_gives_the_model_and_the_predictions_of_its_file(
    loans: Table, convert: Callable[[Any], Any], tmp_path: Path
) -> None:
    X, y = loans
    X.join(y).to_csv(tmp_path / "loans.csv", index=False)
    command("fit", tmp_path / "loans.csv", "--output", tmp_path / "command.json")
    model = RuleClassifier().fit(convert(X), y)
    assert all(name in str(model) for name in X)
    assert saved(model, tmp_path) == model_in(tmp_path / "command.json")
    predicted = command("predict", tmp_path / "command.json", tmp_path / "loans.csv").split()
    assert model.predict(convert(X)).tolist() == predicted


def test_each_row_alone_gets_the_prediction_that_it_gets_among_many(loans: Table) -> None:
    X, y = loans
    model = RuleClassifier(n_jobs=2).fit(X, y)
    among_many = model.predict_proba(pd.concat([X, X]))
    for row in range(40):
        # A frame of one row has other types: a missing value is None, and a truth is an object.
        cells = {name: None if pd.isna(cell) else cell for name, cell in X.iloc[row].items()}
        for alone in X[row : row + 1], pd.DataFrame([cells]), pl.DataFrame([cells]):
            assert (model.predict_proba(alone) == among_many[row]).all()
    assert model.predict_proba(X[:0]).shape == (0, 2)


def unaligned(X: Any) -> Any:
    return np.frombuffer(b"\0" + X.astype(float).tobytes(), offset=1).reshape(X.shape)


MATRICES = {
    **{kind: lambda X, kind=kind: X.astype(kind) for kind in "i1 i2 i4 u1 u2 u4 u8 >i4".split()},
    **{kind: lambda X, kind=kind: X.astype(kind) for kind in "f2 f4 f8 g O U S".split()},
    "fortran": np.asfortranarray,
    "strided": lambda X: np.repeat(X[::-1], 2, axis=1)[::-1, ::2],
    "unaligned": unaligned,
    "lists": np.ndarray.tolist,
    "unnamed frame": pd.DataFrame,
    "sparse": scipy.sparse.coo_array,
}


@pytest.mark.parametrize("convert", MATRICES.values(), ids=MATRICES)
def test_an_array_is_read_in_any_type_and_layout(convert: Callable[[Any], Any]) -> None:
    X = np.random.default_rng(1).integers(0, [100, 2, 50], (2500, 3))
    y = (X[:, 0] > 60) & (X[:, 1] == 0)
    model = RuleClassifier().fit(convert(X), y)
    assert model.rules_.conditions.tolist() == ["x1 > 60 and not x2"]
    assert (model.predict(convert(X)) == y).all()


def test_a_matrix_of_truths_has_flags_and_a_masked_cell_is_missing() -> None:
    X = np.random.default_rng(1).random((500, 4)) < 0.5
    assert RuleClassifier().fit(X, X[:, 0] & ~X[:, 3]).summary_.formula == "x1 & !x4"
    masked = np.ma.array(X.astype(int), mask=X[:, ::-1])
    assert "x1 is missing" in str(RuleClassifier().fit(masked[:, :2], X[:, 3] & X[:, 2]))


@pytest.mark.filterwarnings("ignore:.*digits are too many")
@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (pd.Categorical([10, 20, 30]), "a = 20"),
        (pd.cut([1, 5, 9], [0, 3, 6, 9]), "a = (3, 6]"),
        (pd.array([2**62, 2**62 + 1, None], "Int64"), f"a = {2**62 + 1}"),
        ([10**30, 10**30 + 1, 10**30 + 2], f"a = {10**30 + 1}"),
        ([datetime.time(8), datetime.time(17), None], "a > "),
        (["EU", "NA", None], "a = NA"),
        ([1.5, "?", 2], "a is missing"),
        ([b"no", b"perhaps", b"yes"], "a = perhaps"),
    ],
)
def test_unusual_cells_are_told_apart(cells: Any, words: str) -> None:
    X = pd.DataFrame({"a": cells}).iloc[[0, 1, 2] * 30]
    model = RuleClassifier(form="causes").fit(X, [0, 1, 0] * 30)
    assert model.rules_.conditions.item().startswith(words)
    assert model.predict(X[:3]).tolist() == [0, 1, 0]


class Stream:
    """A table of some other library."""

    def __init__(self, X: Any) -> None:
        self.__arrow_c_stream__ = pa.table(X).__arrow_c_stream__


def test_categories_keep_their_type_in_any_frame() -> None:
    days = pd.to_datetime(["2024-01-01", "2024-01-02", "2024-01-03", "2024-01-04"] * 30)
    numbers, y = [6.5, 7, 7.5, 10] * 30, [0, 0, 1, 1] * 30
    holders = [pd.DataFrame, pa.table, pa.record_batch]
    for cells, is_ordered, words, converters in [
        (days, False, "a > 2024-01-02", [*holders, Stream]),
        (numbers, True, "a > 7", holders),
        (numbers, False, "a in (", holders),
    ]:
        X = pd.DataFrame({"a": pd.Categorical(cells, ordered=is_ordered)})
        for convert in converters:
            model = RuleClassifier(form="causes").fit(convert(X), y)
            assert model.rules_.conditions.item().replace(" not ", " ").startswith(words)
            assert model.score(pd.DataFrame({"a": cells}), y) == 1


@pytest.mark.parametrize("labels", [[2023, 2024, 2025], [0, 1, 2], [2, 0, 1], [1, 2, 3]])
def test_columns_with_numbers_for_names_are_found_in_any_order(labels: list[int]) -> None:
    X = pd.DataFrame(np.random.default_rng(1).integers(0, 9, (300, 3)), columns=labels)
    y = (X[labels[0]] > 4) & (X[labels[1]] < 6)
    model = RuleClassifier().fit(X, y)
    for later in *map(list, itertools.permutations(labels)), labels[1::-1]:
        assert model.score(X[later], y) == 1


def test_a_number_that_is_both_a_name_and_a_place_is_refused(pumps: Table) -> None:
    X, y = pumps
    X.columns = [1, 2, 3, 4, 2024]
    with pytest.raises(ValueError, match="1 in ignore is both .* '1' .* '2'"):
        RuleClassifier(ignore=[1]).fit(X, y)
    model = RuleClassifier(only=["2", 2024]).fit(X, y)
    assert model.rules_.conditions.tolist() == ["2 > 7.25 and 2024 = no"]


def test_columns_are_found_by_name_and_the_others_are_not_read(pumps: Table) -> None:
    X, y = pumps
    X["tags"] = [["a"]] * len(X)
    for choice in {"ignore": "tags"}, {"only": [0, 1, 2, 4]}:
        model = RuleClassifier(**choice).fit(X, y)
        later = X.drop(columns="site").iloc[:, ::-1].rename(columns=str.upper)
        assert model.score(later, y) == 1 - model.summary_.train_error
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        assert (model.predict(X.to_numpy()) == model.predict(X)).all()


def test_an_input_may_have_the_name_of_the_label_or_of_the_weights(pumps: Table) -> None:
    X, y = pumps
    X.columns = ["y", "failed", "sample_weight", "Y_1", "inspected"]
    model = RuleClassifier().fit(X, y, sample_weight=np.ones(len(y)))
    assert "y > 6000 and sample_weight = rubber" in model.rules_.conditions.tolist()


def test_a_new_category_is_pointed_out_at_the_callers_line(pumps: Table) -> None:
    X, y = pumps
    model = RuleClassifier().fit(X, y)
    with pytest.warns(UserWarning, match='"seal" has a value .* "cork"') as caught:
        model.predict(X.assign(seal="cork"))
    assert caught[0].filename == __file__
