"""Durations and time zones, in each kind of frame."""

import datetime
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import command, model_in, saved

from boollearn import RuleClassifier, RuleWarning

Convert = Callable[[Any], Any]

FRAMES = {
    "pandas": lambda X: X,
    "objects": lambda X: X.astype(object),
    "categories": lambda X: X.astype("category"),
    "arrow in pandas": lambda X: pa.table(X).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.from_pandas,
    "arrow": pa.table,
}
AGES = pd.DataFrame({"age": pd.to_timedelta(np.arange(100), "D")})
OLD = np.arange(100) > 36


@pytest.mark.parametrize("convert", FRAMES.values(), ids=FRAMES)
def test_durations_are_refused_until_they_have_a_unit(convert: Convert) -> None:
    with pytest.raises(ValueError, match=r'"age" holds durations.*timedelta\(days=1\).*ignore'):
        RuleClassifier().fit(convert(AGES), OLD)
    model = RuleClassifier().fit(AGES / datetime.timedelta(days=1), OLD)
    assert model.rules_.conditions.item() in ("age > 36", "age <= 36")
    with pytest.raises(ValueError, match='"age" holds durations.* gives days$'):
        model.predict(convert(AGES))
    assert RuleClassifier(ignore="age").fit(convert(AGES.assign(old=OLD)), OLD).summary_.terms


def test_durations_are_refused_in_arrays_and_in_parquet(tmp_path: Path) -> None:
    matrix = AGES.to_numpy("m8[ns]")
    for X in matrix, np.ma.array(matrix, mask=OLD), [[row[0]] for row in matrix]:
        with pytest.raises(ValueError, match='"x1" holds durations'):
            RuleClassifier().fit(X, OLD)
    AGES.assign(old=OLD).to_parquet(tmp_path / "ages.parquet")
    command("fit", tmp_path / "ages.parquet", status=2)


@pytest.mark.parametrize("convert", FRAMES.values(), ids=FRAMES)
def test_times_with_a_zone_are_moved_to_utc_as_in_a_file(convert: Convert, tmp_path: Path) -> None:
    naive = pd.DataFrame({"d": pd.date_range("2024-01-09", periods=24, freq="h").repeat(5)})
    zoned = naive.assign(d=naive.d.dt.tz_localize("America/New_York"))
    y, note = (naive.d.dt.hour > 8).rename("y"), '"d" has times with a zone, .* UTC'
    zoned.join(y).to_csv(tmp_path / "zoned.csv", index=False)
    command("fit", tmp_path / "zoned.csv", "--output", tmp_path / "command.json")
    with pytest.warns(RuleWarning, match=note):
        model = RuleClassifier().fit(convert(zoned), y)
    assert "2024-01-09 13:00:00" in str(model)
    assert saved(model, tmp_path) == model_in(tmp_path / "command.json")

    model.fit(naive, y)
    with pytest.warns(RuleWarning, match=note):
        assert model.predict(convert(zoned)).tolist() == (naive.d.dt.hour > 3).tolist()
    with pytest.warns(RuleWarning, match=note):
        model.evaluate(convert(zoned), y)
    assert model.score(convert(zoned.assign(d=zoned.d.dt.tz_localize(None))), y) == 1
