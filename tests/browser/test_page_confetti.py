"""Confetti and bursts from a call or a click, on a page with no other set-up."""

import re
from pathlib import Path

import numpy as np
import pytest

from pyfield.markup.colors import read_colors
from pyfield.mechanics.settings import PALETTE
from tests.browser.page_stage import HEIGHT, WIDTH, Stage, box

SOME = "await until(async () => (await field.stats()).particles > 0); field.pause()"
# No observer can answer between the two.
SCROLL_AND_CLICK = "card.scrollIntoView(); button.click()"


@pytest.fixture(scope="module")
def stage(open_shared_page):
    return Stage(open_shared_page)


def count_of(pixels, channel):
    others = np.delete(pixels, channel, axis=2).max(axis=2)
    return (pixels[..., channel] - others > 80).sum()


def test_confetti_needs_no_field_crosses_a_dialog_and_resolves_when_it_has_gone(stage):
    dialog = f'<dialog id="card" {box(0, 0, WIDTH, HEIGHT, "margin:0;border:0")}></dialog>'
    stage.show(dialog, "html { --brand: red }", mount=False)
    stage.js("""card.showModal();
      const still = { startVelocity: 3, gravity: 0, spread: 360, ticks: 240 };
      window.flight = pyfield.confetti({ ...still, colors: ["var(--brand)"] });
      await until(() => document.querySelector("canvas:popover-open"));
      await afterFrames(10);""")
    assert stage.frames_sent_in(300) <= 3  # The worker plays it alone.
    assert count_of(stage.pixels()[250:450, 400:600], 0) > 300
    stage.js("await flight; await afterFrames(3)")
    assert count_of(stage.pixels(), 0) == 0
    stage.js("window.field = await pyfield.mount()")
    assert stage.tab.stats()["particles"] == WIDTH * HEIGHT / 800
    assert stage.tab.warnings == []


def test_a_button_throws_confetti_from_itself_in_front_of_any_layer(stage):
    html = f"""<div style="height: 700px; background: white"></div>
      <button id="button" data-confetti="70" data-confetti-start-velocity="0" {box(180, 280)}
        data-confetti-gravity="0" data-confetti-colors="blue"></button>
      <button id="typo" data-confetti data-confetti-sprad="9" {box(400, 280)}></button>"""
    stage.show(html, count=0, layer="behind", paused=False)
    stage.page.click("#typo")
    stage.page.click("#button")
    stage.js(f"{SOME}; await field.step(3)")
    x, y, _, _ = stage.particles()
    assert (len(x), x.mean(), y.mean()) == pytest.approx((70, 200, 300), abs=8)
    assert count_of(stage.pixels(), 2) > 50
    assert [w for w in stage.tab.warnings if "data-confetti" in w and '"spread"' in w]


def test_confetti_is_left_out_when_motion_is_off_and_a_mistake_rejects(stage):
    stage.show(count=0)
    stage.js("await pyfield.confetti()")
    assert stage.tab.stats()["particles"] == 0
    stage.js("field.resume()")
    assert (
        "particleCount" in stage.failure("pyfield.confetti({ particleCount: 'lots' })")["message"]
    )


def test_a_plain_burst_takes_its_colours_in_turn_without_the_mechanics(stage):
    html = f"""<button id="button" data-burst="40" data-burst-color="red, blue" {box(480, 330)}>
      </button>"""
    stage.show(html, count=0, paused=False)
    for channel in (0, 2):
        stage.js(f"field.resume(); button.click(); {SOME}; await field.step(12)")
        assert stage.tab.stats()["particles"] == 40
        pixels = stage.pixels()
        assert count_of(pixels, channel) > 20 > count_of(pixels, 2 - channel)
        stage.tab.step(120)
    assert not [url for url in stage.tab.requests if "/motion." in url]
    stage.js(f"button.dataset.burstEvery = 1; field.resume(); {SOME}")


