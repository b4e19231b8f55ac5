"""What a GPU needs to run a program: its shaders, and where things lie in its memory.

web/worker/gpu/ reads this. A GPU has one buffer, with a copy of each array that passes name.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..compiler.graph import NotTraceable
from ..compiler.wgsl import RECORD_WORDS, shader
from ..core.program import Pass
from ..core.world import EVENT_WORDS, MOST_EVENTS
from . import routines
from .linker import module_of

_AS_IN_THE_DRIVER = """WHEN BOUNDS FIRST_ROW END_ROW ONLY ARGUMENTS NEAR_X NEAR_Y NEAR SEEKS ORDER
CELLS EXTRA COUNT FIRST_NEW CAPACITY STEPS CREATED PHASE STEP BEAT WIDTH HEIGHT PERIODIC"""
CONSTANTS = {
    **{name: getattr(routines, name) // 4 for name in _AS_IN_THE_DRIVER.split()},
    # Words of a record's header that the driver uses otherwise, or not at all.
    **{"GROUPS": 1, "FIELD": 4, "GAPS": 8, "ZERO": 21, "XS": 22, "YS": 23},
    # The buffer: a flag and four counters, the table of columns, blocks, spare room, and arrays.
    **{"TOO_DENSE": 1, "RADIUS": 2, "DEAD": 3, "LISTED": 4, "FILLED": 5, "TABLE": 16},
    **{"BLOCKS": 1024, "SPARE": 2**21, "ARRAYS": 2**21 + 2**19},
    **{"THREADS": 128, "MOST_GROUPS": 1024, "STRETCHES": 1024, "RECORD_WORDS": RECORD_WORDS},
    # The most neighbours that one particle looks at in a pass, and that all of them do.
    **{"MOST_MET": 20_000, "MOST_PAIRS": 1_000_000_000},
    **{"GOLDEN": routines.GOLDEN, "RANK_KEYS": routines.RANK_KEYS},
    **{"EVENT_WORDS": EVENT_WORDS, "MOST_EVENTS": MOST_EVENTS},
}
# The dispatches of each action, with their workgroups. 0 is enough for the rows.
_ALL, _RANKING = 0, CONSTANTS["STRETCHES"] // CONSTANTS["THREADS"]
_START = {"start_counts": 1}
_DISPATCHES = {
    "each": {},
    "once": {},
    "pairs": {**_START, "find_radius": _ALL, "empty_cells": _ALL, "fill_cells": _ALL},
    "append": {"append": _ALL, "count_appended": 1},
    "remove": {**_START, "count_dead": _ALL, "list_gaps": _ALL, "fill_gaps": _ALL}
    | {"count_removed": 1},
    "reset": {"reset": _ALL},
    "rank": dict.fromkeys(("count_keys", "total_keys", "rank"), _RANKING),
    "event": {"log_event": 1},
    "tick": {"tick": 1},
    "copy": {"copy": _ALL},
    # Sorting lets the CPU skip blocks of particles. A GPU tests each by itself.
    "sort": {},
}


def key_of(code: bytes) -> str:
    """A shader goes by the FNV-1a hash and the length of the same kernel's WebAssembly."""
    hashed = 0x811C9DC5
    for byte in code:
        hashed = (hashed ^ byte) * 0x01000193 & 0xFFFFFFFF
    return f"{hashed} {len(code)}"


def shaders_of(passes: Iterable[Pass]) -> dict[str, str]:
    """A kernel that a GPU cannot run has none."""
    found = {}
    kernels = ((one.kernel, one.action.replace("once", "each")) for one in passes if one.kernel)
    for kernel, mode in dict.fromkeys(kernels):
        module = module_of(kernel, mode)
        if not isinstance(module, str) and (key := key_of(module.code)) not in found:
            with suppress(NotTraceable):
                found[key] = _packed(shader(kernel, mode, module.names))
    return found


def _packed(source: str) -> str:
    """Half the size in gzip: "?" declares a value, and "$2" is the one two before the latest."""
    latest = 0

    def relative(found: re.Match[str]) -> str:
        nonlocal latest
        latest = int(found[1] or latest)
        return "?" if found[1] else f"${latest - int(found[2])}"

    return re.sub(r"let v(\d+)=|\bv(\d+)", relative, source)


def library() -> dict[str, Any]:
    """All but the kernels."""
    files = sorted(Path(__file__).with_name("shaders").glob("*.wgsl"))
    texts = {file.stem: re.sub(r"//.*", "", file.read_text("utf-8")) for file in files}
    texts["common"] += "".join(f"const {name} = {value}u;" for name, value in CONSTANTS.items())
    for name in dict.fromkeys(name for names in _DISPATCHES.values() for name in names):
        head = f"@compute @workgroup_size(THREADS) fn do_{name}"
        texts["routines"] += f"{head}(@builtin(global_invocation_id) t: vec3u) {{ {name}(t.x); }}"
    return {**texts, "constants": CONSTANTS, "dispatches": _DISPATCHES}
