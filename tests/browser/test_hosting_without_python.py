"""A folder from `pyfield bundle --no-python`."""

import os
import subprocess
import sys
from http import HTTPStatus

import pytest

from tests.browser.hosting_support import OUTCOME, page_with
from tests.hosting import Host

# "é" is one character only if both files are decoded by their coding lines.
LAW = """# coding: cp1252
from pyfield import force
from tuning import PUSH

@force
def breeze(p, body):
    return PUSH * len("é") + 0 * p.x, 0 * p.y
"""
TUNING = '# coding: latin-1\nPUSH = 0.25 * len("é")\n'
BREEZY = """<!doctype html><script src="pyfield/pyfield.js" data-python="forces.py" data-paused
data-count="50" data-formation="none" defer></script><p data-body="breeze" data-range="5000">Hi"""


@pytest.fixture(scope="module")
def host(dist, tmp_path_factory):
    site = tmp_path_factory.mktemp("no-python")
    (site / "forces.py").write_text(LAW, encoding="cp1252")
    (site / "tuning.py").write_text(TUNING, encoding="latin-1")
    command = ["-m", "pyfield", "bundle", "pyfield", "--no-python", "--bake", "forces.py"]
    environment = {**os.environ, "PYFIELD_DIST": str(dist)}
    subprocess.run([sys.executable, *command], cwd=site, env=environment, check=True)
    with Host(site) as own:
        yield own


def test_a_field_runs_and_what_needs_python_says_so(open_page, host):
    tab = open_page(url=host.add("plain.html", page_with()), allow_errors=["needs Python"])
    tab.resume()
    tab.page.wait_for_function("async () => (await (await pyfield.ready).stats()).steps > 40")
    assert (tab.stats()["python"], tab.errors, tab.warnings) == ("absent", [], [])
    asking = "pyfield.ready.then((field) => field.runPython('1')).catch((error) => error.message)"
    assert "needs Python" in tab.page.evaluate(asking)
    tab.pause()
    before = tab.snapshot()["x"]
    tab.step(2)
    assert tab.snapshot()["x"] != before
    assert [sent for sent in host.sent if sent.status >= 400] == []


def test_baked_files_are_decoded_as_python_does_and_run(open_page, host):
    tab = open_page(url=host.add("breezy.html", BREEZY))
    before = tab.snapshot()["vx"]
    tab.step(1)
    gains = [vx / 0.95 - old for old, vx in zip(before, tab.snapshot()["vx"], strict=True)]
    assert max(gains) == pytest.approx(0.25, abs=1e-4)
    assert tab.warnings == []


def test_missing_kernels_are_not_blamed_on_python(open_page, host, monkeypatch):
    def lose_kernels(request):
        if "/kernels." in request.path:
            request.reply(HTTPStatus.NOT_FOUND, b"", {})
        return "/kernels." in request.path

    monkeypatch.setattr(host, "intercept", lose_kernels)
    monkeypatch.setattr(host, "sent", [])
    tab = open_page(url=host.add("plain.html", page_with()), allow_errors=[""])
    assert ".bin is missing or damaged" in tab.page.evaluate(OUTCOME)
