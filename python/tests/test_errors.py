"""Bad input raises an error that names the column or the parameter."""

from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from conftest import Table

from boollearn import RuleClassifier, infer, probe

ODD_VALUES = [-1, 2**70, float("nan"), "no such thing", {"a": 1}, [None], object(), 1j, b"\xff"]


@pytest.mark.filterwarnings("ignore::boollearn.RuleWarning")
@pytest.mark.parametrize("name", RuleClassifier().get_params())
def test_an_odd_parameter_is_used_or_named(pumps: Table, name: str) -> None:
    refused = 0
    for value in ODD_VALUES:
        try:
            RuleClassifier().set_params(**{name: value}).fit(*pumps)
        except (TypeError, ValueError) as error:
            refused += 1
            spelled = r"xff" if isinstance(value, bytes) else str(value)
            assert name in str(error) or spelled in str(error), (value, error)
    assert refused > 0


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"threshold": 0.5, "min_recall": 0.5}, "threshold and min_recall cannot both"),
        ({"k": 1, "max_k": 1}, "k and max_k cannot both"),
        ({"groups": "site", "time": "hours"}, "groups and time cannot both"),
        ({"epsilon": 0.1}, "epsilon and delta are for"),
        ({"learner": "sakai"}, "needs k"),
        ({"increasing": "seal"}, '"seal" cannot have a direction'),
        ({"min_precision": 0.9, "only": "site"}, "no threshold gives a precision"),
        ({"missing": "no"}, "also a class of y.*'hours=no'"),
        ({"only": []}, "only names no column"),
    ],
)
def test_parameters_that_cannot_be_met(
    pumps: Table, parameters: dict[str, Any], message: str
) -> None:
    with pytest.raises(ValueError, match=message):
        RuleClassifier(**parameters).fit(*pumps)


def test_bad_columns(pumps: Table) -> None:
    X, y = pumps
    for table, kind in [
        (X.assign(odd=[[1]] * 400), TypeError),
        (X.assign(odd=1j), ValueError),
        (X.assign(odd=pd.Series(["\ud800"] * 400, dtype=object)), ValueError),
        (X.assign(odd=[*range(399), "n.a."]), ValueError),
        (X.rename(columns={"site": "odd", "seal": "odd"}), ValueError),
        (pl.from_pandas(X).with_columns(odd=pl.lit([1])), ValueError),
        (pl.from_pandas(X).with_columns(odd=pl.lit(1, pl.Int128)), ValueError),
    ]:
        with pytest.raises(kind, match="odd"):
            RuleClassifier().fit(table, y)


def test_bad_tables_labels_and_weights(pumps: Table) -> None:
    X, y = pumps
    for arguments, kind, message in [
        (("pumps.csv", y), TypeError, "X must be a data frame or an array"),
        ((X.hours, y), ValueError, "X must have rows and columns"),
        ((scipy.sparse.csc_array((400, 2**21)), y), ValueError, "X is sparse"),
        ((pl.from_pandas(X).lazy(), y), TypeError, "collect"),
        ((X, "failed"), TypeError, "only a name"),
        ((X, y[1:]), ValueError, "X has 400 rows, but y has 399"),
        ((X, y.where(X.index != 7)), ValueError, "y is missing .* 1 of 400 rows, .* position 7"),
        ((X, [None, "a"] * 200), ValueError, "y is missing"),
        ((X, [1, "a"] * 200), TypeError, "classes in y"),
        ((X, ["a"] * 400), ValueError, "y has only one class"),
        ((X, X.vibration), ValueError, "y is continuous"),
        ((X, range(400)), ValueError, "400 values in 400 rows.* y == CLASS"),
        ((X, y, X.site), ValueError, "sample_weight must be numbers"),
        ((X, y, [1, 2]), ValueError, "sample_weight has the shape"),
        ((X, y, -X.hours), ValueError, '"sample_weight" cannot give weights'),
        ((X, y, X.hours.where(X.index != 7)), ValueError, "it is missing at position 7$"),
    ]:
        with pytest.raises(kind, match=message):
            RuleClassifier().fit(*arguments)


