"""Paces a view's frames.

JupyterLab marks the kernel busy for each message that it sends, and swaps the tab's icon. So the
browser does not ask for each frame: it says up to which frame's number it will take.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from time import perf_counter

FRAME_SECONDS = 1 / 60
# Cells and other widgets get their turn between two frames, however slow those are.
LEAST_GAP_SECONDS = 0.001


class Stream:
    """Calls `send_frame` with each frame's number. It gives False if it has to be tried again."""

    def __init__(self, send_frame: Callable[[int], bool]) -> None:
        self._send_frame = send_frame
        self._sent = self._allowed = 0
        self._is_scheduled = False

    def allow(self, until: int, *, refresh: bool = False) -> None:
        """With `refresh`, there is at least one more frame."""
        self._allowed = max(self._allowed, until, self._sent + refresh)
        if not self._is_scheduled:
            self._run()

    def stop(self) -> None:
        self._allowed = self._sent

    def _run(self) -> None:
        self._is_scheduled = False
        if self._sent >= self._allowed:
            return
        started = perf_counter()
        self._sent += self._send_frame(self._sent + 1)
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            return  # Without an event loop, each request gets one frame.
        self._is_scheduled = True
        loop.call_later(max(LEAST_GAP_SECONDS, started + FRAME_SECONDS - perf_counter()), self._run)
