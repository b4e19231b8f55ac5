"""What a law depends on besides its arguments.

Tracing calls a law once, which would freeze a global, a clock or `random.random()` and drop the
law's side effects. So everything that the law can reach is found first. Plain data is watched for
changes, and whatever cannot be watched keeps the law from being compiled.
"""

from __future__ import annotations

import gc
import sys
import types
from collections.abc import Callable
from typing import Any

from .dependencies import Dependencies, UnwatchableError
from .graph import NotTraceable
from .libraries import library_of, library_of_globals
from .symbols import trace


class Inputs:
    """Everything that a function reads besides its arguments, as it is now."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._dependencies = Dependencies()
        # Why it can never be compiled, or "".
        self.reason = ""
        # The first thing that was seen to differ, as a sentence like `reason`.
        self.change = ""
        try:
            self._dependencies.run(function)
        except UnwatchableError as error:
            self.reason = str(error)

    def changed(self) -> bool:
        """Whether anything has differed. It stays true if the old value comes back."""
        if not self.change:
            for snapshot, name in self._dependencies.snapshots:
                if snapshot.differs():
                    self.change = f'it reads "{name}", which changes'
                    break
        return bool(self.change)

    def trace(self, *args: Any) -> Any:
        """Call the function with symbols. If it changes anything, that is undone and refused."""
        if self.reason or self.changed():
            raise NotTraceable(self.reason or self.change)
        try:
            return trace(self._call, *args)
        finally:
            for snapshot, name in self._dependencies.snapshots:
                if snapshot.differs():
                    snapshot.restore()
                    self.reason = self.reason or f'it changes "{name}"'
            if self.reason:
                raise NotTraceable(self.reason)

    def _call(self, *args: Any) -> Any:
        debugger, collects = sys.gettrace(), gc.isenabled()
        # A collection runs finalizers and callbacks, which would be taken for the law's own calls.
        gc.disable()
        sys.settrace(self._check_call)
        try:
            return self._function(*args)
        finally:
            sys.settrace(debugger)
            if collects:
                gc.enable()

    def _check_call(self, frame: types.FrameType, _event: str, _argument: object) -> None:
        """Stops code that the search could not foresee, such as a force taken from the catalog."""
        code = frame.f_code
        if (
            code in self._dependencies.code
            or library_of_globals(frame.f_globals)
            or code.co_name == "__del__"
        ):
            return
        # The constructor of a named tuple, such as Effect, has globals of its own.
        made = frame.f_locals.get("_cls")
        if isinstance(made, type) and library_of(made):
            return
        self.reason = f'it calls "{code.co_name}", which it finds only as it runs'
        raise NotTraceable(self.reason)
