"""Real React, in its development build, which reports every hydration mismatch on the console."""

import shutil
from pathlib import Path

import pytest

from tests.npm_app import install, lend, run

TAG = '<script src="/pyfield/pyfield.js" data-count="100" defer></script>'
PARTICLES = "async (target) => (await (await named.mount(target)).stats()).particles"


@pytest.fixture(scope="module")
def page_of(dist, server, tmp_path_factory):
    """Gives the HTML of a page, with one of react_app's pages rendered into it by the server."""
    app = install(tmp_path_factory.mktemp("react"), dist)
    lend(app, "react", "react-dom")
    shutil.copytree(Path(__file__).with_name("react_app"), app, dirs_exist_ok=True)
    flags = ["--bundle", "--jsx=automatic", "--log-level=error"]
    run(app, "esbuild", "client.jsx", "--outfile=client.js", "--format=esm", *flags)
    run(app, "esbuild", "server.jsx", "--outfile=server.cjs", "--platform=node", *flags)
    server.add("react-client.js", (app / "client.js").read_text(encoding="utf-8"))

    def html(name=None, scripts=""):
        served = run(app, "node", "server.cjs", name).strip() if name else ""
        return f"""<!doctype html><div id="served">{served}</div><div id="live"></div>
        <script type="module" src="/react-client.js"></script>{scripts}"""

    return html


@pytest.fixture(scope="module")
def hydrated(page_of, open_shared_page):
    tab = open_shared_page(page_of("components"))
    tab.page.evaluate("hydrate('components')")
    return tab


@pytest.fixture
def page(hydrated):
    yield hydrated.page
    hydrated.page.evaluate("showField(null); ready.length = errors.length = 0")


def show(page, /, **props):
    page.evaluate("showField", props)


def expect_particles(page, count):
    page.wait_for_function("ready.length", timeout=90_000)
    script = """async (count) => {
      for (let tries = 0; tries < 200; tries++) {
        if ((await ready.at(-1).stats()).particles === count) return true;
        await new Promise(requestAnimationFrame);
      }
    }"""
    assert page.evaluate(script, count)


def test_the_manuals_components_hydrate_and_run(hydrated):
    hydrated.page.locator("canvas[data-pyfield]").nth(1).wait_for(timeout=90_000)
    assert [hydrated.page.evaluate(PARTICLES, name) for name in (".hero", ".card")] == [800, 300]
    hydrated.page.click("button")
    assert hydrated.errors == hydrated.warnings == []


def test_options_change_in_place_and_other_props_reach_the_element(page):
    show(page, count=50, paused=True, className="wide", **{"as": "aside", "aria-label": "Sky"})
    expect_particles(page, 50)
    assert page.evaluate("ready[0].paused")
    assert set(page.evaluate("field.getAttributeNames()")) >= {"class", "aria-label"}
    assert not page.evaluate("field.hasAttribute('count')")
    show(page, count=70, **{"as": "aside"})
    expect_particles(page, 70)
    page.wait_for_function("!ready[0].paused")
    assert page.evaluate("[ready.length, ready[0].element.localName, errors]") == [1, "aside", []]


@pytest.mark.parametrize("props", [{}, {"page": True}], ids=["element", "page"])
def test_one_field_survives_strict_mode_and_goes_with_its_component(page, props):
    page.evaluate(
        "(props) => { showField(props); showField(null); }", props
    )  # gone before it starts
    show(page, count=40, **props)
    expect_particles(page, 40)
    assert page.evaluate("async () => [ready.length, (await ready[0].stats()).bodies]") == [1, 1]
    page.evaluate("window.canvas = ready[0].canvas; showField(null)")
    assert not page.evaluate("canvas.isConnected")
    assert page.evaluate("ready[0].stats().then(() => 'alive', () => 'gone')") == "gone"


def test_a_bad_option_is_reported_and_a_corrected_one_is_taken(page):
    show(page, cuont=30)
    page.wait_for_function("errors.length === 1", timeout=90_000)
    assert "cuont" in page.evaluate("errors[0]")
    show(page, count=30)
    expect_particles(page, 30)
    show(page, count=60, render="sparkles")
    page.wait_for_function("errors.length === 2")
    show(page, count=60, render="links")
    expect_particles(page, 60)


@pytest.fixture(scope="module")
def tagged(page_of, open_shared_page):
    """React's effects run before the deferred tag does, and hydration long after it."""
    early = '<script type="module">window.hadTag = !!window.pyfield; showBackdrop()</script>'
    return open_shared_page(page_of("markup", early + TAG))


def test_the_manuals_effect_and_the_module_both_use_a_deferred_tags_runtime(tagged):
    page = tagged.page
    assert page.evaluate("hadTag") is False
    page.evaluate("pyfield.ready.then(() => {})")
    assert [page.evaluate(PARTICLES, name) for name in ("#live > div", "#field")] == [500, 200]
    assert page.evaluate("async () => (await named.ready).id === (await pyfield.ready).id")
    assert sum("/worker." in worker.url for worker in page.workers) == 1
    assert tagged.errors == []


def test_server_rendered_fields_hydrate_after_their_canvases_have_arrived(tagged):
    page = tagged.page
    page.evaluate("""async () => {
      window.sections = [...document.querySelectorAll("[data-field]")];
      window.fields = await Promise.all([pyfield.ready, ...sections.map((s) => pyfield.mount(s))]);
      for (const field of fields) await field.step(30);
    }""")
    page.evaluate("hydrate('markup')")
    assert tagged.errors == []
    assert page.evaluate("sections.every((section) => section.isConnected)")
    assert page.evaluate("fields.every((field) => field.canvas.isConnected)")
