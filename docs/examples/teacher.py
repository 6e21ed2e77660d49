"""A teacher for `boollearn exact`, for up to about 20 variables."""

import os
import sys

N = int(os.environ["BOOLLEARN_VARS"])
POINTS = [format(row, f"0{N}b") for row in range(2**N)]


def target(point: str) -> bool:
    """The secret. Character i of a point is the value of x(i+1)."""
    return point[0] == "1" and point[3] == "0" or point[4:7] == "111"


def table(values: list[bool]) -> int:
    """A truth table as one number, with a bit for each point."""
    return int("".join("01"[value] for value in reversed(values)), 2)


TARGET = table([target(point) for point in POINTS])
NAMES = {f"x{i + 1}": table([point[i] == "1" for point in POINTS]) for i in range(N)}

for line in sys.stdin:
    kind, question = line.strip().split(" ", 1)
    if kind == "mq":
        print(int(target(question)), flush=True)
    else:
        # Python's ~ & ^ | bind as a formula's ! & ^ | do, and act on whole tables.
        guess = eval(question.replace("!", "~"), {"true": -1, "false": 0, **NAMES})
        wrong = (guess ^ TARGET) % 2 ** len(POINTS)
        print(f"no {POINTS[wrong.bit_length() - 1]}" if wrong else "yes", flush=True)
