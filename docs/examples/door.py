"""A black box for `boollearn infer`: whether a door opens, given 40 sensors."""

import sys


def opens(x: list[bool]) -> bool:
    """The secret. x[0] is x1."""
    keys = x[4] + x[11] + x[17] + x[30]
    return keys >= 2 and not x[8] or x[20] != x[21] and x[35]


for line in sys.stdin:
    point = [bit == "1" for bit in line.split()[1]]
    print(int(opens(point)), flush=True)