def show_below_the_fold(stage, on_button="", **options):
    html = f"""<div id="card" {box(0, 3000, 400, 300)}>
      <button id="button" {on_button} {box(180, 130)}></button></div>"""
    stage.show(html, mount=False)
    calm = {"count": 0, "formation": "none"}
    stage.js("window.field = await pyfield.mount(card, given)", calm | options)
    stage.js("await afterFrames(3)")


@pytest.mark.parametrize("count", ["40", "4e1"], ids=["plain", "read by the mechanics"])
def test_a_button_bursts_before_an_observer_has_seen_its_field(stage, count):
    show_below_the_fold(stage, f'data-burst="{count}"')
    stage.js(f"{SCROLL_AND_CLICK}; {SOME}")
    assert stage.js("return (await field.stats()).particles") == 40
    assert stage.tab.warnings == []


def test_a_field_takes_a_click_before_an_observer_has_seen_it(stage):
    show_below_the_fold(stage, click="burst")
    stage.js("await field.runPython('field.add_particles(x=[120], y=[150])')")
    stage.js(f"{SCROLL_AND_CLICK}; await until(async () => (await field.snapshot()).vx[0])")
    x = stage.js("await field.step(300); return (await field.snapshot()).x[0]")
    kick = 6 * (1 - 80 / 160)
    assert x == pytest.approx(120 - kick / (1 - 0.95), abs=0.1)


def test_the_pages_burst_palette_is_pythons():
    source = (Path(__file__).parents[2] / "web/page/observe/bursts.js").read_text()
    assert read_colors(re.search('PALETTE = "(.*?)"', source)[1]) == PALETTE


def test_a_fields_element_keeps_the_speed_and_damping_of_its_own_force(stage):
    html = """<div id="card" data-field data-body="spawn" data-speed="5" data-paused
      style="height: 99px"></div>"""
    stage.show(html, mount=False)
    stage.js("window.field = await pyfield.mount(card)")
    assert stage.python("field.options.speed") == 1
    assert stage.tab.warnings == []


@pytest.fixture(scope="module")
def lazy(open_shared_page):
    """Nothing that canvas-confetti takes may need Python."""
    stage = Stage(open_shared_page, "lazy")
    yield stage
    assert not [url for url in stage.tab.requests if "/pyodide." in url]


def thrown(stage, script):
    """Run calls of `confetti`, stop the pieces where they start, and count them."""
    stage.show(count=0, paused=False, speed=0)
    count = stage.js(f"""const {{ confetti }} = pyfield;
      const calm = {{ startVelocity: 30, spread: 360, gravity: 0 }};
      window.errors = [];
      for (const flight of [{script}].flat()) flight.catch(({{ message }}) => errors.push(message));
      await confetti({{ particleCount: 0 }});
      field.pause();
      return (await field.stats()).particles;""")
    assert stage.js("return errors") == stage.tab.warnings == []
    return count


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ("null", 50),
        ("{ particleCount: 37.5 }", 37),
        ("{ particleCount: -3 }", 0),
        ("{ particleCount: '12', angle: '60', origin: { x: '0.1', y: null } }", 12),
        ("{ ticks: 0, decay: 1.2, gravity: 900, scalar: 0, flat: 'yes' }", 50),
        ("{ useWorker: true, colors: [], shapes: [], origin: { x: 0, z: 1 }, drift: null }", 50),
        ("{ colors: Array.from({ length: 40 }, (_, i) => `#0000${i + 10}`) }", 50),
        ("{ count: 9, colours: 'red blue', shape: 'star', origin: [0.2, 0.2] }", 9),
    ],
)
def test_confetti_takes_what_canvas_confetti_takes(lazy, options, count):
    assert thrown(lazy, f"confetti({options})") == count


def test_overlapping_calls_of_a_few_emoji_never_run_out_of_shapes(lazy):
    script = """Array.from({ length: 60 }, (_, call) => confetti({ particleCount: 9,
      shapes: [call, call >> 1, call >> 3].map((n) => [..."🍎🍐🍊🍋🍌🍉🍇🍓"][n % 8]) }))"""
    assert thrown(lazy, script) == 540


