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
