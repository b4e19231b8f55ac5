"""What a view needs of the IPython kernel. Other kernels have none of it, and need none."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import IPython

LONGEST_WAIT_SECONDS = 0.25


def shell() -> Any:
    return IPython.get_ipython()


def current_run() -> tuple[str | None, str | None]:
    """The ids of the cell that is running, and of this run of it."""
    request = shell().get_parent() if hasattr(shell(), "get_parent") else {}
    return request.get("metadata", {}).get("cellId"), request.get("header", {}).get("msg_id")


def between_cells(work: Callable[[], None]) -> bool:
    """Do `work` while no cell is using the field, or give False if a cell goes on running.

    JupyterLab has widgets' messages handled on a second thread. That thread waits here, so other
    widgets' callbacks cannot overlap with `work` either.
    """
    loop = getattr(getattr(shell(), "kernel", None), "io_loop", None)
    if loop is None or threading.current_thread() is threading.main_thread():
        work()
        return True

    turn: Future[None] = Future()
    finished = threading.Event()

    def hold_cells() -> None:
        if turn.set_running_or_notify_cancel():
            turn.set_result(None)
            finished.wait()

    loop.add_callback(hold_cells)
    try:
        turn.result(LONGEST_WAIT_SECONDS)
    except TimeoutError:
        if turn.cancel():
            return False
    try:
        work()
    finally:
        finished.set()
    return True
