"""The `boollearn` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    """Runs the command, with the signals as they were before Python took them over."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    return run_command(["boollearn", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
