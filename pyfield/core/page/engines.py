"""Whether a page's field should run on the GPU, and what its author is told about that."""

from __future__ import annotations

from typing import Any

from ...limits import MAX_PARTICLES
from ..simulation import Simulation

_GPU_ABOVE = 100_000


class EngineChoice:
    def __init__(self, field: Simulation) -> None:
        self._field = field
        self.on_gpu = False
        # A `pyfield.core.gpu.Gpu`, which the loader opens when the field first wants one.
        self.gpu: Any = None
        # What keeps a field that wants the GPU off it.
        self.obstacle = ""
        self._told: list[str] = []

    @property
    def wants_gpu(self) -> bool:
        choice = self._field.values["engine"]
        return bool(choice == "gpu" or (choice == "auto" and self._field.asked_count > _GPU_ABOVE))

    def choose(self) -> None:
        """Move the field if it is on the wrong side."""
        if self.gpu:
            self.gpu.choose()

    def stats(self) -> dict[str, str]:
        return {"engine": "gpu" if self.on_gpu else "cpu", "engineReason": self._reason()}

    def take_problems(self) -> list[tuple[int, str]]:
        """With `auto`, a count that the CPU holds is no reason to warn."""
        field = self._field
        is_cut = field.asked_count > MAX_PARTICLES
        if self.on_gpu or not (is_cut or field.values["engine"] == "gpu"):
            return []
        reason = self._reason()
        if not reason or reason in self._told:
            return []
        self._told.append(reason)
        fewer = f" with {field.values['count']:,.0f} particles" if is_cut else ""
        return [(0, f"the field runs on the CPU{fewer}, because {reason}")]

    def _reason(self) -> str:
        choice = self._field.values["engine"]
        if self.wants_gpu and not self.on_gpu:
            return self.obstacle
        if choice != "auto":
            return f'engine is "{choice}"'
        return f"the count is {'' if self.on_gpu else 'not '}above {_GPU_ABOVE:,.0f}"
