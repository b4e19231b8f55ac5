"""The list of a drop-in folder's files, and of the part that each belongs to."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

MANIFEST = "manifest.json"
PRECOMPRESSED = "precompressed"


@dataclass(frozen=True)
class Manifest:
    files: frozenset[str]
    parts: dict[str, list[str]]

    @classmethod
    def read(cls, folder: Path) -> Self:
        """An empty one, if the folder has none of ours. Version 0.1.0 wrote no parts."""
        try:
            stored = json.loads((folder / MANIFEST).read_bytes())
            if stored["generator"] == "pyfield":
                files = frozenset(name for name in stored["files"] if Path(name).name == name)
                return cls(files, dict(stored.get("parts", {})))
        except (OSError, ValueError, KeyError, TypeError):
            pass
        return cls(frozenset(), {})

    @property
    def has_precompressed(self) -> bool:
        return any(name.endswith(".br") for name in self.files)

    def without(self, part: str) -> "Manifest":
        left_out = self.parts.get(part, [])
        parts = {name: [] if name == part else files for name, files in self.parts.items()}
        return Manifest(self.files.difference(left_out), parts)

    def to_bytes(self) -> bytes:
        stored = {"generator": "pyfield", "files": sorted(self.files), "parts": self.parts}
        return f"{json.dumps(stored, indent=2)}\n".encode()
