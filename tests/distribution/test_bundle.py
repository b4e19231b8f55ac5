import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pyfield.distribution.bundle import bundle
from pyfield.distribution.cli import main
from pyfield.errors import PyfieldError

OLD_WORKER, NEW_WORKER = "worker.aaaaaaaaaaaa.js", "worker.bbbbbbbbbbbb.js"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def old(make_build):
    """A folder in use. As in a real one, its loader names the worker that it needs."""
    return make_build("old", {"pyfield.js": OLD_WORKER, OLD_WORKER: "old"})


@pytest.fixture
def new(make_build):
    return make_build("new", {"pyfield.js": NEW_WORKER, NEW_WORKER: "new"})


def test_the_command_writes_the_built_folder(dist, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PYFIELD_DIST", str(dist))
    target = tmp_path / "my sité" / "fx"
    main(["bundle", f"{target}/", "--precompressed"])
    assert contents(target) == contents(dist / "pyfield")
    assert '<script src="fx/pyfield.js" defer>' in capsys.readouterr().out


def test_the_default_folder_holds_each_file_once_in_15_mb(dist, tmp_path):
    bundle(dist / "pyfield", tmp_path)
    written = contents(tmp_path)
    manifest = json.loads(written["manifest.json"])
    assert sum(map(len, written.values())) <= 15e6
    assert set(written) == {
        name for name in contents(dist / "pyfield") if not name.endswith((".br", ".gz"))
    }
    assert manifest["files"] == sorted(written)
    assert sorted(name for part in manifest["parts"].values() for name in part) == sorted(written)


@pytest.mark.parametrize("precompressed", [False, True])
def test_a_folder_without_python_is_under_1_2_mb(dist, tmp_path, precompressed):
    bundle(dist / "pyfield", tmp_path, precompressed=True)
    bundle(dist / "pyfield", tmp_path, precompressed=precompressed, python=False)
    written = contents(tmp_path)
    manifest = json.loads(written["manifest.json"])
    assert sum(map(len, written.values())) < 1.2e6
    assert sorted(name for part in manifest["parts"].values() for name in part) == sorted(written)
    if precompressed:
        assert gzip.decompress(written["pyfield.js.gz"]) == written["pyfield.js"]
        assert "pyfield.js.br" not in written


FORCE = "from pyfield import force\n@force\ndef drift(p, body):\n    return {}, 0 * p.y\n"


@pytest.mark.parametrize(
    ("source", "flags", "message"),
    [
        (FORCE.format("np.sort(p.x)"), ["--no-python"], 'needs Python: "drift" cannot be baked'),
        (FORCE.format("p.x") + "field.step()", ["--no-python"], "needs Python: it uses the page"),
        (FORCE.format("p.x") + "# café", [], "forces.py cannot be decoded.*Save it as UTF-8"),
        ("# coding: klingon\n", [], "forces.py cannot be decoded.*klingon"),
    ],
)
def test_a_bake_that_could_not_work_is_refused(dist, tmp_path, source, flags, message):
    (tmp_path / "forces.py").write_text(source, encoding="cp1252")
    command = [sys.executable, "-m", "pyfield", "bundle", "fx", "--bake", "forces.py", *flags]
    environment = {**os.environ, "PYFIELD_DIST": str(dist)}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert re.search(message, result.stderr)
    assert not (tmp_path / "fx").exists()


def test_a_folder_of_version_0_1_0_is_updated_and_loses_its_copies(
    dist, tmp_path, monkeypatch, capsys
):
    names = ["manifest.json", "pyfield.js", "pyfield.js.br", "pyodide.e14d49ceca9b.wasm.gz"]
    for name in names:
        (tmp_path / name).write_text(json.dumps({"generator": "pyfield", "files": names}))
    monkeypatch.setenv("PYFIELD_DIST", str(dist))
    main(["bundle", str(tmp_path)])
    assert not [name for name in contents(tmp_path) if name.endswith((".br", ".gz"))]
    assert (tmp_path / "pyfield.js").read_bytes() == (dist / "pyfield/pyfield.js").read_bytes()
    assert "--precompressed" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["сайт", os.fsdecode(b"caf\xe9")], ids=["Cyrillic", "Latin-1"])
