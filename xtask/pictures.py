#!/usr/bin/env python3
"""Draws the README's pictures from its examples. Needs `boollearn` and Graphviz on the PATH."""

import json
import re
import shutil
import subprocess
import tempfile
from itertools import product
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
CELL = 44


def run(folder: Path, line: str) -> str:
    done = subprocess.run(
        line, shell=True, cwd=folder, check=True, stdout=subprocess.PIPE, text=True
    )
    return done.stdout


def study(folder: Path) -> str:
    run(folder, "boollearn experiment --out study")
    return (folder / "study/plots/02-membership-queries-against-lies.svg").read_text()


def table(folder: Path) -> str:
    run(folder, "boollearn fit pumps.csv --report pumps.html")
    plots: list[str] = re.findall("<svg.*?</svg>", (folder / "pumps.html").read_text(), re.DOTALL)
    return next(plot for plot in plots if "Error against size" in plot)


def box(folder: Path) -> str:
    run(folder, "boollearn infer --vars 40 --output door.dot -- python3 door.py")
    return run(folder, "dot -Tsvg -Grankdir=LR -Gsize=6,3 door.dot")


def build(folder: Path) -> str:
    """A square for each combination of features, with the number of its kind of failure."""
    probe = "boollearn probe --steady --json --options features.txt --journal runs.jsonl"
    kinds = json.loads(run(folder / "features", probe + " -- cargo check --features '{,}'"))[
        "kinds"
    ]
    header, *runs = map(json.loads, (folder / "features/runs.jsonl").read_text().splitlines())
    names = [words[0] for words in header["subject"]["options"]]
    said = {own["options"]: own.get("messages", []) for own in runs}

    def label(bits: str, names: list[str]) -> str:
        return (
            ", ".join(name for bit, name in zip(bits, names, strict=True) if bit == "1") or "none"
        )

    parts = []
    across, down = (["".join(bits) for bits in product("01", repeat=size)] for size in (2, 3))
    for column, bits in enumerate(across):
        parts.append(f'<text x="{180 + 2 * CELL * column}" y="16">{label(bits, names[2:4])}</text>')
    for row, bits in enumerate(down):
        y, text = 24 + row * CELL // 2, label(bits, names[:2] + names[4:])
        parts.append(f'<text x="128" y="{y + 15}" text-anchor="end">{text}</text>')
        for column, others in enumerate(across):
            messages = said[bits[:2] + others + bits[2]]
            kind = next((n for n, own in enumerate(kinds, 1) if own["message"] in messages), 0)
            x, colour = 136 + 2 * CELL * column, ["#e6e6e6", "#f0b48c", "#9ccbe8"][kind]
            size = f'width="{2 * CELL - 2}" height="{CELL // 2 - 2}"'
            parts.append(f'<rect x="{x}" y="{y}" {size} fill="{colour}"/>')
            text = f"error {kind}" if kind else "builds"
            parts.append(f'<text x="{x + CELL}" y="{y + 15}">{text}</text>')
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="496" height="206" font-size="12" '
        'font-family="Helvetica, Arial, sans-serif" text-anchor="middle">\n'
        '<rect width="496" height="206" fill="#fff"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        examples = Path(shutil.copytree(DOCS / "examples", Path(scratch, "examples")))
        for draw in (study, table, build, box):
            (DOCS / "pictures" / f"{draw.__name__}.svg").write_text(draw(examples))
