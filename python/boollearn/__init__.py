"""Learns short Boolean formulas from tables, from queries and from runs of a program.

`RuleClassifier` is a scikit-learn estimator whose model is a short rule. `probe` finds the options
that make a function fail, and `infer` finds the formula that a function computes.
"""

from typing import TYPE_CHECKING

from ._infer import Inference, infer
from ._native import VERSION
from ._probe import ProbeReport, probe
from ._results import Record, RuleWarning

__all__ = ["Inference", "ProbeReport", "Record", "RuleClassifier", "RuleWarning", "infer", "probe"]
__version__ = VERSION

if TYPE_CHECKING:
    from ._classifier import RuleClassifier
else:

    def __getattr__(name):
        # scikit-learn takes a second to import, so only the estimator's users wait for it.
        if name == "RuleClassifier":
            from ._classifier import RuleClassifier

            return RuleClassifier
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
