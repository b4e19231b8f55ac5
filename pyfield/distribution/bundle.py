"""Write or update a copy of the drop-in folder."""

import json
from pathlib import Path

from pyfield.distribution.built import read_built
from pyfield.distribution.server import CONTENT_HASH
from pyfield.errors import PyfieldError

MANIFEST = "manifest.json"


def listed_files(folder: Path) -> set[str]:
    """The files that a folder's manifest says are ours; none if it is not our manifest."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["generator"] == "pyfield":
            return {name for name in manifest["files"] if Path(name).name == name}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        pass
    return set()


def check_free(target: Path, contents: dict[str, bytes], ours: set[str]) -> None:
    for name, content in contents.items():
        path = target / name
        if path.is_dir() or (path.exists() and name not in ours and path.read_bytes() != content):
            raise PyfieldError(
                f"{path} is in the way, and pyfield did not write it. Move it, or bundle into a "
                f"folder of its own, such as {target / 'pyfield'}. Nothing was changed."
            )


def bundle(source: Path, target: Path) -> int:
    """Copy the drop-in folder to `target`, and give the number of files.

    At every moment the target holds a loader and all that this loader needs: everything is written
    under draft names first, hashed files take their names before the loader does, and the previous
    version's files go last.
    """
    if target.exists() and not target.is_dir():
        raise PyfieldError(
            f"{target} is a file. Name a folder, such as {target.parent / 'pyfield'}."
        )
    order = sorted(listed_files(source), key=lambda name: (not CONTENT_HASH.search(name), name))
    contents = {name: read_built(source / name) for name in order}
    contents[MANIFEST] = contents.pop(MANIFEST)
    previous = listed_files(target)
    check_free(target, contents, previous)

    target.mkdir(parents=True, exist_ok=True)
    drafts = {name: target / f".{name}.pyfield-draft" for name in contents}
    try:
        for name, draft in drafts.items():
            draft.unlink(missing_ok=True)
            draft.write_bytes(contents[name])
        for name, draft in drafts.items():
            draft.replace(target / name)
    finally:
        for draft in target.glob(".*.pyfield-draft"):
            draft.unlink()
    for name in previous - contents.keys():
        if (target / name).is_file():
            (target / name).unlink()
    return len(contents)
