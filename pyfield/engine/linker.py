"""Lay out a pass as the record that the driver reads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ..compiler.emitter import HEADER_BYTES, Module, Name, emit
from ..compiler.kernel import Kernel
from .plan import ACTIONS, Pass

_ROWS = {
    "all": ("field.zero", "field.count"),
    "new": ("field.first_new", "field.count"),
    "links": ("field.zero", "field.links"),
}
_SEARCH = ("_near_x", "_near_y", "_near", "_cell_of", "_order", "_cells")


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


def layout_of(one: Pass) -> Layout | str:
    mode = "each" if one.action == "once" else one.action
    module = module_of(one.kernel, mode) if one.kernel else None
    if isinstance(module, str):
        return module
    arguments = one.arguments
    if one.action in ("pairs", "contacts", "links", "sort"):
        arguments = (*_SEARCH, module.sorted_columns if module else 0, *arguments)
    moves = bool(module and not module.writes.isdisjoint("xy"))
    header = [ACTIONS.index(one.action), 0, one.when or "field.one", one.bounds or 0, int(moves)]
    header += [*_ROWS[one.rows], one.only or 0, 0, *arguments]
    header += [0] * (HEADER_BYTES // 4 - len(header))
    size = module.record_bytes if module else HEADER_BYTES
    return Layout(module, (*header, *(module.names if module else ())), size)  # type: ignore[arg-type]


def barriers(passes: Iterable[tuple[set[object], set[object]]]) -> Iterator[bool]:
    """Given what each reads and writes: whether it needs what its stage is still making."""
    pending: set[object] = set()
    for reads, writes in passes:
        waits = not pending.isdisjoint(reads)
        if waits:
            pending.clear()
        pending |= writes
        yield waits


def dependencies(one: Pass, module: Module | None) -> tuple[set[object], set[object]]:
    """Columns count only if read out of turn, by a lookup."""
    blocks = dict(one.blocks)

    def resolved(names: Iterable[Name]) -> set[object]:
        parts = (name.partition(".") for name in names if isinstance(name, str))
        return {(blocks.get(block, block), entry) for block, _, entry in parts}

    return resolved([one.when, *(module.reads if module else ())]), resolved(
        module.writes if module else ()
    )
