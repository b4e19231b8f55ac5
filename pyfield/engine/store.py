"""Python's loader: a store whose arrays are numpy's, and whose passes are kernels or numpy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..core.program import Pass
from .interpreter import checked_functions
from .linker import layout_of
from .memory import Memory
from .runner import Runner


class NumpyStore(Memory):
    def bind_on_cpu(self, passes: Sequence[Pass], kernels: bool, earlier: Any = None) -> Runner:
        earlier = earlier if isinstance(earlier, Runner) else None
        return Runner(self, passes, kernels=kernels, earlier=earlier)

    def can_repeat(self, one: Pass) -> bool:
        """A law that stays in numpy might count its calls."""
        functions = checked_functions(one.kernel)
        return all(f.leaves_no_trace() for f in functions) or not isinstance(layout_of(one), str)
