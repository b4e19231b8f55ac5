"""The gallery's shelf of large pieces: their laws in CPython, and their pages."""

import json
import runpy
from html.parser import HTMLParser

import numpy as np
import pytest

from pyfield import Field
from tests.browser.playground_support import CLIPBOARD, PATIENCE_MS, PHONE, assert_usable, soon
from tests.hosting import ROOT

FOLDER = ROOT / "web/playground/million"
PIECES = {one["name"]: one for one in json.loads((FOLDER / "index.json").read_bytes())}
SMALL = {"width": 320, "height": 240}
# On a busy machine the count soon falls, so this keeps what the page said first.
NOTE_FIRST = """new MutationObserver(() => {
  const text = document.querySelector("#figures")?.textContent;
  if (text?.includes("particles")) window.first ??= text;
}).observe(document, { subtree: true, childList: true })"""
FIELD = "(await pyfield.mount('#scene > [data-field]'))"


def field_of(name, count, width=400, height=400):
    """With the physics of the piece's own markup. Also gives its body, and its file's names."""
    names, given, parser = runpy.run_path(str(FOLDER / f"{name}.py")), {}, HTMLParser()
    parser.handle_starttag = lambda _, attributes: given.update(attributes)
    parser.feed((FOLDER / f"{name}.html").read_text("utf-8"))
    options = {key: given[f"data-{key}"] for key in ("formation", "edges", "damping")}
    field = Field(width, height, count=count, **options)
    return field, field.add_body(name, rect=(0, 0, width, height)), names


def test_the_galaxy_keeps_two_arms_that_its_stars_pass_through():
    field, _, law = field_of("galaxy", 3000)

    def survey():
        """Each star's radius and angle, in the plane of the disc and turning with the arms."""
        p = field.particles
        z = (p.x - 200 + 1j * (p.y - 200)) * np.exp(-1j * law["ROLL"]) / law["extent"](field)
        z = (z.real + 1j * z.imag / law["TILT"]) * np.exp(-1j * law["SPIN"] * field.steps / 60)
        return abs(z), np.angle(z)

    def strength(arms):
        r, angle = survey()
        wave = np.exp(1j * arms * (angle - law["TWIST"] * np.log(r + 0.12)))
        return abs(wave[(r > 0.2) & (r < 0.7)].mean())

    # Ovals of r = a(1 + e cos 2(θ − k ln(a + c))) crowd by 2ek·a/(a + c), and the mean is half.
    expected = law["OVAL"] * law["TWIST"] * 0.45 / (0.45 + 0.12)
    field.step(60)
    r, before = survey()
    assert strength(2) == pytest.approx(expected, rel=0.3)
    field.step(1500)
    assert strength(2) == pytest.approx(expected, rel=0.3)
    assert max(strength(1), strength(3)) < expected / 3
    moved = abs(np.angle(np.exp(1j * (survey()[1] - before))))
    inner, outer = (np.median(moved[abs(r - at) < 0.05]) for at in (0.3, 0.7))
    assert inner > 1.5 * outer > 1


def test_physarum_gathers_into_veins_that_lead_home():
    field, _, _ = field_of("physarum", 10_000, 300, 300)

    def unevenness():
        """The variance of the cells in a ring, by angle, over their mean. By chance it is 1."""
        z = field.particles.x - 150 + 1j * (field.particles.y - 150)
        ring = z[(abs(z) > 40) & (abs(z) < 50)]
        counts = np.histogram(np.angle(ring), 60, (-np.pi, np.pi))[0]
        return counts.var() / counts.mean()

    field.step(1)
    assert unevenness() < 2
    field.step(150)
    assert unevenness() > 15
    p = field.particles
    assert np.mean((150 - p.x) * p.vx + (150 - p.y) * p.vy > 0) > 0.8


def test_particle_life_wraps_its_species_in_order():
    field, _, _ = field_of("life", 1000, 500, 200)
    field.step(200)
    p = field.particles
    z = p.x + 1j * p.y
    to_nucleus = abs(z[:, None] - z[p.species == 0])
    # The fifth nearest, as a cell has many.
    depth = np.sort(to_nucleus)[:, 4]
    layers = [np.median(depth[(p.species == one) & (p.season == 0)]) for one in range(5)]
    assert layers == sorted(layers)
    # Spread evenly, the fifth nearest of 200 would be this far.
    assert layers[1] < 0.5 * np.sqrt(5 * 500 * 200 / 200 / np.pi)
    speed = np.hypot(p.vx, p.vy)
    assert np.median(speed[p.season == 1]) > 2 * np.median(speed[p.season == 0])


