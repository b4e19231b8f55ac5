import json

import pytest


@pytest.fixture
def make_build(tmp_path):
    """Make a small stand-in for a built drop-in folder from {name: text}."""

    def make(name, files):
        folder = tmp_path / name
        folder.mkdir()
        manifest = {"generator": "pyfield", "files": sorted([*files, "manifest.json"]), "parts": {}}
        listing = json.dumps(manifest, indent=2) + "\n"
        for file, text in {**files, "manifest.json": listing}.items():
            (folder / file).write_text(text)
        return folder

    return make