def test_a_name_that_the_terminal_cannot_show_is_no_error(dist, tmp_path, name):
    environment = {**os.environ, "PYFIELD_DIST": str(dist), "PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-m", "pyfield", "bundle", tmp_path / name]
    result = subprocess.run(command, env=environment, capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    assert (tmp_path / name / "pyfield.js").exists()


def test_ctrl_c_and_an_unknown_home_end_in_a_message(dist, tmp_path, monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setenv("PYFIELD_DIST", str(dist))
    monkeypatch.setattr(Path, "write_bytes", interrupt)
    for folder, status, message in [(tmp_path, 130, "interrupted"), ("~nouser/x", 2, "~nouser is")]:
        with pytest.raises(SystemExit) as ending:
            main(["bundle", str(folder)])
        assert ending.value.code == status
        assert message in capsys.readouterr().err


def test_an_update_removes_our_old_files_and_keeps_the_users(old, new):
    theirs = {"notes.txt": b"mine", "app.cccccccccccc.js": b"also mine"}
    for name, content in theirs.items():
        (old / name).write_bytes(content)
    bundle(new, old)
    assert contents(old) == contents(new) | theirs


@pytest.mark.parametrize("name", ["manifest.json", "pyfield.js"])
@pytest.mark.parametrize("text", ['{"name": "My app"}', "[]", "not JSON"])
def test_a_users_file_with_one_of_our_names_is_not_overwritten(new, tmp_path, name, text):
    target = tmp_path / "site"
    target.mkdir()
    (target / name).write_text(text)
    with pytest.raises(PyfieldError, match=f"{name} is in the way"):
        bundle(new, target)
    assert contents(target) == {name: text.encode()}


def test_a_manifest_cannot_have_files_outside_the_folder_deleted(old, new, tmp_path):
    outside = tmp_path / "precious.txt"
    outside.write_text("keep")
    files = ["pyfield.js", "manifest.json", "../precious.txt", str(outside), "..", ""]
    (old / "manifest.json").write_text(json.dumps({"generator": "pyfield", "files": files}))
    bundle(new, old)
    assert outside.read_text() == "keep"


@pytest.mark.parametrize("operation", ["write_bytes", "replace"])
@pytest.mark.parametrize("successes", range(3))
@pytest.mark.parametrize("failure", [OSError("disk full"), KeyboardInterrupt()], ids=repr)
def test_a_failure_at_any_point_leaves_a_whole_folder(
    old, new, monkeypatch, operation, successes, failure
):
    before, real, calls = contents(old), getattr(Path, operation), iter(range(successes))

    def fail_eventually(*arguments):
        if next(calls, None) is None:
            raise failure
        return real(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Path, operation, fail_eventually)
        with pytest.raises(type(failure)):
            bundle(new, old)
    assert (old / (old / "pyfield.js").read_text()).exists()
    if operation == "write_bytes":
        assert contents(old) == before
    bundle(new, old)
    assert contents(old) == contents(new)


def test_mistakes_end_in_a_message(dist, tmp_path, monkeypatch):
    (tmp_path / "page.html").touch()
    monkeypatch.setenv("PYFIELD_DIST", str(dist))
    with pytest.raises(SystemExit, match=r"page\.html is a file"):
        main(["bundle", str(tmp_path / "page.html")])
    with pytest.raises(SystemExit, match=r"typo\.html does not exist"):
        main(["serve", str(tmp_path / "typo.html")])
    monkeypatch.setenv("PYFIELD_DIST", str(tmp_path))
    with pytest.raises(SystemExit, match=r"dev\.py build"):
        main(["bundle", str(tmp_path / "pyfield")])
