"""The estimator among scikit-learn's tools."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from conftest import Table, command
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import check_estimator

from boollearn import RuleClassifier

EXPECTED_FAILURES: dict[str, str] = {}


@pytest.mark.filterwarnings("ignore::boollearn.RuleWarning")
def test_scikit_learns_own_checks() -> None:
    results = check_estimator(
        RuleClassifier(), expected_failed_checks=EXPECTED_FAILURES, on_skip=None, on_fail=None
    )
    failures = {
        r["check_name"]: r["exception"] for r in results if r["status"] in ("failed", "xfail")
    }
    assert failures.keys() == EXPECTED_FAILURES.keys(), failures


def test_a_grid_search_in_other_processes_finds_the_size_of_the_planted_rule(pumps: Table) -> None:
    search = GridSearchCV(RuleClassifier(), {"max_literals": [1, 2, 4]}, n_jobs=2).fit(*pumps)
    assert search.best_params_ == {"max_literals": 4}
    scores = cross_val_score(RuleClassifier(max_literals=4), *pumps)
    assert search.best_score_ == pytest.approx(scores.mean())


def test_a_pipeline_may_hand_it_a_sparse_matrix(pumps: Table) -> None:
    X, y = pumps
    encoder = make_column_transformer(
        (OneHotEncoder(), ["seal", "site", "inspected"]),
        remainder="passthrough",
        sparse_threshold=1,
    )
    pipeline = make_pipeline(encoder, RuleClassifier()).fit(X, y)
    assert (pipeline.predict(X) == RuleClassifier().fit(X, y).predict(X)).all()


def test_it_can_be_calibrated(loans: Table) -> None:
    X, y = loans
    model = CalibratedClassifierCV(RuleClassifier(), cv=2).fit(X, y)
    assert roc_auc_score(y == "paid", model.predict_proba(X)[:, 1]) > 0.9


def test_a_pickle_is_whole_and_a_clone_is_blank(loans: Table) -> None:
    X, y = loans
    model = RuleClassifier(max_literals=3, increasing=["children"]).fit(X, y)
    copy = pickle.loads(pickle.dumps(model))
    assert (copy.predict_proba(X) == model.predict_proba(X)).all()
    assert (copy.summary_, str(copy.summary_)) == (model.summary_, str(model.summary_))
    assert clone(model).get_params() == model.get_params()
    assert not hasattr(clone(model), "rules_")


@pytest.mark.parametrize(
    "classes", [("late", "paid"), ("yes", "no"), (1, 0), (-1, 7), (True, False), (2.0, 1.0)]
)
@pytest.mark.parametrize("container", [np.array, list, pd.Series, pd.Categorical])
def test_classes_keep_their_type_and_the_columns_follow_them(
    loans: Table, classes: tuple[Any, Any], container: Any
) -> None:
    X, y = loans
    y = container(np.where(y == "late", *classes).tolist())
    model = RuleClassifier().fit(X, y)
    assert model.classes_.tolist() == sorted(classes)
    assert type(model.predict(X).tolist()[0]) is type(classes[0])
    assert (model.classes_[model.predict_proba(X).argmax(axis=1)] == model.predict(X)).all()
    assert model.score(X, y) > 0.85


@pytest.mark.filterwarnings("ignore:.*nearly gives the label")
def test_many_classes_and_one_against_the_rest(tmp_path: Path) -> None:
    X, y = load_iris(return_X_y=True)
    # As text, 10 comes before 9.
    y = np.array([10, 9, 200])[y]
    model = RuleClassifier().fit(X, y)
    assert (model.classes_[model.predict_proba(X).argmax(axis=1)] == y).mean() > 0.9
    with pytest.raises(ValueError, match="positive needs two classes.* pass y == 9"):
        RuleClassifier(positive=9).fit(X, y)

    pd.DataFrame(X).assign(y=y).to_csv(tmp_path / "iris.csv", index=False, header=False)
    flags = "--no-header", "--positive", 9, "--output", tmp_path / "m.json"
    command("fit", tmp_path / "iris.csv", *flags)
    model = RuleClassifier.load(tmp_path / "m.json")
    assert model.classes_.tolist() == ["not 9", "9"]
    assert model.score(X, y) == ((model.predict(X) == "9") == (y == 9)).mean() > 0.9
    with pytest.raises(ValueError, match="'7', which the model has never seen"):
        model.score(X, np.where(y == 10, 7, y))


def by_thirds(classes: list[Any]) -> Table:
    """A table in which two switches give the class."""
    places = np.arange(90) % len(classes)
    return np.c_[places == 0, places == 1], np.array(classes)[places]


@pytest.mark.filterwarnings("ignore:.*gives the label")
@pytest.mark.parametrize("classes", [["yes", "Yes", "no"], ["NA", "EU"], [" a", "b "], [-1, 0, 1]])
def test_each_value_of_y_is_a_class(classes: list[Any]) -> None:
    X, y = by_thirds(classes)
    model = RuleClassifier().fit(X, y, test=(X, y))
    assert model.classes_.tolist() == sorted(classes)
    assert (model.predict(X) == y).all()
    assert model.summary_.test_error == model.evaluate(X, y).test_error == 0


@pytest.mark.parametrize(
    "classes",
    [
        ["1.1", "1.10", "1.2"],
        ["1", "01", "2"],
        ["1", "01"],
        ["a", "a ", "b"],
        ["", "a", "b"],
        ["?", "a", "b"],
    ],
)
def test_classes_that_a_model_would_merge_or_drop_are_refused(classes: list[str]) -> None:
    with pytest.raises(ValueError, match="y has the class .* cannot tell"):
        RuleClassifier().fit(*by_thirds(classes))


def test_a_summary_is_a_mapping(pumps: Table) -> None:
    summary = RuleClassifier(validate=True).fit(*pumps).summary_
    plain = summary.to_dict()
    assert (list(summary), len(summary), dict(summary.items())) == (list(plain), len(plain), plain)
    assert (summary.get("form"), summary.get("_text")) == ("causes", None)


@pytest.mark.filterwarnings("ignore::boollearn.RuleWarning")
def test_it_drops_no_column_and_runs_no_folds_unless_asked() -> None:
    X = pd.DataFrame({"customer_id": np.arange(300), "noise": np.arange(300) % 7})
    y = (X.customer_id > 199) & (X.noise > 2)
    summary = RuleClassifier().fit(X, y).summary_
    assert (summary.left_out, summary.unseen, summary.train_error) == ([], None, 0)
    with pytest.warns(UserWarning, match=r'keep=\["customer_id"\]'):
        summary = RuleClassifier(drop_identifiers=True, validate=True).fit(X, y).summary_
    assert (summary.left_out, summary.unseen.rows) == (["customer_id"], 300)


def test_the_rules_are_a_frame_whose_points_and_support_are_true(loans: Table) -> None:
    X, y = loans
    model = RuleClassifier(form="scorecard").fit(X, y)
    rule = model.rules_.set_index("conditions").loc["city = Łódź"]
    holds = X.city == "Łódź"
    assert (rule.support, rule["support(late)"]) == (holds.sum(), (holds & (y == "late")).sum())
    explained = model.explain(X.set_index(X.index + 5))
    assert (explained.index == X.index + 5).all()
    assert explained.reasons.str.contains(f"Łódź ({rule.points:+})", regex=False).tolist() == [
        *holds
    ]
    assert (explained["p(late)"] == model.predict_proba(X)[:, 0]).all()


def test_a_constant_has_no_rules() -> None:
    model = RuleClassifier().fit([[1.5]] * 6, [0, 1, 1, 0, 1, 1])
    assert model.rules_.empty and model.predict([[2.0]]).tolist() == [1]


def test_a_notebook_shows_a_card_in_which_names_stay_text(pumps: Table) -> None:
    X, y = pumps
    model = RuleClassifier()
    assert "RuleClassifier" in model._repr_html_()
    shown = model.fit(X.rename(columns={"hours": "<script>"}), y)._repr_mimebundle_()
    assert "<table>" in shown["text/html"] and "<script>" not in shown["text/html"]
    assert "<script> > 6000 and seal = rubber" in shown["text/plain"]
