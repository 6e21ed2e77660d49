"""The command's JSON objects and notes, for Python."""

import json
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any


class RuleWarning(UserWarning):
    """Something about a table or a result that may surprise. The command prints it as a note."""


def warn(notes: Iterable[str], stacklevel: int) -> None:
    """Shows notes as warnings. At `stacklevel` 1 they point to the caller."""
    for note in notes:
        warnings.warn(note, RuleWarning, stacklevel=stacklevel + 1)


class Record(Mapping[str, Any]):
    """An object that the command prints with `--json`.

    Each field is an attribute and a key, so `result.status` is `result["status"]`. A whole result
    prints as the command does without `--json`. It is a read-only mapping, in which a field hides
    a method of the same name, as `coverage.values` does.
    """

    def __init__(self, fields: dict[str, Any], text: str | None = None) -> None:
        self._fields = fields
        self._text = text
        vars(self).update({name: _wrapped(value) for name, value in fields.items()})

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def __getitem__(self, name: str) -> Any:
        if name not in self._fields:
            raise KeyError(name)
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def to_dict(self) -> dict[str, Any]:
        """A copy, of plain dictionaries and lists."""
        copy: dict[str, Any] = json.loads(json.dumps(self._fields))
        return copy

    def __repr__(self) -> str:
        if self._text is not None:
            return self._text.rstrip("\n")
        return f"Record({', '.join(f'{name}={self[name]!r}' for name in self._fields)})"


def _wrapped(value: Any) -> Any:
    if isinstance(value, dict):
        return Record(value)
    return [_wrapped(item) for item in value] if isinstance(value, list) else value
