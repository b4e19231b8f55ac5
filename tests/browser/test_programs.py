"""Programs in a page: what they are given, what they can reach, and when they count as done."""

import pytest

MAIN = """\ufefffrom __future__ import annotations
import asyncio, dataclasses, js
from pyodide.http import open_url, pyfetch
import gusts
from shapes import ring

@dataclasses.dataclass
class Settings:
    gain: float = 2

fetched = [
    await (await pyfetch("wind.json")).json(),
    await (await js.fetch("./wind.json")).text(),
    open_url("../app/wind.json").read(),
]
ran_as_script, turns = False, 0
if __name__ == "__main__":
    ran_as_script = True

while True:
    await asyncio.sleep(0.01)
    turns += 1
    1 / (turns > 0)
"""
FILES = {
    "main.py": MAIN.replace("\n", "\r\n"),
    "gusts.py": "from pyfield import force\n@force\ndef gust(p, body):\n    return 0.25, 0\n",
    "shapes/__init__.py": "from .sizes import RADIUS\n",
    "shapes/sizes.py": "RADIUS = 7\n",
    "shapes/ring.py": "from . import RADIUS\nNAME = 'größe'\n",
    "faulty.py": "x = 1\nx / 0\n",
    "wind.json": "[3]",
    "card.html": "<!doctype html><p>Mine",
    "logo.svg": "<!-- drawn by hand --><svg/>",
}
HTML = {"Content-Type": "text/html; charset=utf-8"}


def page(file):
    tag = f'<script src="pyfield/pyfield.js" data-python="{file}" data-count="0" data-paused>'
    return f'<!doctype html>{tag}</script><p data-body="gust">Gust</p>'


@pytest.fixture(scope="module")
def tab(open_shared_page, server):
    for name, text in FILES.items():
        server.add(f"app/{name}", text)
    return open_shared_page(page("app/main.py"), allow_errors=["404"])


def run(tab, source, values):
    return tab.page.evaluate(
        f"""async (source) => (await pyfield.ready).runPython(source, {{ globals: {values} }})
            .catch((error) => error.message)""",
        source,
    )


def test_a_file_imports_and_fetches_what_is_beside_it(tab):
    assert tab.run_python("[fetched, ring.RADIUS, ring.NAME]") == [[[3], "[3]", "[3]"], 7, "größe"]
    assert tab.stats()["kernels"]["gust"]["path"] == "kernel"
    assert "No module named 'absent'" in run(tab, "import absent", "{}")
    assert "division by zero (line 2 of faulty.py)" in run(tab, "import faulty", "{}")


@pytest.mark.parametrize("start", ["<!DOCTYPE html>", "<div id=app>", "\ufeff\r\n<script>"])
def test_the_page_that_a_host_sends_for_a_missing_file_is_not_that_file(tab, server, start):
    for name in ("gone.py", "gone/__init__.py", "gone.csv", "gone.svg"):
        server.add(f"app/{name}", start, HTML)
    assert "No module named 'gone'" in run(tab, "import gone", "{}")
    for name in ("gone.csv", "gone.svg"):
        assert "FileNotFoundError" in run(tab, f"open('{name}')", "{}")


def test_real_markup_is_read_and_so_is_a_file_that_is_only_labelled_as_html(tab, server):
    for name in ("card.html", "logo.svg"):
        assert tab.run_python(f"open('{name}').read()") == FILES[name]
    server.add("app/labelled.py", "# <b>\nN = 4", HTML)
    assert tab.run_python("import labelled\nlabelled.N") == 4


def test_a_host_s_page_in_place_of_the_file_is_a_warning(open_page, server):
    server.add("gone.py", "<div id=app>", HTML)
    tab = open_page(page("gone.py").replace("data-paused", 'data-paused data-runtime="lazy"'))
    tab.stats()
    assert 'data-python="gone.py" failed: the server answered with an HTML page' in tab.warnings[0]


def test_a_file_is_no_script_but_run_python_is(tab):
    assert tab.run_python("[ran_as_script, __name__]") == [False, "__main__"]


def test_an_endless_loop_runs_beside_the_field_and_its_fault_is_a_warning(tab):
    tab.run_python("seen = turns\nwhile turns < seen + 3: await asyncio.sleep(0.01)")
    assert tab.warnings == []
    tab.run_python("turns = -9\nwhile turns == -9: await asyncio.sleep(0.01)")
    tab.stats()
    (warning,) = tab.warnings
    assert '"app/main.py" failed: ZeroDivisionError: division by zero (line 23)' in warning


def test_globals_arrive_as_python_values(tab):
    values = """{ a: Float32Array.of(1, 2.5, 4).subarray(1), pixels: Uint8ClampedArray.of(255),
      deep: new Proxy({ list: [1, null, "é", true], n: Int16Array.of(-3) }, {}), far: -Infinity,
      map: new Map([[1, 2]]), day: new Date(0) }"""
    source = "a *= 2\n[repr(each) for each in (a, pixels, deep, far, map, day)]"
    assert run(tab, source, values) == [
        "array([5., 8.], dtype=float32)",
        "array([255], dtype=uint8)",
        "{'list': [1, None, 'é', True], 'n': array([-3], dtype=int16)}",
        "-inf",
        "{1: 2}",
        "'1970-01-01T00:00:00.000Z'",
    ]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("{ a: { b: document.body } }", "globals.a.b (HTMLBodyElement) cannot be passed"),
        ("{ a: ((list) => (list.push(list), list))([]) }", "globals.a.0 contains itself"),
        ("{ 'max-speed': 1 }", '"max-speed" in globals cannot be the name'),
        ("{ field: 1 }", "would hide the field"),
        ("[1]", "must be an object"),
    ],
)
def test_globals_that_cannot_be_passed_are_named(tab, values, message):
    assert message in run(tab, "1", values)


def test_a_file_that_never_ends_is_not_waited_for(open_page, server):
    server.add("waits.py", FILES["gusts.py"] + "import asyncio\nawait asyncio.Event().wait()")
    tab = open_page(page("waits.py"))
    assert tab.stats()["kernels"]["gust"]["path"] == "kernel"
    (warning,) = tab.warnings
    assert 'data-python="waits.py" is still running' in warning
