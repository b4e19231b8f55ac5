"""Python on the stage. A Run that drops a force restarts Python, so most texts keep `mine`."""

import io
import re
import zipfile

import pytest

from tests.browser.playground_support import DESKTOP, Stage, soon

SCENE = """<script src="pyfield/pyfield.js" defer data-count="300" data-formation="none"></script>
<div class="piece card" style="left: 50%; top: 50%" data-body="mine" data-range="0">Mine</div>"""
PUSH = "@force\ndef mine(p, body):\n    return {} - p.vx, 0 * p.vy\n"
ANY_ORIGIN = {"Access-Control-Allow-Origin": "*"}


@pytest.fixture(scope="module")
def stage(open_shared_page):
    stage = Stage(open_shared_page(url="stage.html#python", viewport=DESKTOP).page)
    stage.press("Pause")
    stage.write("HTML", SCENE)
    return stage.booted()


def mean_vx(stage):
    stage.field("step(2)")
    return stage.field("runPython('field.particles.vx.mean()')")


def marked_line(stage):
    return stage.page.locator("#python-editor .cm-lintRange-error")


def test_a_force_acts_and_is_changed_with_no_restart(stage):
    warnings = stage.page.locator("#html-problems")
    soon(warnings).to_contain_text('"mine" is not a known force')
    stage.write("Python", PUSH.format(2))
    soon(warnings).to_have_text(
        """Line 2: "mine" is in this scene's Python. Press Run to use it."""
    )
    stage.run()
    soon(warnings).to_be_empty()
    assert mean_vx(stage) == pytest.approx(2, rel=0.1)
    soon(stage.output).to_contain_text("mine runs as a WebAssembly SIMD kernel")

    steps = stage.field("stats()")["steps"]
    stage.write("Python", PUSH.format(-1))
    stage.page.keyboard.press("ControlOrMeta+Enter")
    soon(stage.page.locator("#running")).to_be_hidden()
    assert mean_vx(stage) == pytest.approx(-1, rel=0.1)
    assert stage.field("stats()")["steps"] == steps + 2


@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        (PUSH.format(1) + "x = 1\nif x\n    pass", "if x", "SyntaxError"),
        (
            PUSH.format(1) + "print('<b>hi</b>')\nx = 1 / 0\ny = 2",
            "x = 1 / 0",
            "<b>hi</b>ZeroDivisionError",
        ),
        (PUSH.format("p.nope"), "return p.nope - p.vx, 0 * p.vy", "mine is off"),
    ],
    ids=["syntax", "run", "law"],
)
def test_an_error_points_at_its_line(stage, source, line, message):
    stage.run(source)
    stage.field("step(1)")
    soon(stage.output).to_contain_text(message)
    assert "".join(marked_line(stage).all_text_contents()) == line


def test_each_run_starts_from_what_the_markup_makes(stage):
    law, body = PUSH.format(1), 'field.add_body("repel", rect=(0, 0, 9, 9))\n'
    for source, bodies in ((law + body, 2), (law + body, 2), (law, 1)):
        stage.run(source)
        soon(stage.output).to_contain_text("Finished")
        assert stage.field("runPython('len(field.bodies)')") == bodies


def test_a_run_that_fails_half_way_leaves_the_last_whole_one(stage):
    stage.run(f"SPEED = 1\n{PUSH.format('SPEED')}")
    stage.run(f"SPEED = 3\n{PUSH.format('2 * SPEED')}1 / 0")
    soon(stage.output).to_contain_text("ZeroDivisionError")
    assert mean_vx(stage) == pytest.approx(1, rel=0.1)


def test_particles_can_be_coloured_by_the_state_of_ones_own_force(stage):
    stage.run(PUSH.format(1).replace("@force", '@force(state={"age": 0})'))
    assert "age" in stage.page.locator("#field-color-by option").all_text_contents()


def add_wheel(server, name, source, requires=None):
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(f"{name}.py", source)
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n"
        needs = f"Requires-Dist: {requires}\n" if requires else ""
        archive.writestr(f"{name}-1.0.dist-info/METADATA", metadata + needs)
    return server.add(f"{name}-1.0-py3-none-any.whl", wheel.getvalue(), ANY_ORIGIN)


def test_micropip_finds_a_package_and_what_it_needs_in_an_index(stage, server):
    for url in (
        add_wheel(server, "gale", "from gust import SPEED", requires="gust>=1"),
        add_wheel(server, "gust", "SPEED = 4"),
    ):
        file = url.rpartition("/")[2]
        page = f'<!doctype html><a href="{url}">{file}</a>'
        headers = {**ANY_ORIGIN, "Content-Type": "text/html"}
        server.add(f"simple/{file.partition('-')[0]}/", page, headers)
    install = f'import micropip\nawait micropip.install("gale", index_urls="{server.url}simple")\n'
    stage.run(f"{install}import gale\n{PUSH.format('gale.SPEED')}")
    soon(stage.output).to_contain_text("Finished")
    assert mean_vx(stage) == pytest.approx(4, rel=0.1)


def test_a_wheel_installs_through_micropip(stage, server):
    url = add_wheel(server, "breeze", "SPEED = 3")
    stage.write("Python", "import breeze\n" + PUSH.format("breeze.SPEED"))
    stage.press("Package")
    box = stage.page.get_by_label("A pure-Python package")
    box.fill("PyField")
    box.press("Enter")
    soon(stage.page.get_by_role("alert")).to_contain_text("another project")
    box.fill(f" pip install {url} ")
    box.press("Enter")
    stage.run()
    assert mean_vx(stage) == pytest.approx(3, rel=0.1)


@pytest.mark.parametrize(
    "source",
    [
        PUSH.format(1) + "print('spinning')\nwhile True:\n    pass",
        "@force\ndef mine(p, body):\n    while True:\n        pass\n\nprint('spinning')",
    ],
    ids=["in the program", "in a law"],
)
def test_an_endless_loop_is_stopped_and_the_text_stays(stage, source):
    stage.write("Python", source)
    stage.press("Run")
    soon(stage.output).to_contain_text("spinning")
    stage.press("Step", "Stop")
    soon(stage.output).to_contain_text("started afresh")
    assert stage.read("Python") == source
    stage.run(PUSH.format(1))
    assert mean_vx(stage) == pytest.approx(1, rel=0.1)
    soon(stage.page.locator("#stats")).to_contain_text(re.compile(r"step \d"))


def test_a_force_that_the_text_no_longer_declares_is_gone(stage):
    stage.run(PUSH.format(1))
    stage.run(PUSH.format(1).replace("mine", "renamed"))
    soon(stage.page.locator("#html-problems")).to_contain_text('"mine" is not a known force')


def test_an_example_is_run_and_tried_on_the_selection(stage):
    """The gallery's test compiles all the others."""
    name = "flower"
    stage.editor("Python")
    stage.page.locator(".pick").click()
    stage.choose("Example", name)
    stage.run()
    stage.press(f"Try {name} on the selection")
    stage.field("step(1)")
    assert stage.field("stats()")["kernels"][name]["path"] == "kernel"