def test_bad_later_tables(pumps: Table, tmp_path: Path) -> None:
    X, y = pumps
    model = RuleClassifier().fit(X, y)
    with pytest.raises(ValueError, match='no column is named "seal"'):
        model.predict(X.drop(columns="seal"))
    with pytest.raises(ValueError, match='"hours" has "many" where a number'):
        model.predict(X.assign(hours="many"))
    with pytest.raises(ValueError, match='"failed" is "maybe"'):
        model.evaluate(X, np.full(400, "maybe"))
    model.save(tmp_path / "m.json")
    assert not hasattr(RuleClassifier.load(tmp_path / "m.json"), "n_features_in_")
    with pytest.raises(ValueError, match="finds its columns by name"):
        RuleClassifier.load(tmp_path / "m.json").predict(X.to_numpy())


def test_the_advice_on_a_stray_word_in_a_later_table_works(pumps: Table) -> None:
    X, y = pumps
    later, model = X.assign(hours=["old", *X.hours[1:]]), RuleClassifier().fit(X, y)
    for use in model.predict, lambda X: model.evaluate(X, y):
        with pytest.raises(ValueError, match=r'with None, or fit again with missing=\["old"\]'):
            use(later)
    with pytest.warns(UserWarning, match='"hours" .*missing'):
        replaced = model.predict(later.replace({"old": None}))
    model.set_params(missing=["old"]).fit(X, y)
    with pytest.warns(UserWarning, match='"hours" .*missing'):
        assert (model.predict(later) == replaced).all()


def test_a_direction_needs_the_codes_of_an_ordered_categorical() -> None:
    sizes = pd.Series(pd.Categorical([*"smlx"] * 30, [*"smlx"], ordered=True))
    model, y = RuleClassifier(increasing="s"), sizes > "m"
    with pytest.raises(ValueError, match=r'does not use their order.*X\["s"\].cat.codes'):
        model.fit(pd.DataFrame({"s": sizes}), y)
    model.fit(pd.DataFrame({"s": sizes.cat.codes}), y)
    assert model.rules_.conditions.item() in ("s > 1", "s <= 1")


async def coroutine(_: object) -> None:
    raise KeyError


def generator(_: object) -> Iterator[bool]:
    yield True


async def async_generator(_: object) -> AsyncIterator[bool]:
    yield True


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "function", [coroutine, generator, async_generator, lambda x: coroutine(x)]
)
def test_a_function_whose_body_does_not_run_is_refused(function: Any) -> None:
    for caught in (), Exception:
        with pytest.raises(TypeError, match="body has not run"):
            probe(function, ["a", "b"], fails_with=caught)
    for vectorized in False, True:
        with pytest.raises(TypeError, match="body has not run"):
            infer(function, 3, vectorized=vectorized)


def test_a_bad_test_table_does_not_lose_the_fit(pumps: Table) -> None:
    X, y = pumps
    model = RuleClassifier()
    with pytest.raises(ValueError, match='"hours"'):
        model.fit(X, y, test=(X.assign(hours="many"), y))
    assert model.score(X, y) > 0.9


def test_no_other_file_is_replaced(pumps: Table, tmp_path: Path) -> None:
    model, notes = RuleClassifier().fit(*pumps), tmp_path / "notes.txt"
    notes.write_text("mine")
    with pytest.raises(FileExistsError):
        model.save(notes)
    with pytest.raises(FileExistsError):
        model.fit(*pumps, report=notes)
    with pytest.raises(ValueError, match="not a boollearn model"):
        RuleClassifier.load(notes)
    assert notes.read_text() == "mine"
    for action in model.save, RuleClassifier.load:
        with pytest.raises(FileNotFoundError):
            action(tmp_path / "absent/m.json")
