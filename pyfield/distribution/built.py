"""Where the built site is: the playground, with the drop-in folder inside it."""

import gzip
import os
from pathlib import Path

from pyfield.errors import PyfieldError


def site_folder() -> Path:
    """The copy in the installed package or, in a checkout, the output of its build."""
    here = Path(__file__).resolve().parent
    for folder in (here / "site", Path(os.environ.get("PYFIELD_DIST", here.parents[1] / "dist"))):
        if (folder / "pyfield" / "manifest.json").is_file():
            return folder
    raise PyfieldError(
        "This copy of pyfield has no browser files. Install the wheel at the top of dist/ "
        "(not the one for micropip in dist/pyfield/), or run `python3 dev.py build` in a checkout."
    )


def drop_in_folder() -> Path:
    return site_folder() / "pyfield"


def read_built(path: Path) -> bytes:
    """A built file. The wheel holds only the gzip copy of those that have one."""
    if path.exists():
        return path.read_bytes()
    return gzip.decompress(path.with_name(f"{path.name}.gz").read_bytes())
