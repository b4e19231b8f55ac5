"""What a GPU needs to run a program: its shaders, and where things lie in its memory.

web/worker/gpu/ reads this. A GPU has one buffer, with a copy of each array that passes name.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..compiler.emitter import HEADER_BYTES
from ..compiler.wgsl import MOST_SUMS, OPERATIONS
from ..core.program import Pass
from ..core.world import EVENT_WORDS, MOST_EVENTS
from . import routines
from .linker import layout_of, shader_of

_AS_IN_THE_DRIVER = """WHEN BOUNDS FIRST_ROW END_ROW ONLY ARGUMENTS NEAR_X NEAR_Y NEAR SEEKS ORDER
CELLS EXTRA COUNT FIRST_NEW CAPACITY STEPS CREATED PHASE STEP BEAT SORTED WIDTH HEIGHT PERIODIC"""
CONSTANTS = {
    **{name: getattr(routines, name) // 4 for name in _AS_IN_THE_DRIVER.split()},
    # Words of a record's header that the driver uses otherwise, or not at all.
    **{"GROUPS": 1, "FIELD": 4, "GAPS": 8, "ZERO": 21, "XS": 22, "YS": 23},
    **{"HEADER": HEADER_BYTES // 4, "MOST_SUMS": MOST_SUMS},
    # The buffer: spare room, a flag and counters, the table of columns, blocks, and then arrays.
    **{"SPARE": 0, "TOO_DENSE": 2**19, "TABLE": 2**19 + 16, "BLOCKS": 2**19 + 1024},
    **{name: 2**19 + 1 + at for at, name in enumerate(("RADIUS", "DEAD", "LISTED", "FILLED"))},
    **{"HIGHEST": 2**19 + 5, "LOWEST": 2**19 + 6},
    **{"THREADS": 128, "MOST_GROUPS": 1024, "STRETCHES": 1024},
    # The most neighbours that one particle looks at in a pass, and that all of them do.
    **{"MOST_MET": 20_000, "MOST_PAIRS": 400_000_000, "COUNTED_EVERY": 256},
    **{"GOLDEN": routines.GOLDEN, "RANK_KEYS": routines.RANK_KEYS},
    **{"EVENT_WORDS": EVENT_WORDS, "MOST_EVENTS": MOST_EVENTS},
}
# A routine has one thread, enough workgroups for the rows, or so many workgroups.
_ONE, _ALL, _RANKING = -1, 0, CONSTANTS["STRETCHES"] // CONSTANTS["THREADS"]


def _action(routines: dict[str, int], numbers: str = "", words: str = "", **more: str) -> Any:
    """`numbers` are those of the field that it changes, and `words` the others, by their place in
    the header. `columns` says whether it "fills" the particles' columns or "moves" them."""
    places = [[CONSTANTS[name] for name in names.split()] for names in (numbers, words)]
    return {"routines": routines, "numbers": places[0], "words": places[1], **more}


_START = {"start_counts": _ONE}
_REMOVE = {"count_dead": _ALL, "list_gaps": _ALL, "fill_gaps": _ALL, "count_removed": _ONE}
_SEARCH = {"find_radius": _ALL, "empty_cells": _ALL, "fill_cells": _ALL}
_APPEND = {"append": _ALL, "count_appended": _ONE}
_ACTIONS = {
    "each": _action({}),
    "once": _action({}),
    "pairs": _action({**_START, **_SEARCH}, words="ORDER CELLS"),
    "append": _action(_APPEND, "COUNT FIRST_NEW CREATED", columns="fills"),
    "remove": _action({**_START, **_REMOVE}, "COUNT SORTED", "WHEN GAPS", columns="moves"),
    "reset": _action({"reset": _ALL}, columns="fills"),
    "rank": _action(dict.fromkeys(("count_keys", "total_keys", "rank"), _RANKING), "", "ARGUMENTS"),
    "event": _action({"log_event": _ONE}, words="END_ROW"),
    "tick": _action({"tick": _ONE}, "STEPS STEP BEAT"),
    # Sorting lets the CPU skip blocks of particles. A GPU tests each by itself.
    "sort": _action({}),
}


def key_of(code: bytes) -> str:
    """A shader goes by the FNV-1a hash and the length of the same kernel's WebAssembly."""
    hashed = 0x811C9DC5
    for byte in code:
        hashed = (hashed ^ byte) * 0x01000193 & 0xFFFFFFFF
    return f"{hashed} {len(code)}"


def shaders_of(passes: Iterable[Pass]) -> dict[str, str]:
    """A kernel that a GPU cannot run has none."""
    found: dict[str, str | None] = {}
    for one in passes:
        layout = layout_of(one)
        module = None if isinstance(layout, str) else layout.module
        if module and (key := key_of(module.code)) not in found:
            found[key] = shader_of(one)
    return {key: text for key, text in found.items() if text is not None}


def library() -> dict[str, Any]:
    """All but the kernels."""
    files = sorted(Path(__file__).with_name("shaders").glob("*.wgsl"))
    texts = {file.stem: re.sub(r"//.*", "", file.read_text("utf-8")) for file in files}
    texts["common"] += "".join(f"const {name} = {value}u;" for name, value in CONSTANTS.items())
    return {**texts, "constants": CONSTANTS, "actions": _ACTIONS, "operations": OPERATIONS}
