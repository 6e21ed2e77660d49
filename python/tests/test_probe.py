"""`probe`, on functions whose failures are known."""

import itertools
import json
import random
import sqlite3
import threading
import time
import traceback
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import command

from boollearn import probe

Chosen = dict[str, Any]
SWITCHES = [f"s{number}" for number in range(12)]


def test_it_makes_the_report_of_the_command(tmp_path: Path) -> None:
    lines = [*SWITCHES, "opt: opt=0 < opt=1 < opt=2", "@never s0 & s1"]
    (tmp_path / "options").write_text("\n".join(lines))
    script = 'case " $* " in *" s2 "*"s9 "*"opt="[12]*) echo broken >&2; exit 1; esac'
    flags = "--options", tmp_path / "options", "--json", "--seed", 5, "--hint", "s2 s9 opt=2"
    printed = json.loads(command("probe", *flags, "--", "sh", "-c", script, "sh", "{}"))

    def program(c: Chosen) -> object:
        assert not (c["s0"] and c["s1"])
        return c["s2"] and c["s9"] and c["opt"] >= 1 and "broken"

    options: Chosen = {name: [False, True] for name in SWITCHES} | {"opt": range(3)}
    hints = [{"s2": True, "s3": False, "s9": True, "opt": 2}]
    report = probe(program, options, ordered="opt", never="s0 & s1", hints=hints, seed=5)
    assert report.keys() == printed.keys()
    for field in "formula", "status", "runs", "failures", "coverage", "fresh":
        assert report.to_dict()[field] == printed[field]
    assert report.kinds[0].causes[0].when == "s2 & s9 & opt >= 1"


def test_exceptions_are_kinds_whose_reproducers_raise_them_again() -> None:
    def program(c: Chosen) -> object:
        return [1][c["a"] and c["b"]] / c["divisor"]

    options: Chosen = {"a": [True, False], "b": np.array([False, True]), "divisor": [2.5, 0, 7]}
    report = probe(program, options, fails_with=(IndexError, ArithmeticError), steady=True)
    kinds = {kind.message.split(":")[0]: kind for kind in report.kinds}
    formulas = {name: kind.formula for name, kind in kinds.items()}
    assert formulas == {"IndexError": "a & b", "ZeroDivisionError": '"divisor=0"'}
    for error in IndexError, ZeroDivisionError:
        with pytest.raises(error):
            program(report.configuration(kinds[error.__name__].causes[0].reproducer))


def test_a_flaky_failure_and_runs_without_an_answer() -> None:
    chance = random.Random(1)
    report = probe(
        lambda c: None if c["s0"] and c["s1"] else c["s4"] and c["s7"] and chance.random() < 0.6,
        SWITCHES,
    )
    assert (report.formula, report.unanswered_when) == ("s4 & s7", "s0 & s1")
    assert 0.4 < report.kinds[0].rate < 0.8
    assert "when    s4 & s7" in str(report) and "No answer" in str(report)


def test_it_calls_on_the_callers_thread_or_on_several_at_once() -> None:
    database = sqlite3.connect(":memory:")  # Refuses any other thread.
    report = probe(lambda c: database.execute("select :s1 & :s5", c).fetchone()[0], SWITCHES)
    assert report.formula == "s1 & s5"
    both = threading.Barrier(2, timeout=60)
    assert probe(lambda _: both.wait() < 0, SWITCHES, n_jobs=2, max_runs=2).runs == 2


def test_limits_give_what_is_known() -> None:
    report = probe(lambda c: c["s1"], SWITCHES, max_runs=5)
    assert (report.status, report.stop, report.runs) == ("incomplete", "budget", 5)
    assert probe(lambda c: c["s1"], SWITCHES, time_limit=1e-9).stop == "deadline"


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("kind", [KeyError, StopIteration, KeyboardInterrupt])
def test_an_exception_comes_back_with_its_traceback(kind: type[BaseException], jobs: int) -> None:
    error, calls = kind("mine"), itertools.count()

    def program(_: Chosen) -> bool:
        if next(calls) == 5:
            raise error
        return False

    with pytest.raises(kind) as caught:
        probe(program, SWITCHES, n_jobs=jobs)
    assert caught.value is error
    assert traceback.extract_tb(caught.tb)[-1].name == "program"


