"""The package as a whole, and its docs."""

import doctest
import importlib.metadata
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import EXAMPLES, ROOT, command

import boollearn


def test_it_imports_no_library_before_it_is_needed() -> None:
    code = "import sys, boollearn; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "boollearn" in loaded and not {"numpy", "pandas", "sklearn"} & set(loaded)


def test_the_stubs_match_the_native_module(tmp_path: Path) -> None:
    pytest.importorskip("mypy")
    # Alone, so that the types of pandas and scikit-learn need not be read.
    (tmp_path / "boollearn").mkdir()
    (tmp_path / "boollearn/__init__.pyi").touch()
    shutil.copy(ROOT / "python/boollearn/_native.pyi", tmp_path / "boollearn")
    line = [sys.executable, "-m", "mypy.stubtest", "boollearn._native"]
    subprocess.run(line, cwd=tmp_path, check=True)


def test_it_has_the_version_of_its_command() -> None:
    assert command("--version").split() == ["boollearn", boollearn.__version__]
    assert importlib.metadata.version("boollearn") == boollearn.__version__


def test_it_is_built_from_the_same_crates_as_the_command() -> None:
    """A seed gives one result only with one version of `rand`, for example."""

    def crates(name: str) -> list[tuple[str, str]]:
        return re.findall(r'name = "(.*)"\nversion = "(.*)"', (ROOT / name).read_text())

    workspace = crates("Cargo.lock")
    shared = {crate for crate in crates("python/Cargo.lock") if crate[0] in dict(workspace)}
    assert shared <= set(workspace), "copy Cargo.lock to python/, and build again"


@pytest.mark.filterwarnings("ignore::boollearn.RuleWarning")
def test_the_guide_prints_what_it_shows(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    page = "docs/guide/python.md"
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    # In a page, an empty line within the output needs no mark.
    check_examples(re.sub(r"\n(?=\n)", "\n<BLANKLINE>", "".join(blocks)), page)


@pytest.mark.parametrize("name", ["RuleClassifier", "infer", "probe"])
def test_the_docstrings_print_what_they_show(name: str) -> None:
    check_examples(getattr(boollearn, name).__doc__, name)


def check_examples(text: str, name: str) -> None:
    test = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    failed, attempted = runner.run(test)
    assert attempted > 0 and failed == 0