def test_a_path_takes_the_pieces_colours_and_text_its_own(lazy):
    triangle = "confetti.shapeFromPath({ path: 'M0 10 L5 0 L10 10z' })"
    letter = "confetti.shapeFromText({ text: 'H', color: 'blue', fontFamily: `'None', serif` })"
    one = "...calm, startVelocity: 0, particleCount: 1, flat: true, scalar: 20, colors: ['FF0000']"
    thrown(
        lazy,
        f"""confetti({{ {one}, shapes: [{triangle}], origin: {{ x: 0.25 }} }}),
        confetti({{ {one}, shapes: [{letter}], origin: {{ x: 0.75 }} }})""",
    )
    lazy.tab.step(1)
    pixels = lazy.pixels()
    rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 2] > 80)
    assert columns.max() < 500
    # A triangle fills half of its box, and its weight lies two thirds of the way down.
    assert len(rows) / np.ptp(rows) / np.ptp(columns) == pytest.approx(0.5, abs=0.03)
    assert (rows.mean() - rows.min()) / np.ptp(rows) == pytest.approx(2 / 3, abs=0.03)
    assert count_of(pixels[:, 500:], 2) > 2000


HANGING = "{ startVelocity: 9, spread: 360, gravity: 0, ticks: 9000, colors: ['f00'] }"


@pytest.mark.parametrize("runtime", ["lazy", "stage"])
@pytest.mark.parametrize("stop", ["pyfield.confetti.reset()", "button.click()"])
def test_reset_and_a_pause_button_clear_confetti_and_resolve_its_call(
    request, browser, runtime, stop
):
    stage = request.getfixturevalue(runtime)
    stage.show('<button id="button" data-pause></button>', count=7, color="blue", paused=False)
    if runtime == "stage":
        stage.python("1")
    stage.js(f"""const flight = pyfield.confetti({HANGING});
      await until(async () => (await field.stats()).particles === 57);
      await afterFrames(3);
      {stop};
      await flight;
      await afterFrames(3);""")
    assert stage.tab.stats()["particles"] == 7
    assert count_of(stage.pixels(), 0) == 0
    stage.js(f"field.resume(); const flight = pyfield.confetti({HANGING}); {stop}; await flight")
    assert stage.tab.stats()["particles"] == 7
    stage.js("field.resume()")


def test_after_a_scripts_pause_the_call_resolves_only_when_its_pieces_have_gone(lazy):
    lazy.show(count=0, paused=False, speed=0)
    lazy.js(f"const flight = pyfield.confetti({{ ticks: 9 }}); {SOME}; await flight")
    assert lazy.tab.stats()["particles"] == 0


def test_z_index_puts_confetti_under_what_is_higher(lazy):
    cover = box(0, 0, 500, 700, "background:white;z-index:200")
    lazy.show(f"<div {cover}></div>", count=0, paused=False)
    lazy.js(f"pyfield.confetti({{ ...{HANGING}, zIndex: 100 }}); {SOME}; await field.step(30)")
    pixels = lazy.pixels()
    assert count_of(pixels[:, :500], 0) == 0 < count_of(pixels[:, 500:], 0)


def test_create_throws_within_a_canvas_and_leaves_it_alone(lazy):
    style = box(100, 100, 120, 120, "background:white;z-index:9")
    lazy.show(f'<main><canvas id="own" {style}></canvas></main>', mount=False)
    lazy.js(f"""window.cannon = pyfield.confetti.create(own, {{ resize: true, useWorker: true }});
      window.flight = cannon({HANGING});
      await until(() => canvasesIn(document.body).length === 2);""")
    while not count_of(pixels := lazy.pixels(), 0):
        lazy.js("await afterFrames(5)")
    assert count_of(pixels[100:220, 100:220], 0) == count_of(pixels, 0)
    lazy.js("cannon.reset(); await flight; own.getContext('2d'); await afterFrames(3)")
    assert count_of(lazy.pixels(), 0) == 0
    lazy.js("own.remove(); await until(() => !canvasesIn(document.documentElement).length)")
