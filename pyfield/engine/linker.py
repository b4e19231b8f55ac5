"""Lay out a pass as the record that the driver reads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from ..compiler.emitter import HEADER_BYTES, Module, Name, emit
from ..compiler.graph import NotTraceable
from ..compiler.kernel import Kernel
from ..core.program import Pass
from .plan import ACTIONS

_SEARCH = ("_near_x", "_near_y", "_near", "_seeks", "_cell_of", "_order", "_cells")


class Layout(NamedTuple):
    module: Module | None
    # Each word is itself, or the address of what it names. The second is for the module's slot.
    words: tuple[int | Name, ...]
    size: int


@lru_cache(maxsize=512)
def module_of(kernel: Kernel, mode: str) -> Module | str:
    """The compiled kernel, or why it must run in numpy."""
    try:
        return emit(kernel, mode)
    # A user's law can fail in any way. If it is wrong and not just untraceable, numpy will say.
    except Exception as error:
        return str(error)


@lru_cache(maxsize=512)
def _shader(kernel: Kernel, mode: str) -> str | None:
    from ..compiler.wgsl import shader  # Most fields never meet a GPU.

    module = module_of(kernel, mode)
    try:
        return None if isinstance(module, str) else shader(kernel, mode, module.names)
    except NotTraceable:
        return None


def shader_of(one: Pass) -> str | None:
    """None if a GPU cannot run its kernel."""
    return _shader(one.kernel, _mode_of(one)) if one.kernel else ""


def _mode_of(one: Pass) -> str:
    return "each" if one.action == "once" else one.action


def layout_of(one: Pass) -> Layout | str:
    module = module_of(one.kernel, _mode_of(one)) if one.kernel else None
    if isinstance(module, str):
        return module
    arguments = one.arguments
    if one.action in ("pairs", "contacts", "links", "sort"):
        search = [f"{one.rows}/{name}".lstrip("/") for name in _SEARCH]
        arguments = (*search, module.sorted_columns if module else 0, *arguments)
    moves = bool(module and not module.writes.isdisjoint("xy"))
    header = [ACTIONS.index(one.action), 0, one.when or "field.one", one.bounds or 0, int(moves)]
    header += [f"{one.rows}.first_new" if one.new else "field.zero", f"{one.rows}.count"]
    header += [one.only or 0, 0, *arguments]
    header += [0] * (HEADER_BYTES // 4 - len(header))
    size = module.record_bytes if module else HEADER_BYTES
    return Layout(module, (*header, *(module.names if module else ())), size)  # type: ignore[arg-type]


def barriers(passes: Iterable[tuple[Pass, Module | None]]) -> Iterator[bool]:
    """Whether each must wait for those before it, as it needs what they are still making.

    A column counts only if it is read out of turn, by a lookup. Rows other than the particles'
    are mostly read so, and always wait.
    """
    pending: set[object] = set()
    for one, module in passes:
        blocks = dict(one.blocks)
        reads, writes = (module.reads, module.writes) if module else ((), ())
        waits = bool(one.rows) or not pending.isdisjoint(_resolved([one.when, *reads], blocks))
        if waits:
            pending.clear()
        pending |= _resolved(writes, blocks)
        yield waits


def _resolved(names: Iterable[Name], blocks: Mapping[str, object]) -> set[object]:
    parts = (name.replace("/", ".").rpartition(".") for name in names if isinstance(name, str))
    return {(blocks.get(role, role), entry) for role, _, entry in parts}
