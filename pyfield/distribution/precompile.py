"""Write the program to files, which the worker runs without Python.

A file is the length of a JSON index, the index, and the modules and tables that it numbers. It has
each kernel in one general variant. web/worker/loader/program.js reads it.

    python -m pyfield.distribution.precompile FOLDER
"""

from __future__ import annotations

import json
import re
import struct
import sys
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from ..compiler.table import Table
from ..core import program as format
from ..core.artist import DRAWN_IF_PRESENT
from ..core.program import PHASES, Column, Option, Pass, Variant
from ..engine import gpu
from ..engine.driver import driver_module
from ..engine.linker import Layout, barriers, layout_of
from ..engine.passes import force_jobs
from ..field.program import FIELD_JOBS, PROGRAM
from ..forces import bursts, confetti
from ..laws.declarations import Declaration
from ..laws.lifting import LawError
from ..markup.params import Param
from ..render.passes import LOOK_JOBS

CORE, SHADERS = "kernels", "shaders"
# What the simplest page does without is in further files. Forces go by their name or their module.
_PARTS = {
    "common": """attract swirl stream jet tether viscosity barriers sparks sink flows impulse
        weather fireworks shapes blurred_dots links heatmap metaballs ramp bounce none""",
    "words": "morph picture_dots",
    "effects": "effects accents own_marks own_shapes tails grab_lines",
    "crowds": "swarms hunt collide cloth",
    "figures": "figures currents",
    "more": "traces fieldflow natural making modifiers streamlines vectors probes periodic",
}
_MOVE = ("wander", "spread", "pull", "wraps", "unbounded")
_GENERAL = Variant(
    shaped=True,
    grouped=True,
    modulated=True,
    filtered=True,
    has_held=True,
    ambient=True,
    periodic=True,
    terms=("conditional", "screened", "bounded", *_MOVE, *DRAWN_IF_PRESENT, "mapped"),
)
_APPLIED_ONCE = (bursts.shock, bursts.shell, confetti.confetti)
_Jobs = dict[str, list[tuple[Pass, Layout]]]


class NeedsPythonError(Exception):
    """The message says why."""


def owners() -> list[Any]:
    """Every force and look, each once."""
    tables = PROGRAM.stock, PROGRAM.forces, PROGRAM.looks, PROGRAM.other_looks
    return list(dict.fromkeys(owner for table in tables for owner in table.values()))


class Precompiler:
    def __init__(self, stock: Collection[Any] | None = None) -> None:
        """`stock` are the owners that the stock files have, if there are others besides."""
        self._ids = {owner: place for place, owner in enumerate(owners())}
        self._stock = {owner: place for place, owner in enumerate(stock or self._ids)}
        # A user's take the numbers after those, so that the further files fit a bake too.
        self._ids = {o: self._stock.get(o, len(self._stock) + n) for o, n in self._ids.items()}
        self._general = _GENERAL
        self._jobs: list[_Jobs] = []
        # The forces and looks that cannot run without Python, and why.
        self.left_out: dict[str, str] = {}

    def files(self, sources: Mapping[str, Any] | None = None) -> dict[str, bytes]:
        jobs: dict[str, _Jobs] = {name: {} for name in (CORE, *_PARTS)}
        elsewhere, reasons = {}, {}
        for owner in [None, *self._ids]:
            try:
                found = self._jobs_of(owner)
            except (NeedsPythonError, LawError) as error:
                reason = error.located() if isinstance(error, LawError) else str(error)
                reasons[owner] = self.left_out[owner.name] = reason  # type: ignore[union-attr]
                continue
            for name, passes in found.items():
                part = self._part_of(owner, name)
                jobs[part][name] = passes
                if part != CORE:
                    elsewhere[name.removesuffix(" engaged")] = part
        modules = (one.module for passes in jobs[CORE].values() for _, one in passes)
        if not self._general.has_mass and any(m and "mass" in m.writes for m in modules):
            self._general = self._general._replace(has_mass=True)
            return self.files(sources)
        head: dict[str, Any] = {"program": self._program(reasons), "sources": sources}
        head["elsewhere"] = elsewhere
        if sources:
            own = [self._jobs_of(o) for o in self._ids if o not in self._stock and o not in reasons]
            # With mass, the stock shaders are of no more use than the stock kernels.
            own = [jobs[CORE]] if self._general.has_mass else own
            head["program"]["$"]["shaders"] = {"$": _shaders(own)}
        files = {name: _file(found, head if name == CORE else {}) for name, found in jobs.items()}
        self._jobs = list(jobs.values())
        return files

    def shaders(self) -> bytes:
        """For the kernels of the latest `files`. Only a field on the GPU fetches these."""
        return json.dumps({**gpu.library(), "kernels": _shaders(self._jobs)}).encode()

    def _part_of(self, owner: Any, job: str) -> str:
        """A body needs its numbers at once. With mass, no kernel of the stock files will do."""
        if "derive" in job or self._general.has_mass or (owner and owner not in self._stock):
            return CORE
        own = {job.rpartition(" ")[2] if not owner else owner.name}
        if isinstance(owner, Declaration):
            own.add(owner.law.__module__.rpartition(".")[2])
        return next((part for part, names in _PARTS.items() if own & {*names.split()}), CORE)

    def _jobs_of(self, owner: Any) -> _Jobs:
        general, jobs = self._general, list(LOOK_JOBS if owner else FIELD_JOBS)
        if isinstance(owner, Declaration):
            if any(param.read for param in owner.params.values()):
                raise NeedsPythonError("it has a parameter that is not a number")
            if any(grid.colormap for grid in owner.grids):
                raise NeedsPythonError("it draws a grid")
            jobs = ["derive", "once"] if owner in _APPLIED_ONCE else force_jobs(owner)
        found: _Jobs = {}
        for job in jobs:
            name = f"{self._ids.get(owner, '')} {job}"
            variant = Variant(has_mass=general.has_mass) if job == "once" else general
            rest, engaged = (
                _laid_out(PROGRAM.passes(job, variant._replace(engaged=is_on), owner))
                for is_on in (False, True)
            )
            if rest:
                found[name] = rest
            if [layout for _, layout in engaged] != [layout for _, layout in rest]:
                found[f"{name} engaged"] = engaged
        return found

    def _program(self, reasons: Mapping[Any, str]) -> dict[str, Any]:
        def described(owner: Any) -> dict[str, Any]:
            is_force = isinstance(owner, Declaration)
            names = (format.Force if is_force else format.Look).__annotations__
            facts = {name: getattr(owner, name) for name in names}
            facts |= {"id": self._ids[owner], "needs_python": reasons.get(owner, "")}
            if not is_force and owner not in reasons:
                facts["marks"] = PROGRAM.marks(owner)
            return {"$": facts}

        program = {name: getattr(PROGRAM, name) for name in format.Program.__annotations__}
        forces = PROGRAM.forces
        program["stock"] = {n: one for n, one in PROGRAM.stock.items() if one is not forces.get(n)}
        for table in ("forces", "stock", "looks", "other_looks"):
            program[table] = {name: described(owner) for name, owner in program[table].items()}
        return {"$": program | {"general": self._general}}


