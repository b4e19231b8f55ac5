"""The field moves before Python arrives, and Python takes over unseen."""

import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from pyfield import catalog
from pyfield.distribution.manifest import Manifest
from pyfield.forces.presets import PRESETS
from pyfield.forces.sceneries import SCENERIES
from tests.browser.page_stage import SPIES, box, document, ink, screenshot
from tests.hosting import Host

PYTHON_FILE = r"/(pyodide|python|numpy|stdlib|engine)\.\w+\.(js|bin)$"
BODY = f'<p id="a" data-body="attract" data-feedback {box(400, 300)}></p>'


def python_requests(tab):
    return [url for url in tab.requests if re.search(PYTHON_FILE, url)]


def js(tab, script, given=None):
    start = "const field = await pyfield.ready;"
    return tab.page.evaluate(f"async (given) => {{ {start} {script} }}", given)


@pytest.mark.firefox
@pytest.mark.webkit
def test_a_lazy_page_moves_and_answers_without_python(open_page):
    tag = 'data-runtime="lazy" data-pointer data-render="links" data-click="burst"'
    button = '<button data-confetti="20" data-confetti-ticks="10">Go</button>'
    tab = open_page(document(BODY + button, tag), init_script=SPIES)
    stats = js(
        tab,
        """await until(async () => (await field.stats()).steps > 60);
        await field.set({ color: "tomato", shape: "star", count: 200 });
        await field.burst(100, 100, { count: 20, life: 6000 });
        document.querySelector("button").click();
        await pyfield.confetti({ particleCount: 30, ticks: 10 });
        await until(() => +a.style.getPropertyValue("--d") > 0);
        return field.stats();""",
    )
    assert (stats["python"], stats["particles"] > 200) == ("absent", True)
    assert ink(screenshot(tab)).mean() > 0.002
    assert (python_requests(tab), tab.warnings) == ([], [])


def test_a_lazy_page_reads_any_spelling_and_reports_mistakes_without_python(open_page):
    bodies = BODY + '<p id="b" data-body="Repel" data-strength="1,5"></p><p data-body="swril"></p>'
    bodies += '<h1 data-body="morph">Words</h1><p data-chapter data-render="vectors">Here</p>'
    tab = open_page(document(bodies, 'data-runtime="lazy" data-paused data-glow="off"'))
    tab.step(20)
    assert (tab.stats()["python"], python_requests(tab)) == ("absent", [])
    forces = [body["forces"] for body in tab.snapshot()["bodies"]]
    assert forces == [["attract"], ["repel"], [], ["morph"]]
    assert ['"swirl"' in warning for warning in tab.warnings] == [True]


def test_a_lazy_page_loads_python_for_a_formula(open_page):
    body = f'<p data-body="formula" data-fx="0.2" data-range="0" {box(400, 300)}></p>'
    tab = open_page(document(body, STILL))
    assert js(tab, GAIN) == pytest.approx(0.2, abs=1e-4)
    assert tab.stats()["python"] == "ready"


@pytest.mark.parametrize(
    ("on_body", "on_tag", "meant"),
    [('data-strenght="2"', "", '"strength"'), ("", 'data-rendr="links"', "data-render")],
)
def test_a_lazy_page_warns_of_a_misspelt_name(open_page, on_body, on_tag, meant):
    body = f'<p data-body="attract" {on_body}></p>'
    tab = open_page(document(body, f'data-runtime="lazy" data-paused {on_tag}'))
    tab.step()
    assert [meant in warning for warning in tab.warnings] == [True]


def test_other_libraries_attributes_leave_a_lazy_page_without_python(open_page):
    others = 'data-testid="a" data-bs-toggle="modal" data-target="#b" data-aos="fade" data-v-1f'
    body = f'<p data-body="attract" {others}></p>'
    tab = open_page(document(body, 'data-runtime="lazy" data-cfasync="false" data-nscript="x"'))
    tab.step()
    assert (tab.stats()["python"], python_requests(tab), tab.warnings) == ("absent", [], [])


def test_what_runs_goes_on_when_python_fails_to_load(browser, open_page, dist):
    with Host(dist) as host:
        host.intercept = lambda asked: "/pyodide." in asked.path and not asked.send_error(404)
        url = host.add("page.html", document(BODY))
        tab = open_page(url=url, init_script=SPIES, allow_errors=["404"])
        failure = js(tab, "return field.runPython('1').catch((error) => error.message)")
        assert "pyodide" in failure
        steps = tab.stats()["steps"]
        js(tab, "await until(async () => (await field.stats()).steps > given + 10)", steps)
        assert tab.stats()["python"] == "absent"
        assert len([error for error in tab.errors if error.startswith("pyfield")]) == 1


