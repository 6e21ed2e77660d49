"""`package.py CASE INPUT` prints the median seconds of a case. The imports are not timed."""

import statistics
import sys
import timeit
from collections.abc import Callable

import boollearn

REPEAT_FOR = 0.2


def on_table(case: str, path: str) -> Callable[[], object]:
    import pandas

    table = pandas.read_csv(path)
    X, y = table.drop(columns="label"), table["label"]
    if case == "fit Python's objects":
        X = X.astype(object)
    model = boollearn.RuleClassifier(n_jobs=-1).fit(X, y)
    if case.startswith("fit"):
        return lambda: model.fit(X, y)
    return lambda: getattr(model, case)(X)


def work(case: str, given: str) -> Callable[[], object]:
    if case == "probe":
        options = [f"o{number}" for number in range(int(given))]
        return lambda: boollearn.probe(lambda c: c["o2"] and c["o9"], options)
    if case == "infer":
        return lambda: boollearn.infer(lambda x: sum(x[:9]) > 4 or x[10] ^ x[11], int(given))
    return on_table(case, given)


if __name__ == "__main__":
    timer, times = timeit.Timer(work(*sys.argv[1:])), list[float]()
    while sum(times) < REPEAT_FOR:
        times.append(timer.timeit(1))
    print(statistics.median(times))
