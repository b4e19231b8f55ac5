"""The package, installed outside the checkout, gives a folder that runs a page."""

import os
import shutil
import subprocess
import sys
import venv
from urllib.request import urlopen

import pytest

from pyfield.distribution.server import Mount, Server
from tests.browser.hosting_support import assert_field_runs, page_with
from tests.hosting import ROOT, build

SOURCES = [
    "pyfield",
    "web",
    "LICENSE",
    "docs",
    "README.md",
    ".gitignore",
    ".npmrc",
    "*.json",
    "*.toml",
    "*.py",
]


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True)


def built_wheel(folder):
    return next(build(folder).glob("pyfield-*.whl"))


def git_url(folder):
    """A repository of the work tree as it is now, committed or not."""
    folder.mkdir()
    for path in (path for pattern in SOURCES for path in ROOT.glob(pattern)):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / path.name)
    run("git", "init", "--quiet", cwd=folder)
    run("git", "add", ".", cwd=folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    run("git", *author, "commit", "--quiet", "--no-gpg-sign", "-m", "Test", cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.timeout(400)
@pytest.mark.usefixtures("dist")  # fills the build's cache
@pytest.mark.parametrize("source", [built_wheel, pytest.param(git_url, marks=pytest.mark.slow)])
def test_bundle_and_serve(open_page, tmp_path, monkeypatch, source):
    monkeypatch.setenv("PYFIELD_BROTLI_QUALITY", "4")
    for name in ("PYFIELD_DIST", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    venv.create(tmp_path / "venv")
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv", "install", "--no-compile"]
    run(*pip, source(tmp_path / "source"), cwd=tmp_path)
    shutil.rmtree(tmp_path / "source")
    monkeypatch.setenv("PATH", str(scripts))  # from here on there is no Node

    site = tmp_path / "site"
    run("pyfield", "bundle", site / "pyfield", cwd=tmp_path)
    (site / "index.html").write_text(page_with())
    with Server({"/": Mount(site)}) as server:
        assert_field_runs(open_page(url=server.url))

    command = ["pyfield", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().split()[-1]
            assert b"pyfield" in urlopen(url).read()
            loader = urlopen(f"{url}pyfield/pyfield.js").read()
            assert loader == (site / "pyfield/pyfield.js").read_bytes()
        finally:
            process.terminate()
