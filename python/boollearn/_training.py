"""One call of the library's `fit`."""

import json
from dataclasses import dataclass, replace
from typing import Any

from . import _frames, _native
from ._frames import Header
from ._labels import Classes, Labels
from ._parameters import Frame, Parameters, Reading
from ._results import Record
from ._sources import source_of


@dataclass(frozen=True)
class Fitted:
    """What an estimator has once it is fitted or loaded."""

    model: _native.Model
    classes: Classes
    header: Header
    summary: Record


def train(
    parameters: Parameters,
    X: Any,
    y: Any,
    sample_weight: Any,
    test: tuple[Any, Any] | None,
    page: tuple[str, str] | None,
) -> tuple[Fitted, list[str], Exception | None]:
    """Gives the result, its notes, and any fault in the test or the report that followed it."""
    source = source_of(X)
    header, labels = Header.of(source), Labels.of(y, source.rows)
    if len(labels.values) < 2:
        raise ValueError(f"y has only one class, {labels.spellings()[0]!r}")
    if len(labels.values) > 2 and parameters.positive is not None:
        raise ValueError(
            f"positive needs two classes, but y has {len(labels.values)}; to set one class against "
            f"the rest, pass y == {parameters.positive!r} in place of y, and leave out positive"
        )
    names = header.names or []
    label, weights = _frames.unused_name([getattr(y, "name", None), "y"], names), None
    added = [(label, labels.cells())]
    if sample_weight is not None:
        weights = _frames.unused_name(["sample_weight"], [*names, label])
        added.append((weights, _frames.weight_cells(sample_weight, source.rows)))
    roles, reading = parameters._roles(names, label, weights), parameters._reading(names)
    if words := sorted({*reading.missing} & {*labels.spellings()}):
        raise ValueError(
            f"missing has {words[0]!r}, which is also a class of y; name the columns in which it "
            f"is a missing value, as in missing=[{f'{names[0]}={words[0]}'!r}]"
        )
    request = parameters._request(names, roles, test is not None, page is not None)

    unused = _unused(names, roles, reading)
    # In y, unlike in a file, "Yes" is not "yes".
    exact = replace(reading, text=(*reading.text, label))
    frame = Frame(_frames.all_columns(source, names, unused) + added, source.rows, exact)
    tested = None if test is None else _test_frame(test, header, label, unused, reading)
    # As a file without a header, it would have had the label last.
    width = source.width + 1 if header.is_numbered else None
    model, result, failure = _native.fit(frame, width, request, tested, page)

    summary, notes = Record(json.loads(result["json"]), result["text"]), result["warnings"]
    return Fitted(model, Classes.fitted(model, labels), header, summary), notes, failure


def _unused(names: list[str], roles: dict[str, Any], reading: Reading) -> set[str]:
    """Columns that are sure not to be read. The library also finds names in another letter case."""
    wanted = {*roles["only"], *roles["keep"], roles["weights"], roles["groups"], roles["time"]}
    if roles["only"] and set(roles["only"]) <= set(names):
        folded = {name.strip().lower() for name in wanted if name}
        return {*reading.ignore, *(name for name in names if name.strip().lower() not in folded)}
    return set(reading.ignore)


def _test_frame(test: Any, header: Header, label: str, unused: set[str], reading: Reading) -> Frame:
    if not isinstance(test, tuple | list) or len(test) != 2:
        raise TypeError("test must be a pair (X, y)")
    source = source_of(test[0])
    names = header.names_for(source)
    places = [place for place, name in enumerate(names) if name != label and name not in unused]
    columns = _frames.columns_at(source, names, places)
    columns.append((label, Labels.of(test[1], source.rows).cells()))
    return Frame(columns, source.rows, Reading(reading.decimal, reading.dates))
