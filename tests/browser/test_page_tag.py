"""From the script tag to particles on screen. Each test here pays for a boot of its own."""

import pytest

from tests.browser.page_stage import SPIES, TAG, box, document, ink, screenshot, share_near


@pytest.mark.firefox
@pytest.mark.webkit
def test_particles_gather_at_an_attractor_and_leave_a_repeller(open_page):
    bodies = f"""
      <div data-body="attract" data-strength="1.2" {box(230, 330)}></div>
      <div data-body="repel" data-strength="1.2" {box(730, 330)}></div>"""
    tab = open_page(document(bodies, 'data-count="3000" data-paused'))
    tab.pause()
    before = ink(screenshot(tab))
    tab.resume()
    while tab.stats()["steps"] == 0:
        tab.page.wait_for_timeout(10)
    tab.step(120)
    tab.pause()
    after = ink(screenshot(tab))
    assert share_near(before, 750, 350, 100) > 0.005
    assert share_near(after, 250, 350, 80) > 2 * share_near(before, 250, 350, 80)
    assert share_near(after, 750, 350, 100) < 0.1 * share_near(before, 750, 350, 100)
    assert tab.warnings == []


CONTENT = (
    '<main><h1 id="title" data-body="attract">Hello</h1><p style="color: teal">Text</p></main>'
)
OPTIONS = 'data-count="200" data-seed="7" data-paused'
PLACES = {
    "head": f'<script src="pyfield/pyfield.js" {OPTIONS}></script><body>{CONTENT}',
    "end, as Notepad saves it": (
        "<BODY>\r\n"
        + CONTENT.replace('data-body="attract"', "DATA-BODY='\r\nATTRACT'")
        + f"\r\n<SCRIPT SRC=pyfield/pyfield.js {OPTIONS.upper()}></SCRIPT>"
    ),
    "deferred twice": f"{TAG.format(OPTIONS) * 2}<body>{CONTENT}",
    "injected": f"""<script>onload = () => {{
        const tag = document.createElement("script");
        tag.src = "pyfield/pyfield.js";
        Object.assign(tag.dataset, {{ count: 200, seed: 7, paused: "" }});
        document.head.append(tag);
      }}</script><body>{CONTENT}""",
}
AUTHORS_PAGE = """() => ({
  body: document.body.outerHTML,
  root: document.documentElement.getAttributeNames(),
  overflow: [document.documentElement.scrollWidth, document.documentElement.scrollHeight],
  title: document.getElementById("title").getBoundingClientRect().toJSON(),
})"""


def test_the_tag_gives_the_same_field_however_it_is_written_and_leaves_the_page_alone(open_page):
    runs = []
    for place, html in PLACES.items():
        tab = open_page(
            f"<!doctype html>{html}".encode("utf-16" if "Notepad" in place else "utf-8")
        )
        before = tab.page.evaluate(AUTHORS_PAGE)
        tab.page.wait_for_function("window.pyfield")
        tab.step(30)
        assert tab.page.evaluate(AUTHORS_PAGE) == before
        assert tab.page.locator("canvas").count() == 1
        runs.append(tab.snapshot())
        tab.close()
    assert len(runs[0]["x"]) == 200
    assert all(run == runs[0] for run in runs)


def test_python_follows_the_load_event_reports_progress_and_fades_in(open_page):
    listen = """<script>
      window.heard = [];
      addEventListener("DOMContentLoaded", () => pyfield.on("progress", (p) => heard.push(p)));
      addEventListener("load", () => (window.workersAtLoad = spy.workers.length));
    </script>"""
    tab = open_page(document(listen), init_script=SPIES)
    fade = tab.page.evaluate(
        "pyfield.ready.then((f) => f.canvas.getAnimations()[0].effect.getKeyframes())"
    )
    heard = tab.page.evaluate("until(() => pyfield.progress.phase === 'ready').then(() => heard)")
    assert tab.page.evaluate("workersAtLoad") <= 1
    assert [frame["opacity"] for frame in fade] == ["0", "1"]
    assert list(dict.fromkeys(step["phase"] for step in heard)) == ["download", "start", "ready"]
    assert [step["loaded"] for step in heard] == sorted(step["loaded"] for step in heard)
    assert heard[-1]["loaded"] == heard[-1]["total"] > 1_000_000
    assert tab.stats()["particles"] == pytest.approx(1000 * 700 / 800, rel=0.02)


def test_save_data_fetches_nothing_until_a_script_asks(open_page):
    saving = "Object.defineProperty(navigator, 'connection', { value: { saveData: true } })"
    tab = open_page(document("<div data-field>Hello</div>"), init_script=saving)
    tab.page.wait_for_timeout(400)
    assert [url.rpartition("/")[2] for url in tab.requests if "/pyfield/" in url] == ["pyfield.js"]
    assert tab.stats()["particles"] > 0


