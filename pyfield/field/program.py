"""The program in Python: it follows what is declared, and makes passes as they are asked for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from ..core.options import option_numbers
from ..core.program import Column, Force, Look, Option, Pass, Variant
from ..engine import passes, population
from ..engine.ambience import AMBIENCE
from ..engine.integrator import EDGES, add_shift, move, shift
from ..engine.layout import FIELD_NUMBERS
from ..engine.plan import each, once
from ..forces.feedback import VARIABLES
from ..forces.formations import FORMATIONS
from ..forces.presets import PRESETS
from ..forces.sceneries import SCENERIES
from ..laws.declarations import Declaration, registry
from ..laws.mesh import MESH_NUMBERS
from ..limits import MAX_COLORS
from ..render import passes as pictures
from ..render.looks import LOOKS, OTHER_LOOKS
from ..render.sketch import KINDS, LIGHT
from ..render.style import STYLE_NUMBERS
from .options import OPTIONS

# Those that have one variant.
_JOBS: dict[str, Sequence[Pass]] = {
    "ambience": AMBIENCE,
    "shield": [passes.OPEN_SHIELD],
    "unmodified": [passes.UNMODIFIED],
    "tick": (pictures.FOLLOW_POINTER, pictures.FOLLOW_HALOES, *population.EVERY_STEP),
    "aim": [once(population.aim)],
    "fit": population.FIT,
    "reseed": population.RESEED,
    "resize": population.RESIZE,
    "thin out": population.THIN_OUT,
    "clear thrown": population.CLEAR_THROWN,
    "remove expired": population.REMOVE_EXPIRED,
    "shift": [once(add_shift), each(shift)],
    **pictures.JOBS,
}
FIELD_JOBS = (*_JOBS, *EDGES, "open", "appearance")


class LiveProgram:
    def __init__(self) -> None:
        self.general: Variant | None = None
        self.forces: Mapping[str, Force] = registry.declarations
        self.stock: Mapping[str, Force] = registry.first
        self.looks: Mapping[str, Look] = LOOKS
        self.other_looks: Mapping[str, Look] = OTHER_LOOKS
        self.columns: Mapping[str, Column] = registry.columns
        self.options: Mapping[str, Option] = OPTIONS
        self.presets: Any = {name: preset.entries for name, preset in PRESETS.items()}
        self.sceneries: Any = {name: (one.options, one.bodies) for name, one in SCENERIES.items()}
        self.formations: Any = {name: one._asdict() for name, one in FORMATIONS.items()}
        self.kinds: Sequence[str] = ("image", *KINDS)
        self.light: Mapping[str, str] = LIGHT
        self.variables: Mapping[str, str] = VARIABLES
        blocks = {"field": {**FIELD_NUMBERS}, "style": {**STYLE_NUMBERS}, "mesh": MESH_NUMBERS}
        # An option that is a list has room for the longest.
        longest = [(0, 0, 0)] * MAX_COLORS
        lists = [name for name, one in OPTIONS.items() if one.type in ("colors", "colormap")]
        values = {name: one.default for name, one in OPTIONS.items()} | dict.fromkeys(
            lists, longest
        )
        for name, _ in option_numbers(self, values):
            block, _, entry = name.partition(".")
            blocks[block][entry] = 0.0
        self.blocks: Mapping[str, Mapping[str, float]] = blocks

    @property
    def revision(self) -> int:
        return registry.revision

    def passes(self, job: str, variant: Variant, owner: Any = None) -> Sequence[Pass]:
        return (
            _JOBS[job] if job in _JOBS and not owner else _made(job, variant, owner, self.revision)
        )

    def marks(self, look: Any) -> Sequence[tuple[str, Sequence[str | float]]]:
        return pictures.named_marks(look)


@lru_cache(maxsize=1024)
def _made(job: str, variant: Variant, owner: Any, _revision: int) -> Sequence[Pass]:
    if isinstance(owner, Declaration):
        return passes.force_passes(owner, job, variant)
    if owner:
        return pictures.look_passes(owner, job)
    if job == "open":
        return passes.opening_passes(variant)
    if job == "appearance":
        return pictures.appearance_passes(variant.terms)
    return [each(move, job, variant.terms, variant.has_held, phase="move")]


PROGRAM = LiveProgram()
