"""Keeps the output of each step of the build under a hash of its inputs.

All checkouts share the folder, as does cache.js, which keeps single files there.
"""

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).resolve().parents[2]
KEPT_PER_STEP = 16
KEPT_SECONDS = 30 * 24 * 3600


def cache_folder() -> Path:
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("PYFIELD_CACHE") or user_cache / "pyfield").resolve()


def files_in(*names: str, without: Iterable[str] = (), root: Path = ROOT) -> list[Path]:
    """The named files, and all the files under the named folders."""
    found = {path for name in names for path in (root / name, *(root / name).rglob("*"))}
    left_out = {path for name in without for path in (root / name, *(root / name).rglob("*"))}
    return [path for path in found - left_out if path.is_file() and path.suffix != ".pyc"]


def digest(paths: Iterable[Path], root: Path = ROOT) -> str:
    """A hash of the files' contents and of their names under `root`."""
    hashed = hashlib.sha256()
    for name in sorted(path.relative_to(root).as_posix() for path in paths):
        hashed.update(name.encode() + hashlib.sha256((root / name).read_bytes()).digest())
    return hashed.hexdigest()


def step(name: str, inputs: Callable[[], list[str]], make: Callable[[Path], object]) -> Path:
    """The folder that `make` fills, for reading. Of builds that want it at once, one makes it."""
    wanted = inputs()
    key = hashlib.sha256("\0".join(wanted).encode()).hexdigest()[:24]
    folder = cache_folder() / "steps" / name / key
    # A result that is there does not wait for another build to make a different one.
    with suppress(FileNotFoundError):
        os.utime(folder)
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "lock"):
        if not folder.exists():
            draft = folder.with_name("draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            make(draft)
            # What was made while a file was being saved belongs to neither of its versions.
            if inputs() == wanted:
                draft.rename(folder)
                forget_old(folder.parent)
        if folder.exists():
            return folder
    return step(name, inputs, make)


def forget_old(results: Path) -> None:
    folders = sorted(filter(Path.is_dir, results.iterdir()), key=lambda path: path.stat().st_mtime)
    for folder in folders[:-KEPT_PER_STEP]:
        # Renaming is atomic, so an interrupted removal leaves no half of a result.
        shutil.rmtree(folder.rename(results / "draft"))


def forget_unused_files() -> None:
    for path in cache_folder().iterdir():
        with suppress(FileNotFoundError):  # another build renamed or removed it
            if path.is_file() and path.stat().st_mtime < time.time() - KEPT_SECONDS:
                path.unlink()
