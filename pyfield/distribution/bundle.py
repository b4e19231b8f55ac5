"""Write or update a copy of the drop-in folder."""

import gzip
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pyfield.distribution.built import read_built
from pyfield.distribution.manifest import MANIFEST, PRECOMPRESSED, Manifest, digest
from pyfield.distribution.server import CONTENT_HASH
from pyfield.errors import PyfieldError

if TYPE_CHECKING:
    from pyfield.distribution.bake import Bake

LOADERS = ("pyfield.js", "pyfield.mjs")


def check_free(target: Path, contents: dict[str, bytes], ours: frozenset[str]) -> None:
    for name, content in contents.items():
        path = target / name
        if path.is_dir() or (path.exists() and name not in ours and path.read_bytes() != content):
            raise PyfieldError(
                f"{path} is in the way, and pyfield did not write it. Move it, or bundle into a "
                f"folder of its own, such as {target / 'pyfield'}. Nothing was changed."
            )


def bundle(
    source: Path,
    target: Path,
    *,
    precompressed: bool = False,
    python: bool = True,
    bake: "Bake | None" = None,
) -> int:
    """Copy the drop-in folder to `target`, and give the number of files."""
    manifest = Manifest.read(source)
    if not precompressed:
        manifest = manifest.without(PRECOMPRESSED)
    contents = {name: read_built(source / name) for name in manifest.files}
    if not python:
        manifest = leave_python_out(manifest, contents)
    if bake:
        manifest = add_bake(manifest, contents, bake)
        paths = {Path(os.path.relpath(path, target.resolve())): path for path in bake.sources}
        manifest = replace(manifest, baked={n.as_posix(): digest(p) for n, p in paths.items()})
    contents[MANIFEST] = manifest.to_bytes()
    write_folder(target, {name: contents[name] for name in manifest.files})
    return len(manifest.files)


def rename_in_loaders(
    manifest: Manifest, contents: dict[str, bytes], old: str, new: str
) -> Manifest:
    for name in LOADERS:
        contents[name] = contents[name].replace(old.encode(), new.encode())
        if f"{name}.gz" in contents:
            contents[f"{name}.gz"] = gzip.compress(contents[name], mtime=0)
    # Python has no Brotli, and a host does without a copy that is not there.
    return manifest.renamed(dict.fromkeys(f"{name}.br" for name in LOADERS))


def leave_python_out(manifest: Manifest, contents: dict[str, bytes]) -> Manifest:
    """The loaders know it by the empty name of Python's worker."""
    worker = next(name for name in manifest.parts["python"] if name.startswith("python."))
    wheels = [name for name in manifest.files if name.endswith(".whl")]
    names = [*manifest.parts["python"], *manifest.parts["lazy"], *wheels]
    left_out = dict.fromkeys(name + copy for name in names for copy in ("", ".br", ".gz"))
    # To keep the folder small. These go in gzip, and no ordinary page's first frame waits for them.
    further = [n for n in manifest.parts["core"] if n.endswith(".bin") or n.startswith("gpu.")]
    further = [name for name in further if not name.startswith("kernels.")]
    left_out |= dict.fromkeys(f"{name}.br" for name in further)
    return rename_in_loaders(manifest.renamed(left_out), contents, worker, "")


def add_bake(manifest: Manifest, contents: dict[str, bytes], bake: "Bake") -> Manifest:
    """Put its kernels in place of the stock ones, and have the loaders name them."""
    stock = next(name for name in manifest.parts["core"] if name.startswith("kernels."))
    contents[bake.name] = bake.content
    manifest = manifest.renamed({stock: bake.name, f"{stock}.br": None})
    return rename_in_loaders(manifest, contents, stock, bake.name)


def write_folder(target: Path, contents: dict[str, bytes]) -> None:
    """Write files by their names, in place of those that the target's manifest lists.

    At every moment the target holds a loader and all that this loader needs: everything is written
    under draft names first, hashed files take their names before the loader does, and the previous
    version's go after it. The manifest changes last, so that the next run can finish the job.
    """
    if target.exists() and not target.is_dir():
        raise PyfieldError(
            f"{target} is a file. Name a folder, such as {target.parent / 'pyfield'}."
        )
    previous = Manifest.read(target).files
    check_free(target, contents, previous)

    target.mkdir(parents=True, exist_ok=True)
    drafts = {name: target / f".{name}.pyfield-draft" for name in contents}
    hashed = set(filter(CONTENT_HASH.search, previous | contents.keys()))
    outdated = {name for name in previous - contents.keys() if (target / name).is_file()}
    try:
        for name, draft in drafts.items():
            draft.unlink(missing_ok=True)
            draft.write_bytes(contents[name])
        # A host would go on sending the old loader from its compressed copy.
        for name in outdated - hashed:
            (target / name).unlink()
        for name in sorted(contents.keys() - {MANIFEST}, key=lambda name: name not in hashed):
            drafts[name].replace(target / name)
        for name in outdated & hashed:
            (target / name).unlink()
        drafts[MANIFEST].replace(target / MANIFEST)
    finally:
        for draft in target.glob(".*.pyfield-draft"):
            draft.unlink()