def scene(attributes, **options):
    first = f'<p id="a" {attributes} data-pair="#b" {box(120, 100, 80, 50)}></p>'
    second = f'<p id="b" {attributes} data-pair="#a" data-active {box(280, 200)}></p>'
    return [first + second if attributes else "", {"count": 150, "paused": True, **options}]


SCENES = {
    **{name: scene(f'data-body="{name}"') for name in catalog() if name != "formula"},
    **{f"preset {name}": scene(f'data-preset="{name}"') for name in PRESETS},
    **{f"scenery {name}": scene("", scenery=name) for name in SCENERIES},
    "modified": scene('data-body="spotlight resonate attract" data-when="fast" data-shaped'),
    "options": scene('data-body="sink" data-feedback', formation="accretion", edges="bounce"),
    "sized": scene('data-body="wall" data-range="90px"', size="2 5", damping=0.9, seed=7),
    **dict.fromkeys(("thinned", "grown"), scene('data-body="swirl"')),
    "narrowed": scene('data-body="swirl"', count=None),
    "confetti": scene("", render="trails"),
}
# All open and step together, as the browser would compose a frame of them all after each one.
OPEN = """window.fields = {};
  await Promise.all(Object.entries(given).map(async ([name, [html, options]]) => {
    const place = document.body.appendChild(document.createElement("div"));
    place.style = "position: absolute; left: 0; top: 0; width: 400px; height: 300px";
    place.innerHTML = html.replace(/(id="|#)(a|b)/g, `$1$2${document.body.children.length}`);
    fields[name] = await pyfield.mount(place, options);
  }));
  await fields.confetti.burst(200, 150, { count: 30, color: "#f00" });
  await fields.thinned.set({ count: 90, seed: 3, size: "3 6" });
  await fields.grown.set({ count: 700, formation: "lanes" });
  fields.narrowed.element.style.width = "250px";"""
STEP = """const states = {};
  await Promise.all(Object.entries(fields).map(async ([name, field]) => {
    await field.step(given);
    const { x, y, vx, vy } = await field.snapshot();
    states[name] = [[...x], [...y], [...vx], [...vy]];
  }));
  return JSON.stringify(states);"""


def stepped(tab):
    """As text, because Playwright takes seconds over so many numbers."""
    return json.loads(js(tab, STEP, 12))


@pytest.fixture(scope="module")
def runs(open_shared_page):
    """Each scene before and after a handover, and at the same steps with Python from the start."""
    tab = open_shared_page(document(tag='data-manual data-runtime="lazy"'))
    js(tab, OPEN, SCENES)
    before = stepped(tab)
    assert python_requests(tab) == []
    js(tab, "await fields.confetti.runPython('None')")
    after = stepped(tab)
    js(tab, "for (const field of Object.values(fields)) field.destroy();" + OPEN, SCENES)
    return before, after, stepped(tab), stepped(tab)


@pytest.mark.parametrize("name", SCENES)
def test_a_run_with_a_handover_matches_one_with_python_from_the_start(runs, name):
    before, after, *expected = (np.array(run[name]) for run in runs)
    np.testing.assert_allclose(before, expected[0], atol=2e-3)
    np.testing.assert_allclose(after, expected[1], atol=2e-2)


LAW = """from pyfield import force
from tuning import PUSH

GUST = np.loadtxt("wind.csv")

@force
def breeze(p, body):
    return PUSH + float(GUST) + 0 * p.x, 0 * p.y

@force
def sorter(p, body):
    return np.sort(p.x) * 0, 0 * p.y

@force
def root(p, body):
    return np.sqrt(p.x - 400), 0 * p.y

@pyfield.look(dots=False)
def rings(p, style):
    return pyfield.Points(p.x, p.y, 9, "#f00", 1)
"""
STILL = 'data-runtime="lazy" data-paused data-count="50" data-formation="none"'
GAIN = """const before = await field.snapshot();
  await field.step(1);
  const after = await field.snapshot();
  return Math.max(...after.vx.map((vx, i) => vx / 0.95 - before.vx[i]));"""


