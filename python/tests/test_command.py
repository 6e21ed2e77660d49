"""The estimator beside the command."""

import io
import json
import re
import sqlite3
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from conftest import EXAMPLES, ROOT, Table, command, model_in, saved

from boollearn import RuleClassifier

pytestmark = pytest.mark.filterwarnings("ignore::boollearn.RuleWarning")

#: The flags that are for files, or that are arguments of `fit` and other methods.
NO_PARAMETER = """output report json label test help format encoding delimiter header no-header
skip-rows pad-rows sheet""".split()


def test_each_flag_is_a_parameter() -> None:
    flags = re.findall(r"^ +(?:-\w, )?--?([\w-]+)", command("fit", "--help"), re.MULTILINE)
    other_names = {"seed": "random_state", "threads": "n_jobs"}
    wanted = {other_names.get(f, f.replace("-", "_")) for f in flags if f not in NO_PARAMETER}
    assert wanted == set(RuleClassifier().get_params()) - {"validate", "drop_identifiers"}


CASES: dict[str, Any] = {
    "": {},
    "--form scorecard --max-k 2": {"form": "scorecard", "max_k": 2},
    "--form list --only owner": {"form": "list", "only": "owner"},
    "--seed 7 --threads 2": {"random_state": 7, "n_jobs": -1},
    "-k 3 --balanced --positive paid": {"k": 3, "balanced": True, "positive": "paid"},
    "--max-literals 3 --frontier": {"max_literals": 3, "frontier": True},
    "--increasing income --decreasing children": {"increasing": "income", "decreasing": [1]},
    "--threshold 0.2 --ignore city": {"threshold": 0.2, "ignore": "city"},
    "--min-recall 0.9 --groups opened": {"min_recall": 0.9, "groups": "opened"},
    "--min-precision 0.9 --time opened --keep opened": {
        "min_precision": 0.9,
        "time": "opened",
        "keep": "opened",
    },
    "--only city --only owner --weights children": {"only": ["city", "owner"], "weights": 1},
    "--text children --missing city=Oslo": {"text": ["children"], "missing": ["city=Oslo"]},
    "--learner sakai -k 1 --epsilon 0.9 --only owner": {
        "learner": "sakai",
        "k": 1,
        "epsilon": 0.9,
        "only": "owner",
    },
}


@pytest.mark.parametrize("flags", CASES)
def test_the_same_table_and_seed_give_the_same_model_and_figures(
    loans: Table, flags: str, tmp_path: Path
) -> None:
    X, y = loans
    X.join(y).to_csv(tmp_path / "loans.csv", index=False)
    model = RuleClassifier(validate=True, **CASES[flags]).fit(X, y)
    line = "fit", tmp_path / "loans.csv", *flags.split(), "--output", tmp_path / "command.json"
    status = int(model.summary_.status == "incomplete")
    printed = json.loads(command(*line, "--json", status=status))
    assert saved(model, tmp_path) == model_in(tmp_path / "command.json")
    assert model.summary_.to_dict() | {"fit_seconds": 0} == printed | {"fit_seconds": 0}
    assert f"{model.summary_}\n" == command(*line, status=status)


def test_the_test_rows_have_their_weights(pumps: Table) -> None:
    X, y = pumps
    X = X.assign(w=np.where(y == "yes", 2.5, 1.0))
    model = RuleClassifier(weights="w").fit(X, y, test=(X, y))
    wrong = model.predict(X) != y
    assert model.summary_.test_error == pytest.approx(X.w[wrong].sum() / X.w.sum())


def test_a_kept_column_joins_the_only_ones(pumps: Table) -> None:
    model = RuleClassifier(only="hours", keep="seal").fit(*pumps)
    words = " ".join(model.rules_.conditions).split()
    assert [name for name in pumps[0] if name in words] == ["hours", "seal"]


def test_sample_weight_is_a_column_of_weights(loans: Table, tmp_path: Path) -> None:
    X, y = loans
    inputs = X.drop(columns="children")
    by_argument = saved(RuleClassifier().fit(inputs, y, sample_weight=X.children), tmp_path)
    assert by_argument == saved(RuleClassifier(weights="children").fit(X, y), tmp_path)
    assert by_argument != saved(RuleClassifier().fit(inputs, y), tmp_path)


def test_text_is_read_in_the_notation_that_is_named() -> None:
    X = pd.DataFrame({"day": ["01/02/2024", "02/01/2024"] * 20, "price": ["1,500 €", "2 €"] * 20})
    for column, choices in (
        ("day", {"dates": ["dmy", "mdy"]}),
        ("price", {"decimal": ["point", "comma"]}),
    ):
        [(parameter, values)] = choices.items()
        for value, sign in zip(values, [">", "<="], strict=True):
            model = RuleClassifier(form="causes").set_params(**{parameter: value})
            model.fit(X[[column]].assign(other=0), [1, 0] * 20)
            assert model.predict(X[:2]).tolist() == [1, 0]
            assert f"{column} {sign}" in str(model)


