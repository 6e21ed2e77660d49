"""Checks of parameters. Each error names the parameter."""

import os
import sys
from collections.abc import Awaitable, Iterable, Mapping
from numbers import Integral, Real
from types import AsyncGeneratorType, CoroutineType, GeneratorType
from typing import Any

LARGEST_COUNT = 2**31 - 1
LARGEST_SEED = 2**64 - 1
MOST_THREADS = 1024
YEAR = 365 * 24 * 3600


def whole(name: str, value: object, least: int = 0, most: int = LARGEST_COUNT) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not least <= int(value) <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return int(value)


def counts(**values: object) -> dict[str, int]:
    """Those that are given. The library has a default for the others."""
    return {name: whole(name, value, 1) for name, value in values.items() if value is not None}


def seed(name: str, value: object) -> dict[str, int]:
    """The library's setting, unless it is to keep its default."""
    return {} if value is None else {"seed": whole(name, value, 0, LARGEST_SEED)}


def number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large") from None


def share(name: str, value: object) -> float:
    if not 0 <= (checked := number(name, value)) <= 1:
        raise ValueError(f"{name} must be from 0 to 1, not {value}")
    return checked


def tolerance(name: str, value: object) -> float:
    if not 0 < (checked := number(name, value)) < 1:
        raise ValueError(f"{name} must be above 0 and below 1, not {value}")
    return checked


def seconds(name: str, value: object) -> float | None:
    if value is None:
        return None
    if not 0 < (checked := number(name, value)) <= YEAR:
        raise ValueError(f"{name} must be above 0 seconds and at most a year, not {value}")
    return checked


def flag(name: str, value: object) -> bool:
    if not is_truth(value):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def is_truth(value: object) -> bool:
    """Whether it is a truth value of Python or NumPy."""
    numpy = sys.modules.get("numpy")
    return isinstance(value, bool) or numpy is not None and isinstance(value, numpy.bool_)


def function(name: str, value: object) -> None:
    if not callable(value):
        raise TypeError(f"{name} must be callable, not {value!r}")


def finished(result: object) -> object:
    """What a user's function returned, unless that is work which is yet to run."""
    if isinstance(result, GeneratorType | AsyncGeneratorType):
        raise TypeError(
            "function returned a generator, whose body has not run; pass one that runs it, as "
            "list does"
        )
    if isinstance(result, Awaitable):
        if isinstance(result, CoroutineType):
            result.close()  # Or else Python warns that it was never awaited.
        raise TypeError(
            "function returned an awaitable, whose body has not run; pass one that waits for it, "
            "as asyncio.run does"
        )
    return result


def answer(value: Any, expected: str) -> bool | None:
    """What a user's function returned. 0 and 1 count as truth values."""
    if value is None or value is True or value is False:
        return value
    if (is_truth(value) or isinstance(value, Real)) and value in (0, 1):
        return bool(value)
    raise TypeError(f"function must return {expected}, not {value!r}")


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {value!r}")
    return value


def choice(name: str, value: object, *choices: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def several(name: str, value: Any) -> list[Any]:
    """The items of a parameter that takes `None`, one item or a list of them."""
    if isinstance(value, Mapping):
        raise TypeError(f"{name} must be a list, not {value!r}")
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return list(value)
    return [] if value is None else [value]


def path(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike) or not os.fspath(value):
        raise TypeError(f"{name} must be the path of a file, not {value!r}")
    # The libraries take "-" for standard input.
    return "./-" if os.fsdecode(value) == "-" else os.fsdecode(value)


def threads(name: str, value: object) -> int:
    """The threads for a number of jobs, counted as in scikit-learn."""
    jobs = 1 if value is None else whole(name, value, -MOST_THREADS, MOST_THREADS)
    if jobs == 0:
        raise ValueError(f"{name} must not be 0; -1 is one thread for each core")
    if jobs > 0:
        return jobs
    from joblib import cpu_count

    return max(1, int(cpu_count()) + 1 + jobs)
