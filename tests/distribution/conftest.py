import json

import pytest


@pytest.fixture
def make_build(tmp_path):
    """Make a small stand-in for a built drop-in folder from {name: text}."""

    def make(name, files):
        folder = tmp_path / name
        folder.mkdir()
        manifest = {"generator": "pyfield", "files": [*files, "manifest.json"]}
        for file, text in {**files, "manifest.json": json.dumps(manifest)}.items():
            (folder / file).write_text(text)
        return folder

    return make
