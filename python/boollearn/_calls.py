"""Calling a user's function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Question = TypeVar("Question")
Reply = TypeVar("Reply")


@contextmanager
def on_each(
    function: Callable[[Question], Reply], threads: int
) -> Iterator[Callable[[list[Question]], list[Reply]]]:
    """The same function for lists. With one thread, it runs on the caller's own."""
    if threads == 1:
        yield lambda questions: [function(question) for question in questions]
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)

    def together(questions: list[Question]) -> list[Reply]:
        calls = [pool.submit(function, question) for question in questions]
        return [call.result() for call in calls]

    waits = True
    try:
        yield together
    except KeyboardInterrupt:
        waits = False  # Ctrl-C must not wait for a slow call.
        raise
    finally:
        pool.shutdown(wait=waits, cancel_futures=True)
