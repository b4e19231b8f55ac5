"""What leaves the stage, by Export or by Copy, is what the stage shows."""

import json

import pytest

from tests.browser.playground_support import CLIPBOARD, DESKTOP, Stage, soon

CARD = '<div class="piece card" style="left: 50%; top: 50%" data-body="repel">One</div>'
PAGE = """<!doctype html><html lang="he" dir="rtl" class="paper">
<style>.paper body { background: #fff }</style><h1 data-body="attract">Hello</h1></html>"""
LOOK = """(element) => {
  const { color, direction, fontFamily, position } = getComputedStyle(element);
  const { backgroundColor } = getComputedStyle(document.body);
  return { color, direction, fontFamily, position, backgroundColor };
}"""
NO_RUNTIME = "window.pyfield = { mount() {} }"  # The tag leaves a page that has pyfield already.


@pytest.fixture(scope="module")
def stage(open_shared_page):
    stage = Stage(open_shared_page(url="stage.html", viewport=DESKTOP, permissions=CLIPBOARD).page)
    stage.press("Pause")
    return stage.booted()


def look_of(page, selector):
    return page.locator(selector).evaluate(LOOK)


def host(server, folder):
    for path in folder.rglob("*"):
        if path.is_file():
            server.add(f"{folder.name}/{path.relative_to(folder).as_posix()}", path.read_bytes())
    return f"{folder.name}/index.html"


def test_a_fragment_keeps_its_colours_and_font_and_takes_no_more_than_it_needs(
    stage, open_page, server, tmp_path
):
    stage.write("HTML", f"<style>body {{ background: #fff }}</style>{CARD}")
    shown = look_of(stage.frame, ".card")
    folder = stage.export(tmp_path)
    tab = open_page(url=host(server, folder), color_scheme="dark")
    page = tab.page
    assert [body["forces"] for body in tab.snapshot()["bodies"]] == [["repel"]]
    assert (tab.stats()["python"], tab.warnings) == ("absent", [])
    assert look_of(page, ".card") == shown
    assert page.evaluate("document.fonts.load('1em Inter').then(({ length }) => length)") == 1

    assert not (folder / "forces.py").exists()
    parts = json.loads((folder / "pyfield/manifest.json").read_text())["parts"]
    assert not {"python", "lazy", "tools", "precompressed"} & set(parts)
    assert sum(path.stat().st_size for path in folder.rglob("*")) < 1_400_000


@pytest.mark.parametrize(
    "part",
    [
        '<p data-body="formula" data-fx="sin(y)">Eddies</p>',
        '<div data-field><p data-move="drag">Drag</p></div>',
        '<div data-field data-inspect style="height: 99px">Later</div>',
    ],
    ids=["formula", "mechanics", "option"],
)
def test_markup_that_needs_python_takes_it_along_though_it_is_out_of_sight(stage, tmp_path, part):
    stage.write("HTML", f'<script src="pyfield.js"></script><p style="height: 300vh"></p>{part}')
    parts = json.loads((stage.export(tmp_path) / "pyfield/manifest.json").read_text())["parts"]
    assert ("python" in parts, "lazy" in parts) == (True, False)


def test_a_whole_page_looks_as_it_was_written(stage, open_page, server, tmp_path):
    written = look_of(open_page(PAGE, color_scheme="dark").page, "h1")
    assert (written["color"], written["direction"]) == ("rgb(0, 0, 0)", "rtl")
    stage.page.emulate_media(color_scheme="dark")
    stage.write("HTML", PAGE)
    assert look_of(stage.frame, "h1") == written
    url = host(server, stage.export(tmp_path))
    exported = open_page(url=url, color_scheme="dark", init_script=NO_RUNTIME).page
    assert look_of(exported, "h1") == written


PASTED = """<!doctype html><html lang="en"><head><meta charset="utf-8">
<noscript><img src="data:," alt=""><style>footer { display: none }</style></noscript>
<link rel="stylesheet" href="data:text/css,/* style.css */" >
<style>h1 { color: red } footer:last-child { color: blue } .card { width: 500px }</style>
<script src="/js/pyfield.js" data-python="mine.py" defer></script>
</head><body><style>h1 { color: green }</style><h1>Title</h1><footer>End</footer></body></html>"""


def test_a_pasted_page_keeps_its_cascade_and_is_exported_as_it_was_written(stage, tmp_path):
    stage.write("HTML", PASTED)
    soon(stage.frame.locator("h1")).to_have_css("color", "rgb(0, 128, 0)")
    soon(stage.frame.locator("footer")).to_have_css("color", "rgb(0, 0, 255)")
    soon(stage.frame.locator("footer")).to_be_visible()
    stage.choose("Add element", "card")
    assert stage.frame.locator(".piece").bounding_box()["width"] < 200

    written = stage.read("HTML").replace("/js/", "pyfield/").partition("<head>")[2]
    exported = (stage.export(tmp_path) / "index.html").read_text()
    assert exported.endswith(f'<link rel="stylesheet" href="stage-style.css">{written}')
    assert not (tmp_path / "style.css").exists()


def test_copied_markup_works_in_a_blank_page(stage, open_page):
    stage.write("HTML", CARD)
    stage.press("Copy")
    tab = open_page(stage.page.evaluate("navigator.clipboard.readText()"))
    assert [body["forces"] for body in tab.snapshot()["bodies"]] == [["repel"]]
    assert look_of(tab.page, ".card")["position"] == "absolute"


def test_a_manual_tag_with_nothing_to_mount_gets_the_field_that_the_stage_shows(stage):
    stage.write("HTML", '<script src="/js/pyfield.js" data-manual></script>')
    stage.press("Copy")
    copied = stage.page.evaluate("navigator.clipboard.readText()")
    assert copied == '<script src="/js/pyfield.js"></script>'


def test_python_that_has_not_run_is_exported_only_after_it_has(stage, tmp_path):
    stage.run("ran = 1")
    stage.write("Python", "1 / 0")
    stage.press("Export", "Run, then export")
    soon(stage.output).to_contain_text("ZeroDivisionError")
    shown = stage.export(tmp_path / "shown", "Export what is shown")
    assert (shown / "forces.py").read_text() == "ran = 1"
    stage.write("Python", "ran = 3")
    stage.press("Export")
    stage.run()
    soon(stage.banner).to_be_empty()
    stage.write("Python", "ran = 2")
    edited = stage.export(tmp_path / "edited", "Run, then export")
    assert (edited / "forces.py").read_text() == "ran = 2"