def test_a_test_table_a_later_one_and_their_reports(pumps: Table, tmp_path: Path) -> None:
    later = pd.read_csv(EXAMPLES / "next-month.csv")
    model = RuleClassifier().fit(*pumps, test=(later, later.failed), report=tmp_path / "fit.html")
    model.save(tmp_path / "m.json")
    review = model.evaluate(later, later.failed, report=tmp_path / "show.html")
    shown = command("show", tmp_path / "m.json", EXAMPLES / "next-month.csv", "--json")
    assert review.to_dict() == json.loads(shown)
    assert model.summary_.test_error == review.test_error == pytest.approx(11 / 150)
    assert not model.summary_.get("frontier")
    assert "Smaller and larger rules" in (tmp_path / "fit.html").read_text()
    assert "hours has drifted" in (tmp_path / "show.html").read_text()


def test_each_opens_the_others_files(loans: Table, tmp_path: Path) -> None:
    X, y = loans
    X.to_csv(tmp_path / "loans.csv", index=False)
    model = RuleClassifier().fit(X, y)
    model.save(tmp_path / "m.json")
    listing = command(
        "predict", tmp_path / "m.json", tmp_path / "loans.csv", "--proba", "--explain"
    )
    loaded = RuleClassifier.load(tmp_path / "m.json")
    pd.testing.assert_frame_equal(loaded.explain(X), pd.read_csv(io.StringIO(listing)))
    assert (loaded.predict_proba(X) == model.predict_proba(X)).all()
    pd.testing.assert_frame_equal(loaded.rules_, model.rules_)
    export = "export", tmp_path / "m.json", "--to"
    assert model.to_python() == command(*export, "python")
    assert model.to_pla() == command(*export, "pla")
    flags = "--dialect postgres --table a.b --id Key --proba --lowercase".split()
    sql = model.to_sql("postgres", table="a.b", id="Key", proba=True, lowercase=True)
    assert sql == command(*export, "sql", *flags)


def test_a_database_predicts_alike(loans: Table) -> None:
    X, y = loans
    model, database = RuleClassifier().fit(X, y), sqlite3.connect(":memory:")
    X.to_sql("data", database)
    assert [row[0] for row in database.execute(model.to_sql())] == model.predict(X).tolist()


@pytest.mark.parametrize("classes", [(0, 1), (False, True), ("007", "7a")])
def test_an_array_is_a_file_without_a_header(classes: tuple[Any, Any], tmp_path: Path) -> None:
    X = np.random.default_rng(1).integers(0, 9, (300, 3))
    y = np.array(classes)[((X[:, 0] > 4) & (X[:, 2] > 2)).astype(int)]
    RuleClassifier().fit(X, y).save(tmp_path / "python.json")
    pd.DataFrame(X).to_csv(tmp_path / "X.csv", index=False, header=False)
    predicted = command("predict", tmp_path / "python.json", tmp_path / "X.csv", "--no-header")
    assert predicted.split() == [*map(str, y)]

    table = pd.DataFrame(X)
    table.insert(1, "y", y)
    table.to_csv(tmp_path / "all.csv", index=False, header=False)
    flags = "--no-header", "--label", "x2", "--output", tmp_path / "command.json"
    command("fit", tmp_path / "all.csv", *flags)
    for name in "python.json", "command.json":
        loaded = RuleClassifier.load(tmp_path / name)
        assert [*map(repr, loaded.predict(X).tolist())] == [*map(repr, y.tolist())]
        with pytest.raises(ValueError, match="X has 2 features"):
            loaded.predict(X[:, 1:])


def test_a_model_of_the_first_version_predicts_but_has_no_probabilities() -> None:
    model, nights = (
        RuleClassifier.load(EXAMPLES / "frost.json"),
        pd.read_csv(EXAMPLES / "nights.csv"),
    )
    assert model.predict(nights).tolist() == ["yes", "no", "yes", "no"]
    assert [*model.explain(nights)] == ["prediction", "reasons"]
    with pytest.raises(ValueError, match="no probabilities"):
        model.predict_proba(nights)


@pytest.mark.parametrize("path", sorted(ROOT.glob("crates/rules/tests/fixtures/model-v*.json")))
def test_every_stored_version_opens(path: Path) -> None:
    model = RuleClassifier.load(path)
    assert (
        model.rules_.conditions.tolist()
        == json.loads(command("show", path, "--json"))["terms_in_words"]
    )


def test_the_command_has_its_statuses_and_knows_its_own_line(tmp_path: Path) -> None:
    command("fit", tmp_path / "absent.csv", status=2)
    command("fit", EXAMPLES / "pumps.csv", "--report", tmp_path / "page.html")
    assert "boollearn fit /" in (tmp_path / "page.html").read_text()
    assert "boollearn -m" not in (tmp_path / "page.html").read_text()
