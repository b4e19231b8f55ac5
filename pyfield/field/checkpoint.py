"""A snapshot as a file: a zip of JSON and of arrays of 32-bit words. Reading it runs no code."""

from __future__ import annotations

import json
import zipfile
import zlib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import PyfieldError, about
from ..limits import MAX_GRID_NODES, check_limit
from ..render.whole_file import whole_file
from .snapshot import rebuilt, snapshot_of, tables_in

FORMAT, VERSION = "pyfield checkpoint", 1
_INDEX = "checkpoint.json"
_LARGEST_ENTRY = 16 * MAX_GRID_NODES
# What zipfile raises for a broken file, and what follows from parts that are missing or wrong.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ArithmeticError)
_NONSENSE = (LookupError, TypeError, ValueError, AttributeError)


def write(field: Any, path: str | PathLike[str]) -> Path:
    target, saved, tables = Path(path).expanduser(), snapshot_of(field), tables_in(field)
    arrays = saved.pop("arrays")
    words = [*arrays.values(), *(table.entries.view(np.uint32) for table in tables.values())]
    saved |= {"arrays": [*arrays], "tables": {name: one.shape for name, one in tables.items()}}
    index = json.dumps({"format": FORMAT, "version": VERSION, **saved}, default=_plain)
    with (
        whole_file(target) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_INDEX, index)
        for number, array in enumerate(words):
            archive.writestr(str(number), array.astype("<u4").tobytes())
    return target


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, set | frozenset | range):
        return list(value)
    raise PyfieldError(f"a checkpoint holds numbers, text and lists, and a body has {value!r}")


def read(kind: Any, path: str | PathLike[str]) -> Any:
    source = Path(path).expanduser()
    with source.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                saved, tables = _unpacked(archive)
            field = rebuilt(kind, saved)
            _fill_tables(field, tables)
        except PyfieldError as error:
            raise about(str(source), error) from None
        except (*_DAMAGE, *_NONSENSE) as error:
            raise PyfieldError(f"{source} is damaged, or is no checkpoint ({error})") from error
    return field


def _unpacked(archive: zipfile.ZipFile) -> tuple[dict[str, Any], dict[str, Any]]:
    for entry in archive.infolist():
        check_limit(entry.file_size, _LARGEST_ENTRY, "bytes in one part of a checkpoint")
    saved = json.loads(archive.read(_INDEX))
    if saved["format"] != FORMAT:
        raise ValueError(f"its format is {saved['format']!r}")
    if saved["version"] > VERSION:
        found = f"this checkpoint has version {saved['version']}, from a newer pyfield"
        raise PyfieldError(f"{found}; this one reads up to version {VERSION}")
    count = len(saved["arrays"]) + len(saved["tables"])
    words = (np.frombuffer(archive.read(str(number)), "<u4") for number in range(count))
    saved["arrays"] = {name: next(words) for name in saved["arrays"]}
    tables = {n: next(words).view("<f4").reshape(shape) for n, shape in saved["tables"].items()}
    return saved, tables


def _fill_tables(field: Any, saved: Mapping[str, Any]) -> None:
    """Last of all, as other fields share the tables and a failure must leave them alone."""
    tables = tables_in(field)
    for name, values in saved.items():
        if name not in tables or tables[name].shape != values.shape:
            shape = " by ".join(map(str, values.shape))
            raise PyfieldError(f'the table "{name}" is gone, or is no longer {shape}')
    for name, values in saved.items():
        tables[name][...] = values
