"""Compile a user's own laws and looks into the drop-in folder's precompiled kernels."""

from __future__ import annotations

import dis
import gzip
import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple
from urllib.parse import quote

from ..browser import programs
from ..errors import PyfieldError
from ..field import Field
from .precompile import CORE, Precompiler, owners

# What a `data-python` file is given by its page, so that only there can it do its work.
_OF_THE_PAGE = {"field", "mechanics"}


class Bake(NamedTuple):
    name: str
    content: bytes
    forces: list[str]
    # The forces that need Python, and why.
    left_out: dict[str, str]
    # Whether the file does nothing but declare things, so that a page need not run it.
    is_complete: bool
    sources: list[Path]


def bake(path: Path, folder: Path) -> Bake:
    """Run the file as a page would run it, and compile what it declares for that folder."""
    path = path.resolve()
    stock = owners()
    code, siblings = _run(path)
    files = [[file.relative_to(path.parent).as_posix(), _read(file)] for file in (path, *siblings)]
    is_complete = _OF_THE_PAGE.isdisjoint(_globals_read(code))
    own = [owner.name for owner in owners() if owner not in stock]
    if not own:
        raise PyfieldError(
            f"{path.name} declares no force and no look. Put @force above a function in it."
        )
    precompiler = Precompiler(stock)
    # A file outside the folder's site is not on its server.
    is_served = path.is_relative_to(folder.resolve().parent)
    url = quote(Path(os.path.relpath(path, folder.resolve())).as_posix()) if is_served else None
    content = precompiler.files({"files": files, "complete": is_complete, "url": url})[CORE]
    left_out = {name: why for name, why in precompiler.left_out.items() if name in own}
    return Bake(
        f"kernels.{hashlib.sha256(content).hexdigest()[:12]}.bin",
        gzip.compress(content, mtime=0),
        [name for name in own if name not in left_out],
        left_out,
        is_complete,
        [path, *siblings],
    )


def _read(path: Path) -> str:
    """A character for each byte, which is how the page holds a file until Python decodes it."""
    return path.read_bytes().decode("latin-1")


def _run(path: Path) -> tuple[CodeType, list[Path]]:
    """Gives its code, and the files beside it that it imported or read."""
    source = programs.register(programs.decode(path.read_bytes(), path.name), path.name)
    before = set(sys.modules)
    namespace = {"__name__": programs.MODULE_NAME, "__file__": str(path)}
    programs.furnish(namespace, Field(count=0))
    programs.show_as_module(namespace)
    sys.path.append(str(path.parent))
    sys.dont_write_bytecode = True
    try:
        code = compile(source, path.name, "exec", dont_inherit=True)
        with chdir(path.parent), _noting_reads() as read:
            exec(code, namespace)
    except (Exception, SystemExit) as error:
        failure = programs.describe(error)["message"]
        raise PyfieldError(
            f"{path.name} cannot be baked, as it fails outside a page: {failure}"
        ) from None
    siblings = []
    for name in sorted(sys.modules.keys() - before):
        stem = path.parent.joinpath(*name.split("."))
        file = Path(getattr(sys.modules[name], "__file__", None) or "")
        if file in (stem.with_suffix(".py"), stem / "__init__.py"):
            siblings.append(file)
    # Libraries may be installed in the same folder, and a hidden file is not for publishing.
    libraries = [Path(entry).resolve() for entry in sys.path if "site-packages" in entry]
    for file in sorted(read - {path}):
        if file.is_relative_to(path.parent) and not any(map(file.is_relative_to, libraries)):
            inside = file.relative_to(path.parent)
            if any(part.startswith(".") for part in inside.parts):
                raise PyfieldError(
                    f"{path.name} reads the hidden file {inside}, and a bake publishes what it "
                    "reads. Put what a page may see in a file that is not hidden."
                )
            siblings.append(file)
    return code, siblings


@contextmanager
def _noting_reads() -> Iterator[set[Path]]:
    """Gives the data files that are opened meanwhile."""
    opened: list[Path] = []
    read: set[Path] = set()
    is_on = True

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        is_named = is_on and event == "open" and not isinstance(arguments[0], int)
        if is_named and not arguments[2] & os.O_WRONLY:
            opened.append(Path(os.fsdecode(arguments[0])).absolute())

    sys.addaudithook(note)  # Python cannot remove one.
    try:
        yield read
    finally:
        is_on = False
    files = (Path(os.path.normpath(file)) for file in opened if file.suffix not in (".py", ".pyc"))
    read.update(file for file in files if file.is_file())


def _globals_read(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):
            yield from _globals_read(instruction.argval)
