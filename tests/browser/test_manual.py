"""The examples in README.md and docs/ run.

A `python` block runs in CPython, after the earlier ones of its page. `html`, `js` and
`python browser` blocks run in order in one browser page, where scripts have `field` and `element`.
`no-run` after the language marks a fragment.
"""

import os
import re
import subprocess
import sys
import textwrap
from typing import NamedTuple

import pytest

from tests.hosting import ROOT

FENCE = re.compile(r"^( *)```(\w+)([^\n]*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
LOADER_TAG = re.compile(r"<script[^>]*pyfield\.js")
ELEMENT = '<div id="element" style="width: 400px; height: 200px"></div>'
BLANK_PAGE = f'<!doctype html><script src="pyfield/pyfield.js" data-count="300"></script>{ELEMENT}'

STARTS_PAUSED = "    assert field.stats()['steps'] == 240\n"

ADD_HTML = """async (html) => {
  document.body.append(document.createRange().createContextualFragment(html));
  await (await pyfield.mount()).step(2);
}"""
RUN_PYTHON = "async (source) => void (await (await pyfield.mount()).runPython(source))"
RUN_JS = """async (source) => {
  const AsyncFunction = (async () => {}).constructor;
  // The braces let an example declare a `field` of its own.
  const example = new AsyncFunction("field", "element", `{\\n${source}\\n}`);
  await example(await pyfield.mount(), document.getElementById("element"));
}"""


class Example(NamedTuple):
    kind: str
    line: int
    source: str


def read_examples(path):
    text = path.read_text(encoding="utf-8")
    for match in FENCE.finditer(text):
        _, language, flags, source = match.groups()
        if "no-run" not in flags:
            line = text.count("\n", 0, match.start()) + 1
            yield Example(language + flags.rstrip(), line, textwrap.dedent(source))


def pages_with(*kinds):
    for path in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        if examples := [example for example in read_examples(path) if example.kind in kinds]:
            yield pytest.param(path, examples, id=path.name)


@pytest.mark.parametrize(("path", "examples"), list(pages_with("python")))
def test_python_examples(path, examples, tmp_path):
    # Padded so that a traceback gives the page's own line numbers. A process of its own keeps the
    # forces that examples declare out of the other tests' catalog.
    script = ""
    for example in examples:
        script += "\n" * (example.line - script.count("\n")) + example.source
    (tmp_path / "example.py").write_text(script, encoding="utf-8")
    command = [sys.executable, "-W", "error", "example.py"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr.replace(str(tmp_path / "example.py"), str(path))


@pytest.mark.parametrize(("path", "examples"), list(pages_with("html", "js", "python browser")))
def test_browser_examples(path, examples, open_page):
    tab = None
    for kind, line, source in examples:
        print(f"running {path}:{line}")
        if kind == "html" and LOADER_TAG.search(source):
            if tab:
                tab.close()
            tab = open_page(f"<!doctype html>{source}{ELEMENT}")
            tab.page.evaluate("pyfield.ready.then(() => {})")
        else:
            tab = tab or open_page(BLANK_PAGE)
            if kind == "python browser":
                tab.page.evaluate(RUN_PYTHON, source)
            else:
                tab.page.evaluate(ADD_HTML if kind == "html" else RUN_JS, source)
        assert tab.warnings + tab.errors == [], f"{path}:{line}"


def test_the_example_of_the_pytest_fixture(dist, tmp_path):
    sources = {example.kind: example.source for example in read_examples(ROOT / "docs/testing.md")}
    (tmp_path / "index.html").write_text(sources["html"])
    (tmp_path / "test_example.py").write_text(sources["python pytest"] + STARTS_PAUSED)
    environment = {**os.environ, "PYFIELD_DIST": str(dist)}
    command = [sys.executable, "-m", "pytest"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "1 passed" in result.stdout, result.stdout