def _shaders(jobs: Iterable[_Jobs]) -> dict[str, str]:
    return gpu.shaders_of(one for some in jobs for passes in some.values() for one, _ in passes)


def _laid_out(passes: Iterable[Pass]) -> list[tuple[Pass, Layout]]:
    found = []
    for one in sorted(passes, key=lambda one: (*PHASES, "leave", "").index(one.phase)):
        if isinstance(layout := layout_of(one), str):
            raise NeedsPythonError(layout)
        found.append((one, layout))
    return found


def _file(jobs: _Jobs, head: Mapping[str, Any]) -> bytes:
    """Each pass is [phase, action, rows, waits, module, size, *words]."""
    blobs = dict.fromkeys([driver_module()] if head else [])
    for _, (module, words, _) in (one for passes in jobs.values() for one in passes):
        tables = [word.values.tobytes() for word in words if isinstance(word, Table)]
        blobs |= dict.fromkeys([module.code, *tables] if module else [])
    numbers = {blob: place for place, blob in enumerate(blobs)}
    entries: dict[str, int] = {}
    listed: dict[str, list[int]] = {}
    for name, passes in jobs.items():
        waits = barriers((one, layout.module) for one, layout in passes)
        own = listed[name] = []
        for (one, (module, words, size)), wait in zip(passes, waits, strict=True):
            named = [[numbers[w.values.tobytes()]] if isinstance(w, Table) else w for w in words]
            code = numbers[module.code] if module else -1
            entry = json.dumps([one.phase, one.action, one.rows, int(wait), code, size, *named])
            own.append(entries.setdefault(entry, len(entries)))
    index = {
        **head,
        "jobs": listed,
        "passes": [*map(json.loads, entries)],
        "sizes": [*map(len, blobs)],
    }
    # JSON has no infinity, but reads this as one.
    text = json.dumps(_plain(index), separators=(",", ":"))
    data = re.sub(r'("(?:[^"\\]|\\.)*")|Infinity', lambda found: found[1] or "1e999", text).encode()
    # In order of size, like kernels lie close enough together for gzip to notice.
    return b"".join((struct.pack("<I", len(data)), data, *sorted(blobs, key=len)))


def _plain(value: Any) -> Any:
    """A record is its class and its values, less the words that only the manual needs."""
    if isinstance(value, Param):
        value = value._replace(about="", usual=None, read=None)
    elif isinstance(value, Option):
        value = value._replace(about="", choices=tuple(value.choices))
    if isinstance(value, Param | Option | Column | Variant):
        values = [*value]
        while len(values) > 1 and values[-1] == value._field_defaults.get(
            value._fields[len(values) - 1], ...
        ):
            values.pop()
        return [f"${type(value).__name__}", *map(_plain, values)]
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


if __name__ == "__main__":
    precompiler = Precompiler()
    for stem, content in {**precompiler.files(), SHADERS: precompiler.shaders()}.items():
        Path(sys.argv[1], stem).write_bytes(content)
