import gzip
import hashlib
import json
import re
import zipfile

import pytest

LAZY = ("stdlib-rest.", "numpy-rest.", "micropip.")
FIXED_NAMES = {"pyfield.js", "pyfield.mjs", "manifest.json"}


@pytest.fixture
def folder(dist):
    return dist / "pyfield"


def originals(folder):
    return [
        path
        for path in folder.iterdir()
        if path.suffix not in (".gz", ".br", ".whl", ".ts", ".mts", ".txt")
    ]


def test_the_manifest_lists_exactly_the_folder(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    assert manifest["files"] == sorted(path.name for path in folder.iterdir())
    parts = manifest["parts"]
    assert sorted(name for part in parts.values() for name in part) == manifest["files"]
    assert parts["lazy"] == [name for name in parts["lazy"] if name.startswith(LAZY)] != []
    assert "pyfield.js" in parts["core"]
    assert not [name for name in parts["core"] if name.startswith(("pyodide.", "numpy"))]


def test_runtime_files_are_named_by_their_content_and_have_compressed_copies(folder):
    hashed = [path for path in originals(folder) if path.name not in FIXED_NAMES]
    assert len(hashed) >= 9
    for path in hashed:
        content = path.read_bytes()
        assert path.name.split(".")[-2] == hashlib.sha256(content).hexdigest()[:12]
        if path.suffix == ".bin":
            content = gzip.decompress(content)
        else:
            assert gzip.decompress((folder / f"{path.name}.gz").read_bytes()) == content
        assert (folder / f"{path.name}.br").stat().st_size < len(content)


def test_the_download_is_within_its_gzip_budget(folder):
    sizes = {
        path.name: path.stat().st_size for path in [*folder.glob("*.gz"), *folder.glob("*.bin")]
    }
    assert sizes["pyfield.js.gz"] <= 15_000
    python = json.loads((folder / "manifest.json").read_text())["parts"]["python"]
    first_visit = ("pyfield.js", "site.", "worker.", "kernels.", "common.", *python)
    assert sum(size for name, size in sizes.items() if name.startswith(first_visit)) <= 7_500_000


def test_the_module_tells_bundlers_to_leave_its_import_alone(folder):
    module = (folder / "pyfield.mjs").read_text(encoding="utf-8")
    (call,) = re.findall(r"await import\(([^)]*)\)", module)
    assert "@vite-ignore" in call
    assert "webpackIgnore: true" in call


def test_the_wheel_for_micropip_is_small_and_pure(folder):
    (wheel,) = folder.glob("pyfield-*-py3-none-any.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert "pyfield/browser/in-place.js" in names
    assert not [name for name in names if re.search(r"\.(so|wasm|bin|pyc)$|/distribution/", name)]
    assert wheel.stat().st_size < 600_000


@pytest.mark.parametrize(
    "notice",
    [
        "The pyfield authors",
        "Mozilla Public License Version 2.0",
        "PYTHON SOFTWARE FOUNDATION LICENSE",
        "Emscripten authors",
        "NumPy Developers",
        "micropip-",
    ],
)
def test_licences_travel_with_the_runtime(folder, notice):
    assert notice in (folder / "LICENSES.txt").read_text(encoding="utf-8")