def test_the_tags_python_module_and_options_as_people_type_them(open_page, server):
    source = (
        "\ufefffrom pyfield import force\r\n\r\n"
        "@force()\r\ndef eastward(p, body):\r\n    return 0.25, 0.0\r\n\r\n"
        "field.add_particles(x=[500], y=[350])\r\n"
    )
    server.add("my-forces.py", source)
    options = """data-python=" my-forces.py " data-count="0" data-formation=" NONE " data-paused
      data-render="trials" data-colour="red" data-cfasync="false" """
    router = '<script>onload = () => history.replaceState(0, "", "/app/home/")</script>'
    tab = open_page(document(f'<div data-body="eastward" {box(480, 330)}></div>{router}', options))
    tab.step(1)
    assert tab.snapshot()["x"] == pytest.approx([500.25])
    assert tab.stats()["kernels"]["eastward"]["path"] == "kernel"
    render, colour = tab.warnings
    assert 'data-render="trials"' in render
    assert '"trails"' in render
    assert "data-colour is not an option; did you mean data-color?" in colour


def test_with_a_prefix_only_prefixed_markup_is_read(open_page):
    html = """<p id="ours" data-pf-body="attract" data-pf-range="far" data-strength="x">A</p>
      <p data-body="repel" data-move="x">B</p><div data-field>C</div><button data-pause>D</button>
      <div id="card" data-pf-field="card" data-pf-count="7" data-count="9">E</div>
      <button id="stop" data-pf-pause>Pause</button>"""
    tab = open_page(document(html, 'data-prefix="pf" data-count="12"'))
    state = tab.snapshot()
    assert (len(state["x"]), [body["element"] for body in state["bodies"]]) == (12, ["ours"])
    assert tab.page.evaluate("pyfield.mount(card).then((f) => f.stats())")["particles"] == 7
    assert tab.page.locator("canvas").count() == 2
    assert tab.page.locator("[aria-pressed]").get_attribute("id") == "stop"
    (warning,) = tab.warnings
    assert 'data-pf-range="far"' in warning


def test_the_module_starts_only_when_asked_and_a_broken_python_file_is_a_warning(open_page, server):
    tab = open_page("<!doctype html><div id='hero' style='height: 200px'></div>")
    names = tab.page.evaluate("import('/pyfield/pyfield.mjs').then((m) => Object.keys(m))")
    assert (
        " ".join(names) == "assemble confetti configure default dissolve fly mount on ready restart"
    )
    assert len([url for url in tab.requests if "/pyfield/" in url]) == 1
    found = tab.page.evaluate("""async () => {
      const { mount, ready } = await import("/pyfield/pyfield.mjs");
      const hero = await mount("#hero", { count: 50 });
      const canvases = [document, hero.element.shadowRoot].flatMap((root) => [
        ...root.querySelectorAll("canvas"),
      ]).length;
      return [(await hero.stats()).particles, canvases, (await ready).element];
    }""")
    assert found == [50, 1, None]
    tab.close()

    server.add("broken.py", "x = 1\ny = x / 0\n")
    tab = open_page(document(tag='data-python="broken.py" data-count="9"'))
    assert tab.stats()["particles"] == 9
    (warning,) = tab.warnings
    assert "broken.py" in warning
    assert "ZeroDivisionError: division by zero (line 2)" in warning


def test_a_runtime_that_cannot_load_leaves_the_page_whole_with_one_error(open_page):
    no_workers = "window.Worker = function () { throw new Error('workers are off') }"
    html = document(f"{CONTENT}<div data-field></div>")
    tab = open_page(html, init_script=no_workers, allow_errors=["workers are off"])
    message = tab.page.evaluate("pyfield.ready.catch((error) => error.message)")
    assert "workers are off" in message
    assert tab.errors == [message]
    assert tab.page.locator("canvas").count() == 0


def test_mount_draws_in_somebody_elses_pyodide(open_page, server, dist, stock_pyodide):
    wheel = f"{server.url}pyfield/{next((dist / 'pyfield').glob('*.whl')).name}"
    html = f'<!doctype html><div data-body="repel" data-strength="2" {box(480, 330)}></div>'
    tab = open_page(html, init_script=SPIES)
    program = f"""
import micropip
await micropip.install("{wheel}")
import pyfield
try:
    await pyfield.mount("#nowhere")
except ValueError as error:
    refusal = str(error)
field = await pyfield.mount(count=2000)
field.step(120)
f"{{field.count}} {{len(field.bodies)}} {{refusal}}"
"""
    result = tab.page.evaluate(
        """async ([url, program]) => {
          const { loadPyodide } = await import(`${url}pyodide.mjs`);
          const pyodide = await loadPyodide();
          await pyodide.loadPackage("micropip");
          const result = await pyodide.runPythonAsync(program);
          const field = await pyfield.ready;
          await until(async () => (await field.stats()).steps > 125);
          return result;
        }""",
        [stock_pyodide, program],
    )
    drawn = ink(screenshot(tab))
    assert result.startswith("2000 1 mount needs an element")
    assert tab.page.evaluate("spy.workers.length") == 0
    assert share_near(drawn, 500, 350, 100) < 0.1 * drawn.mean()
    assert tab.stats()["kernels"]["repel"]["path"] == "kernel"
    assert tab.run_python("print('hello'); field.count") == 2000
