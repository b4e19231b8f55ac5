"""The drop-in folder of the gallery's pieces, as `pyfield bundle --no-python --bake` writes it.

Compiling is slow and copying is not, so the build keeps the bake by itself:

    python -m web.build.bake OUT
"""

import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pyfield.distribution.bundle import bundle

from .steps import ROOT

PIECES = ROOT / "web/playground/million"


def write_bake(out: Path) -> None:
    # It needs numpy, which is slow to import.
    from pyfield.distribution.bake import bake

    baked = bake(PIECES / "laws.py", PIECES / "pyfield")
    if baked.left_out or not baked.is_complete:
        sys.exit(f"The gallery's pieces must run without Python: {baked.left_out}")
    (out / baked.name).write_bytes(baked.content)


def add_baked_folder(site: Path, out: Path) -> None:
    (file,) = out.iterdir()
    baked: Any = SimpleNamespace(name=file.name, content=file.read_bytes(), sources=[])
    bundle(site / "pyfield", site / "million/pyfield", python=False, bake=baked)


if __name__ == "__main__":
    write_bake(Path(sys.argv[1]))
