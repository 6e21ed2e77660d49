"""Results as frames of pandas."""

from typing import TYPE_CHECKING, Any

from ._training import Fitted

if TYPE_CHECKING:
    import pandas


def rules(fitted: Fitted) -> "pandas.DataFrame":
    import pandas

    model, values, places = fitted.model, fitted.classes.values, fitted.classes.places
    terms: list[Any] = model.terms()

    def counts(field: str, place: int) -> Any:
        return pandas.array([row[field][place] if row[field] else None for row in terms], "Int64")

    columns: dict[str, Any] = {"conditions": pandas.array([t["conditions"] for t in terms], str)}
    if fitted.summary.form == "scorecard" and len(model.classes) > 2:
        columns |= {
            f"points({name})": counts("points", at) for at, name in enumerate(model.classes)
        }
    else:
        columns["points"] = counts("points", 0)
    if fitted.summary.form in ("causes", "list"):
        columns["prediction"] = values[places[[term["prediction"] for term in terms]]]
    totals = [sum(term["support"]) if term["support"] else None for term in terms]
    columns["support"] = pandas.array(totals, "Int64")
    columns |= {f"support({name})": counts("support", at) for at, name in enumerate(model.classes)}
    columns["literals"] = pandas.array([term["literals"] for term in terms], "int64")
    index = pandas.Index([f"t{number + 1}" for number in range(len(terms))], name="term")
    return pandas.DataFrame(columns, index=index)


def explanation(fitted: Fitted, predicted: Any, X: Any) -> "pandas.DataFrame":
    import pandas

    classes = fitted.classes
    columns = {"prediction": classes.values[classes.places[predicted["classes"]]]}
    for name, shares in zip(fitted.model.classes, predicted["probabilities"].T, strict=False):
        columns[f"p({name})"] = shares
    rows = pandas.DataFrame(columns).take(predicted["places"])
    reasons, places = predicted["reasons"]
    rows["reasons"] = pandas.Series(reasons, dtype=str).array.take(places)
    rows.index = X.index if isinstance(X, pandas.DataFrame) else pandas.RangeIndex(len(rows))
    return rows