def test_messages_that_start_on_the_second_line_are_told_apart() -> None:
    def program(c: Chosen) -> None:
        np.testing.assert_equal(c["s1"], False)
        np.testing.assert_allclose(int(c["s2"]), 0)

    report = probe(program, SWITCHES, fails_with=AssertionError, steady=True)
    words = sorted(kind.message.split()[1] for kind in report.kinds)
    assert words == ["Items", "Not"]


def test_an_exit_may_be_a_failure_but_ctrl_c_never_is() -> None:
    def raising(kind: type[BaseException]) -> Any:
        def program(c: Chosen) -> None:
            if c["s1"]:
                raise kind

        return probe(program, SWITCHES, fails_with=BaseException)

    assert raising(SystemExit).formula == "s1"
    with pytest.raises(KeyboardInterrupt):
        raising(KeyboardInterrupt)


def test_no_call_goes_on_after_an_exception_has_come_back() -> None:
    both, ended = threading.Barrier(2, timeout=60), []

    def program(_: Chosen) -> None:
        if both.wait() == 1:  # The later call outlasts the first.
            time.sleep(0.2)
        ended.append(True)
        raise KeyError

    with pytest.raises(KeyError):
        probe(program, SWITCHES, n_jobs=2)
    assert len(ended) == 2


def test_values_have_steady_names_and_a_hint_finds_an_equal_one() -> None:
    steps = [abs, json.dumps, float, lambda: 1, lambda: 2, object()]
    options: Chosen = {"step": steps, "v": [0.0, 1.0]}
    for step, name in zip(steps[1:], "dumps float lambda_4 lambda_5 object".split(), strict=True):
        chosen = {"step": step, "v": 1}
        report = probe(chosen.__eq__, options, hints=[chosen], steady=True)
        assert report.formula == f'"step={name}" & "v=1.0"'
        assert report.configuration(report.reproducers[0]) == chosen
    assert report.coverage.values == dict(report.coverage)["values"]


def test_none_in_place_of_a_pass_has_its_own_cause_and_is_pointed_out() -> None:
    report = probe(lambda c: "bad" if c["a"] else None, list("abcdef"))
    assert [cause.when for cause in report.unanswered_kinds[0].causes] == ["unless a"]
    assert "False for a pass" in str(report)
    assert "False for a pass" in str(probe(lambda _: None, SWITCHES, max_runs=5))
    assert "False for a pass" not in str(probe(lambda c: None if c["a"] else c["b"], ["a", "b"]))


def test_a_message_cannot_act_on_the_terminal() -> None:
    report = probe(lambda c: c["s1"] and "bad \x1b[2J \udcff", SWITCHES)
    assert report.formula == "s1" and "\x1b" not in str(report)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"function": 3}, "function must be callable"),
        ({"function": lambda _: [1]}, r"must return .* not \[1\]"),
        ({"function": lambda _: 125}, "must return .* not 125"),
        ({"options": "abc"}, "options must be"),
        ({"options": {}}, "there is no option"),
        ({"options": ["a", "a"]}, "'a' twice"),
        ({"options": {1: [1, 2]}}, "a name in options"),
        ({"options": {"opt": "012"}}, r"options\['opt'\] must be a list"),
        ({"options": {"opt": [1]}}, "opt must have 2 to 64 values"),
        ({"options": {"opt": range(10**12)}}, "opt must have 2 to 64 values"),
        ({"options": {"opt": [1, "1"]}}, "opt=1 is listed twice"),
        ({"ordered": ["opt"]}, "ordered names 'opt'"),
        ({"never": "s1 & opt"}, "in the constraint"),
        ({"never": ["s1", "!s1"]}, "no configuration"),
        ({"hints": [{"opt": 1}]}, "hints names 'opt'"),
        ({"hints": [{"s1": "on"}]}, "s1 in hints"),
        ({"hints": [{"s1": True}], "never": "s1"}, "the hint"),
        ({"options": {"v": [1, 2]}, "hints": [{"v": 3}]}, "hints gives 'v' the value 3"),
        ({"fails_with": "error"}, "fails_with"),
        ({"max_runs": 0}, "max_runs"),
        ({"checks": 1.5}, "checks"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"seed": -1}, "seed"),
        ({"time_limit": float("nan")}, "time_limit"),
    ],
)
def test_bad_input_is_named(arguments: Chosen, message: str) -> None:
    usual: Chosen = {"function": lambda _: False, "options": SWITCHES}
    with pytest.raises((TypeError, ValueError), match=message):
        probe(**usual | arguments)