@pytest.fixture(scope="module")
def baked_site(dist, tmp_path_factory):
    site = tmp_path_factory.mktemp("baked")
    (site / "forces.py").write_text(LAW)
    (site / "tuning.py").write_text("PUSH = 0.125\n")
    (site / "wind.csv").write_text("0.125\n")
    environment = {**os.environ, "PYFIELD_DIST": str(dist)}
    command = [sys.executable, "-m", "pyfield", "bundle", "pyfield", "--bake", "forces.py"]
    said = subprocess.check_output(command, cwd=site, env=environment, text=True)
    assert "Baked: breeze, root, rings." in said
    assert "sort" in said.partition('"sorter", because')[2]
    return site


@pytest.fixture
def baked(baked_site, tmp_path):
    shutil.copytree(baked_site, tmp_path, dirs_exist_ok=True)
    with Host(tmp_path) as host:
        yield host


def breezy(host, tag):
    body = f'<p data-body="breeze" data-range="5000" {box(400, 300)}></p>'
    return host.add(f"{len(tag)}.html", document(body, f"{STILL} {tag}"))


def test_a_baked_law_runs_with_the_pyodide_files_deleted(open_page, baked, tmp_path):
    parts = Manifest.read(tmp_path / "pyfield").parts
    for name in parts["python"] + parts["lazy"]:
        (tmp_path / "pyfield" / name).unlink()
    for tag in ("", 'data-python="forces.py"'):
        tab = open_page(url=breezy(baked, tag))
        assert js(tab, GAIN) == pytest.approx(0.25, abs=1e-4)
        assert (python_requests(tab), tab.warnings) == ([], [])


def test_a_baked_look_is_drawn_and_a_baked_fault_is_reported_without_python(open_page, baked):
    body = f'<p data-body="root" data-range="0" {box(400, 300)}></p>'
    tab = open_page(url=baked.add("own.html", document(body, f'{STILL} data-render="rings"')))
    tab.step(2)
    assert ink(screenshot(tab)).mean() > 0.8 * 50 * np.pi * 9**2 / (1000 * 700)
    assert ['"root" gave NaN' in warning for warning in tab.warnings] == [True]
    assert python_requests(tab) == []


@pytest.mark.parametrize(
    ("name", "text", "tag"),
    [("tuning.py", "PUSH = 0.375", 'data-python="forces.py"'), ("wind.csv", "0.375", "")],
)
def test_a_bake_that_is_older_than_its_source_is_not_used(
    open_page, baked, tmp_path, name, text, tag
):
    (tmp_path / name).write_text(text)
    tab = open_page(url=breezy(baked, tag))
    assert js(tab, GAIN) == pytest.approx(0.5, abs=1e-4)
    (warning,) = tab.warnings
    assert f"{name} has changed since it was baked" in warning
    changed = Manifest.read(tmp_path / "pyfield").changed_sources(tmp_path / "pyfield")
    assert changed == [tmp_path / name]


def test_python_knows_a_baked_law_when_it_takes_over(open_page, baked, tmp_path):
    for name in ("forces.py", "tuning.py", "wind.csv"):
        (tmp_path / name).unlink()
    (tmp_path / "more data.txt").write_text("fetched")
    tab = open_page(url=breezy(baked, ""))
    assert tab.run_python("open('more data.txt').read()") == "fetched"
    assert js(tab, GAIN) == pytest.approx(0.25, abs=1e-4)


@pytest.mark.webkit
def test_a_calm_page_leaves_the_frames_to_the_worker_and_still_follows_its_elements(open_page):
    tab = open_page(document(BODY, 'data-runtime="lazy" data-count="300"'), init_script=SPIES)
    found = js(
        tab,
        """const steps = async () => (await field.stats()).steps;
        const sentIn = async (ms) => {
          const before = spy.frames;
          await sleep(ms);
          return spy.frames - before;
        };
        // A busy browser also sends nothing for a while, but then nothing moves either.
        const playsAlone = async () => {
          const [frames, before] = [spy.frames, await steps()];
          await until(async () => (await steps()) > before + 20);
          return spy.frames === frames;
        };
        await until(playsAlone);
        const alone = await sentIn(200);
        document.querySelector("style").sheet.insertRule("p { translate: 90px }");
        await until(async () => (await sentIn(100)) > 0);
        await until(playsAlone);
        field.pause();
        const paused = await steps();
        await sleep(200);
        return [alone, (await steps()) - paused];""",
    )
    assert found == [0, 0]
