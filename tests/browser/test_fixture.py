"""The pytest fixture, as a user's project meets it."""

import os
import subprocess
import sys

TESTS = """
import asyncio

import pytest

TAG = '<script src="pyfield/pyfield.js" data-manual></script>'
PAGES = {
    "tag": (TAG + "<script>pyfield.mount(document.body, { count: 77 })</script>", None),
    "module": (
        '''<div id="card" style="height: 200px"></div><script type="module">
        import { mount } from "./pyfield/pyfield.mjs";
        setTimeout(() => mount("#card", { count: 77 }), 300)</script>''',
        "#card",
    ),
}


async def answer():
    return 42


@pytest.fixture
def own_loop():
    yield asyncio.run(answer())
    asyncio.run(answer())


@pytest.mark.parametrize("page", PAGES)
def test_a_field_that_a_script_mounts(open_field, tmp_path, page):
    html, selector = PAGES[page]
    (tmp_path / "index.html").write_text(f"<!doctype html><body>{html}")
    field = open_field(tmp_path / "index.html", field=selector)
    assert (field.stats()["particles"], field.stats()["steps"]) == (77, 0)
    field.step(3)
    assert field.stats()["steps"] == 3


def test_asyncio_after_the_browser(own_loop):
    assert asyncio.run(answer()) == own_loop


def test_the_browser_after_asyncio(pyfield_browser):
    with pyfield_browser.new_page() as page, page.expect_console_message():
        page.evaluate("console.log(1)")


def test_asyncio_last_of_all(own_loop):
    assert asyncio.run(answer()) == own_loop
"""


def test_it_finds_mounted_fields_and_leaves_asyncio_alone(dist, tmp_path):
    (tmp_path / "test_site.py").write_text(TESTS)
    environment = {**os.environ, "PYFIELD_DIST": str(dist)}
    command = [sys.executable, "-m", "pytest"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert "5 passed" in result.stdout
