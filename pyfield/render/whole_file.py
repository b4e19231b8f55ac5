"""Write a file whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..errors import PyfieldError


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """What is written takes the place of `path` only if no error comes first."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise PyfieldError(f"The folder {path.parent} does not exist")
    if target.is_dir():
        raise PyfieldError(f"{path} is a folder; give the name of a file")
    draft = target.with_name(f".pyfield-{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
