"""The list of a drop-in folder's files, and of the part that each belongs to."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

MANIFEST = "manifest.json"
PRECOMPRESSED = "precompressed"


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@dataclass(frozen=True)
class Manifest:
    files: frozenset[str]
    parts: dict[str, list[str]]
    # The digest of each Python file that was baked in, by its path from the folder.
    baked: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """An empty one, if the folder has none of ours. Version 0.1.0 wrote no parts."""
        try:
            stored = json.loads((folder / MANIFEST).read_bytes())
            if stored["generator"] == "pyfield":
                files = frozenset(name for name in stored["files"] if Path(name).name == name)
                return cls(files, dict(stored.get("parts", {})), dict(stored.get("baked", {})))
        except (OSError, ValueError, KeyError, TypeError):
            pass
        return cls(frozenset(), {})

    @property
    def has_precompressed(self) -> bool:
        return any(name.endswith(".br") for name in self.files)

    def without(self, part: str) -> "Manifest":
        left_out = self.parts.get(part, [])
        parts = {name: [] if name == part else files for name, files in self.parts.items()}
        return replace(self, files=self.files.difference(left_out), parts=parts)

    def renamed(self, names: dict[str, str | None]) -> "Manifest":
        """None leaves a file out."""
        parts = {
            part: sorted(filter(None, (names.get(name, name) for name in files)))
            for part, files in self.parts.items()
        }
        files = frozenset(filter(None, (names.get(name, name) for name in self.files)))
        return replace(self, files=files, parts=parts)

    def changed_sources(self, folder: Path) -> list[Path]:
        """The baked files that are no longer what they were."""
        paths = {(folder / name).resolve(): baked for name, baked in self.baked.items()}
        return [path for path, baked in paths.items() if path.is_file() and digest(path) != baked]

    def to_bytes(self) -> bytes:
        stored = {"generator": "pyfield", "files": sorted(self.files), "parts": self.parts}
        stored |= {"baked": self.baked} if self.baked else {}
        return f"{json.dumps(stored, indent=2)}\n".encode()
