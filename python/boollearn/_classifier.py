"""The scikit-learn estimator."""

import json
import os
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import estimator_html_repr

from . import _checks as check
from . import _native, _tables
from ._frames import Header, columns_at
from ._labels import Classes, Labels
from ._parameters import Frame, Parameters, Reading
from ._results import Record, warn
from ._sources import source_of
from ._training import Fitted, train

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Self

Path: TypeAlias = str | os.PathLike[str]


class RuleClassifier(ClassifierMixin, BaseEstimator, Parameters):  # type: ignore[misc]
    """A classifier whose model is a short rule, which people can read and a database can run.

    `X` is a NumPy array, a sparse matrix, or a frame of pandas, polars or Arrow. It may have text,
    categories, dates and missing values. The parameters are the flags of `boollearn fit`, and give
    the same model. A column is given by its name, or by its place from 0.

    Parameters
    ----------
    form : {"auto", "causes", "list", "scorecard", "logic"}, default="auto"
        The form of the rule. "auto" takes the one that describes the labels in the fewest bits.
    max_literals : int, optional
        The most comparisons in all terms together.
    max_k, k : int, optional
        The most terms. With `k`, a scorecard takes as many as help at all.
    increasing, decreasing : list of columns, optional
        A greater value there never makes the positive class less likely, or more likely.
    positive : class, optional
        Of two classes, the one that the rule describes. To set one of many classes against the
        rest, fit on `y == CLASS`.
    balanced : bool, default=False
        Weighs the rows so that each class counts alike.
    threshold : float, optional
        `predict` gives the positive class from this probability on.
    min_precision, min_recall : float, optional
        Sets the threshold so that this is reached on unseen rows, which takes folds.
    only, ignore : list of columns, optional
        The only inputs, or the columns to leave out.
    drop_identifiers : bool, default=False
        Leaves out the columns that look like identifiers, as the command does.
    keep : list of columns, optional
        Inputs even if they look like identifiers, or are `weights`, `groups` or `time`.
    weights : column, optional
        The column that says how much each row counts, in place of `sample_weight`.
    validate : bool, default=False
        Runs folds, as the command does, for the figures in `summary_.unseen`.
    groups, time : column, optional
        Runs folds in which rows with the same value stay together, or are tested on later rows.
    frontier : bool, default=False
        Lists the best rule of each size in `summary_.frontier`.
    text : list of columns, optional
        Columns that are categories, whatever they hold.
    missing, not_missing : list of str, optional
        Cells that mean a missing value, or do not. "glucose=0" is for one column.
    decimal : {"point", "comma"}, optional
        The decimal mark of numbers that are written as text.
    dates : {"dmy", "mdy"}, optional
        Whether the text "01/02/2024" starts with the day or with the month.
    learner : {"search", "sakai"}, default="search"
        "sakai" is the paper's Algorithm LEARN, which needs `k` and very few columns.
    epsilon, delta : float, optional
        The error and the chance of failure that "sakai" allows.
    time_limit : float, optional
        Ends the search after so many seconds, with the best rule so far and a warning.
    random_state : int or RandomState, optional
        The seed. None is the command's default seed, so a fit is always repeatable.
    n_jobs : int, optional
        The number of threads, which does not change the result. None is 1, and -1 is all cores.

    Attributes
    ----------
    classes_ : ndarray
        The classes, in the order of the columns of `predict_proba`.
    rules_ : pandas.DataFrame
        A row for each term.
    summary_ : Record
        The fields of `boollearn fit --json`. It prints as the command's output. Its `unseen` is
        None unless there were folds, as with `validate=True`, or a `test`.
    n_features_in_ : int
        The number of columns in training. After `load` it is there only if they had no names, as
        a file lists only the columns that its rule reads.
    feature_names_in_ : ndarray
        Their names, if they had any. Otherwise the rule calls them x1, x2 and so on. It is not
        there after `load`.

    Examples
    --------
    >>> from boollearn import RuleClassifier
    >>> X = [[age, city] for age in range(20, 80) for city in ("Oslo", "Rome")]
    >>> y = [age > 60 and city == "Rome" for age, city in X]
    >>> model = RuleClassifier().fit(X, y)
    >>> model.rules_.conditions.tolist()
    ['x1 > 60 and x2 = Rome']
    """

    classes_: NDArray[Any]
    summary_: Record
    n_features_in_: int
    feature_names_in_: NDArray[np.object_]

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        test: tuple[Any, Any] | None = None,
        report: Path | None = None,
    ) -> "Self":
        """Finds a rule that predicts `y` from `X`.

        `test` is another `(X, y)`, on which `summary_.unseen` is measured in place of folds.
        `report` is the path of an HTML page to write for a reviewer, with folds or `test`.
        """
        page = None if report is None else (check.path("report", report), f"{self!r}.fit(X, y)")
        fitted, notes, failure = train(self, X, y, sample_weight, test, page)
        self._take(fitted)
        warn(notes, stacklevel=2)
        if failure:
            raise failure
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each row. A frame needs only the rule's columns, in any order."""
        predicted, classes = self._predicted(X), self._fitted.classes
        return classes.values[classes.places[predicted["classes"]]].take(predicted["places"])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """For each row, the probability of each of `classes_`."""
        self._fitted.model.check_probabilities()
        predicted, classes = self._predicted(X), self._fitted.classes
        distinct = np.zeros((len(predicted["classes"]), len(classes.values)))
        distinct[:, classes.places] = predicted["probabilities"]
        return distinct.take(predicted["places"], axis=0)

    def explain(self, X: Any) -> "pandas.DataFrame":
        """For each row, its `prediction`, each `p(CLASS)`, and the terms that hold as `reasons`."""
        return _tables.explanation(self._fitted, self._predicted(X, has_reasons=True), X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows whose class is predicted."""
        model = self._fitted.model
        if model.has_rest:  # Only a model that the command fitted has a class like "not red".
            labels = Labels.of(y, len(y))
            places = {text: model.class_of(text) for text in labels.spellings()}
            if unknown := [text for text, place in places.items() if place is None]:
                raise ValueError(f"y has the class {unknown[0]!r}, which the model has never seen")
            y = np.array([self.classes_[place] for place in places.values()])[labels.codes]
        return float(super().score(X, y, sample_weight))

    def evaluate(self, X: Any, y: Any, *, report: Path | None = None) -> Record:
        """Judges the rule on labelled rows, and names the columns that have drifted.

        The result has the fields of `boollearn show --json`, such as `unseen.auc` and `drift`.
        `report` is the path of an HTML page to write.
        """
        model, frame = self._fitted.model, self._frame(X)
        frame.columns.append((model.label, Labels.of(y, frame.rows).cells()))
        page = None if report is None else (check.path("report", report), "model.evaluate(X, y)")
        result = model.review(frame, page, check.threads("n_jobs", self.n_jobs))
        warn(result["warnings"], stacklevel=2)
        return Record(json.loads(result["json"]), result["text"])

    @property
    def rules_(self) -> "pandas.DataFrame":
        """Each term's `conditions`, `points` and `support`, which is its training rows."""
        return _tables.rules(self._fitted)

    def to_sql(
        self,
        dialect: Literal["sqlite", "postgres", "mysql", "duckdb"] = "sqlite",
        *,
        table: str = "data",
        id: str | None = None,
        proba: bool = False,
        lowercase: bool = False,
    ) -> str:
        """A query that gives the `prediction` for each row of `table`.

        `id` is a column to give beside it, and `proba` adds each `p(CLASS)`. `lowercase` is for a
        table of PostgreSQL whose columns were created without quotes.
        """
        return self._fitted.model.to_sql(
            json.dumps(check.choice("dialect", dialect, "sqlite", "postgres", "mysql", "duckdb")),
            check.text("table", table),
            None if id is None else check.text("id", id),
            check.flag("proba", proba),
            check.flag("lowercase", lowercase),
        )

    def to_python(self) -> str:
        """The source of a module with `predict(row)`, which needs only the standard library."""
        return self._fitted.model.to_python()

    def to_pla(self) -> str:
        """The rule in Espresso's format, with an input for each condition."""
        return self._fitted.model.to_pla()

    def save(self, path: Path) -> None:
        """Writes the model for `load` or the command. It replaces no file but another model."""
        self._fitted.model.save(check.path("path", path))

    @classmethod
    def load(cls, path: Path) -> "Self":
        """Reads a model that `save` or `boollearn fit --output` wrote.

        The file has no parameters, so those are the defaults. Its classes are text, unless all are
        whole numbers or truth values. It lists only the columns that the rule reads, so the result
        has no `feature_names_in_`, and has `n_features_in_` only if the columns had no names.
        """
        path = check.path("path", path)
        os.stat(path)  # For the usual FileNotFoundError.
        model = _native.Model.load(path)
        width, result = model.unheaded_width, model.review(None, None, 1)
        header = Header(None, False) if width is None else Header.numbered(width - 1, model.label)
        summary = Record(json.loads(result["json"]), result["text"])
        estimator = cls()
        estimator._take(Fitted(model, Classes.loaded(model), header, summary))
        return estimator

    def _take(self, fitted: Fitted) -> None:
        self._state, self.classes_, self.summary_ = fitted, fitted.classes.values, fitted.summary
        self.__dict__.pop("feature_names_in_", None)
        if names := fitted.header.names:
            self.n_features_in_ = len(names)
            if not fitted.header.is_numbered:
                self.feature_names_in_ = np.array(names, object)

    @property
    def _fitted(self) -> Fitted:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This RuleClassifier is not fitted yet. Call fit or load first.")
        return self._state

    def _frame(self, X: Any) -> Frame:
        """The rule's columns of `X`. The model remembers the words for a missing value."""
        fitted, source = self._fitted, source_of(X)
        names = fitted.header.names_for(source)
        columns = columns_at(source, names, fitted.model.places_in(names))
        return Frame(columns, source.rows, Reading(*self._notation()))

    def _predicted(self, X: Any, has_reasons: bool = False) -> "_native.Predicted":
        frame = self._frame(X)
        threads = 1 if frame.rows < _native.FEW_ROWS else check.threads("n_jobs", self.n_jobs)
        predicted = self._state.model.predict(frame, has_reasons, threads)
        warn(predicted["warnings"], stacklevel=3)
        return predicted

    def __sklearn_is_fitted__(self) -> bool:
        return "_state" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def __str__(self) -> str:
        """The rule in words, once there is one."""
        return self._state.model.to_text().rstrip() if self.__sklearn_is_fitted__() else repr(self)

    def _repr_html_(self) -> str:
        fitted = self.__sklearn_is_fitted__()
        return self._state.model.to_html() if fitted else estimator_html_repr(self)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": str(self), "text/html": self._repr_html_()}
