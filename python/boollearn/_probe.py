"""Which options make a function fail."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from . import _checks as check
from . import _native
from ._calls import on_each
from ._results import Record
from ._space import Factor, factors_of, names_in


class ProbeReport(Record):
    """The fields of `boollearn probe --json`, such as `formula`, `status` and `kinds`."""

    def __init__(self, fields: dict[str, Any], text: str, factors: list[Factor]) -> None:
        super().__init__(fields, text)
        self._factors = factors

    def configuration(self, run: Record) -> dict[str, Any]:
        """What the function was given in a run, such as one of `reproducers`."""
        chosen = set(run.options)

        def value(factor: Factor) -> Any:
            return next((v for name, v in factor.variables().items() if name in chosen), False)

        return {factor.name: value(factor) for factor in self._factors}


def probe(
    function: Callable[[dict[str, Any]], object],
    options: Mapping[str, Iterable[Any]] | Iterable[str],
    *,
    ordered: str | Iterable[str] = (),
    never: str | Iterable[str] = (),
    hints: Iterable[Mapping[str, Any]] = (),
    fails_with: type[BaseException] | tuple[type[BaseException], ...] = (),
    steady: bool = False,
    max_runs: int | None = None,
    checks: int | None = None,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    seed: int | None = None,
) -> ProbeReport:
    """Finds the options that make `function` fail, even if it is flaky.

    Parameters
    ----------
    function : callable
        Takes a dictionary with a value for each option. It returns True or a message if that
        fails, False if it passes, and None if it cannot tell. An exception ends the probe.
    options : dict or list
        Each option's values, with the usual one first. `[False, True]` makes a switch, and a list
        of names makes a switch of each. In a formula, a value is named as in `opt=2`, and a
        function or a class by its `__name__`.
    ordered : list of str
        The options whose values rise, so that a cause may say `opt >= 2`.
    never : list of str
        Formulas, such as "lto & opt=0". No run is made in which one holds.
    hints : list of dict
        Configurations that are known to fail, or to pass. An option that one leaves out is off, or
        has its first value.
    fails_with : exception type, or a tuple of them
        The function fails by raising one of these, and passes whatever it returns. Ctrl-C is
        never a failure.
    steady : bool
        Promises that one run of a configuration is enough.
    max_runs, time_limit : optional
        End the probe with what is known after so many runs, or seconds. A call is never cut short.
    checks : int, optional
        How many runs look for a missing cause. Without it, they go on while they pay.
    n_jobs : int, optional
        How many threads call the function at a time.
    seed : int, optional
        Chooses other runs.

    Examples
    --------
    >>> import boollearn
    >>> options = {"opt": ["0", "2", "s"], "lto": [False, True]}
    >>> report = boollearn.probe(lambda c: c["opt"] == "s" and c["lto"], options)
    >>> report.formula, report.status
    ('"opt=s" & lto', 'tested')
    >>> report.configuration(report.reproducers[0])
    {'opt': 's', 'lto': True}
    """
    check.function("function", function)
    factors, threads = factors_of(options, ordered), check.threads("n_jobs", n_jobs)
    caught = tuple(check.several("fails_with", fails_with))
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in caught):
        raise TypeError(f"fails_with must be one or more types of exception, not {fails_with!r}")
    settings = {
        "hints": [names_in(hint, factors) for hint in check.several("hints", hints)],
        "steady": check.flag("steady", steady),
        "jobs": threads,
        **check.counts(max_runs=max_runs, checks=checks),
        **check.seed("seed", seed),
    }

    def run(places: list[int]) -> tuple[bool | None, str | None]:
        chosen = {f.name: f.values[at] for f, at in zip(factors.values(), places, strict=True)}
        try:
            result = function(chosen)
        except KeyboardInterrupt:
            raise
        except caught as error:
            # The first line names the kind of failure, and NumPy's messages start on the second.
            result = f"{type(error).__name__}: {str(error).strip()}".removesuffix(": ")
        else:
            check.finished(result)
            result = False if caught else result
        if isinstance(result, str) and result:
            return True, result.encode(errors="backslashreplace").decode()
        return check.answer(result, "True, a message, False or None"), None

    formulas = [check.text("each of never", text) for text in check.several("never", never)]
    limit, listed = check.seconds("time_limit", time_limit), [*factors.values()]
    with on_each(run, threads) as run_each:
        report = _native.probe(run_each, listed, formulas, json.dumps(settings), limit)
    return ProbeReport(json.loads(report["json"]), report["text"], listed)