def test_grains_fill_the_ink_evenly_and_return_to_it():
    field, body, _ = field_of("grains", 4000)
    picture = np.zeros((40, 40, 4), np.uint8)
    picture[10:30, 5:10] = picture[10:30, 20:35] = 255
    body.set_shape(picture)
    bars = (75, 25), (275, 75)

    def in_each_bar():
        p = field.particles
        x, y = p.x[p.flight == 0], p.y[p.flight == 0]
        return [np.mean((abs(x - at) < half + 2) & (abs(y - 200) < 102)) for at, half in bars]

    field.step(150)
    assert in_each_bar() == pytest.approx([0.25, 0.75], abs=0.08)
    assert 0 < np.mean(field.particles.flight > 0) < 0.4
    field.burst(275, 200, radius=200, power=40)
    field.step(8)
    assert sum(in_each_bar()) < 0.6
    field.step(200)
    assert sum(in_each_bar()) > 0.97


def first_figures(tab):
    return tab.page.wait_for_function("window.first", timeout=PATIENCE_MS).json_value()


@pytest.mark.parametrize("name", PIECES)
def test_a_piece_runs_on_the_gpu_without_python(open_on_gpu, name):
    tab = open_on_gpu(url=f"million/{name}.html?count=500&engine=gpu", viewport=SMALL)
    soon(tab.page.locator("#figures")).to_have_text("500 particles on the GPU.")
    tab.page.evaluate(f"async () => ({FIELD}.pause(), {FIELD}.step(2))")
    stats = tab.page.evaluate(f"async () => {FIELD}.stats()")
    assert (stats["engine"], stats["particles"], stats["python"]) == ("gpu", 500, "absent")
    assert stats["kernels"][name]["path"] == "kernel"
    assert tab.page.text_content("#python pre") == (FOLDER / f"{name}.py").read_text("utf-8")
    assert tab.warnings == []
    tab.close()


def test_a_gpu_in_software_is_passed_over(open_on_gpu):
    tab = open_on_gpu(url="million/life.html", viewport=SMALL, init_script=NOTE_FIRST)
    count, why = PIECES["life"]["counts"]["cpu"], "the GPU is simulated in software"
    assert first_figures(tab) == f"{count:,} particles on the CPU, because {why}."
    assert tab.warnings == []
    tab.close()


def test_a_phone_with_no_gpu_gets_a_count_for_its_cpu(open_page):
    phone = {"viewport": PHONE, "screen": PHONE, "is_mobile": True, "has_touch": True}
    phone |= {"permissions": CLIPBOARD, "init_script": NOTE_FIRST}
    tab = open_page(url="million/grains.html", reduced_motion="reduce", **phone)
    page, count = tab.page, PIECES["grains"]["counts"]["cpu"] // 2
    assert first_figures(tab).startswith(f"{count:,} particles on the CPU, because")
    soon(page.get_by_role("button", name="Pause")).to_have_attribute("aria-pressed", "true")
    assert_usable(page)
    page.get_by_role("button", name="Copy Python").press("Enter")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == (FOLDER / "grains.py").read_text("utf-8")
    assert tab.warnings == []

    page.emulate_media(reduced_motion="no-preference")  # Settling takes seconds.
    for typed, shown in ((" 2 000 ", 2000), ("<b>lots", count)):
        page.get_by_label("Count").fill(typed)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        assert first_figures(tab).startswith(f"{shown:,} particles on the CPU")
    soon(page.get_by_role("alert")).to_contain_text("<b>lots")


def test_slow_frames_take_the_count_down_to_the_cpu(open_page):
    page = open_page('<link rel="icon" href="data:,">').page
    ladder = """async (rate) => {
      const { firstChoice, fewer, isSlow } = await import("/web/playground/million/counts.js");
      const counts = { gpu: 1e6, cpu: 4e4 }, all = [firstChoice(counts, "gpu")];
      while (isSlow(rate, 1000 / rate) && all.length < 9) all.push(fewer(counts, all.at(-1), rate));
      return [...new Set(all.map(({ engine, count }) => `${engine} ${count / 1000}`))].join();
    }"""
    assert page.evaluate(ladder, 60) == "gpu 1000"
    assert page.evaluate(ladder, 30) == "gpu 1000,gpu 500,gpu 250,gpu 125,cpu 40,cpu 20,cpu 10"
    assert page.evaluate(ladder, 5) == "gpu 1000,gpu 250,gpu 125,cpu 40,cpu 10"


def test_the_gallery_shows_pictures_and_starts_no_piece(open_page):
    tab = open_page(url="gallery.html?q=million")
    links = tab.page.locator("#a-million-particles a")
    soon(links).to_have_count(len(PIECES))
    assert links.evaluate_all("(all) => all.every((a) => a.querySelector('img').naturalWidth)")
    fetched = {url.rpartition("/")[2] for url in tab.requests if "/million/" in url}
    assert fetched == {f"{name}.webp" for name in PIECES}
