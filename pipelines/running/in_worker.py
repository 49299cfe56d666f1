"""What runs in a worker process. It stands apart so that a worker need not import asyncio."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from typing import Any

Call = tuple[Callable[..., Any], tuple[Any, ...]]


def run_batch(calls: list[Call]) -> list[Any]:
    return [function(*arguments) for function, arguments in calls]


def serve_parent() -> None:
    """Leave Ctrl-C to the parent, and go when it goes."""

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    gc.set_threshold(20_000)  # Reading makes many objects and next to no cycles.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()
    import indexwhen.pipelines.review.examining  # noqa: F401 (the parent works on until this is loaded)
