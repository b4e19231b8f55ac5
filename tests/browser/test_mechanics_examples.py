"""Each example page, held to what it says it shows."""

import itertools
import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

from pyfield.testing.field_page import START_PAUSED
from tests.browser.playground_support import soon

EXAMPLES = Path(__file__).parents[2] / "web" / "examples"
G = 9.80665

SWAP_BODY = """async (file) => {
  const page = new DOMParser().parseFromString(await (await fetch(file)).text(), "text/html");
  page.querySelector(".stage").dataset.paused = "";
  document.body.replaceWith(page.body);
}"""


@pytest.fixture(scope="module")
def shared_tab(open_shared_page):
    tab = open_shared_page(url="examples/spring.html", init_script=START_PAUSED)
    tab.field = ".stage"
    tab.pause()
    assert 'data-move="drag spring"' in tab.page.locator("pre").inner_text()
    return tab


@pytest.fixture
def example(shared_tab):
    """The pages differ only in title and body, so one boot serves them all."""

    def show(name):
        shared_tab.page.mouse.move(0, 0)
        shared_tab.warnings.clear()
        shared_tab.page.evaluate(SWAP_BODY, f"{name}.html")
        shared_tab.pause()
        return shared_tab

    yield show
    shared_tab.page.mouse.up()
    assert shared_tab.warnings == []


def centers(tab, selector):
    boxes = [each.bounding_box() for each in tab.page.locator(selector).all()]
    return [np.array([b["x"] + b["width"] / 2, b["y"] + b["height"] / 2]) for b in boxes]


def drag(tab, start, by):
    tab.page.mouse.move(*start)
    tab.page.mouse.down()
    tab.page.mouse.move(*(start + by), steps=3)


def around_body(tab):
    """Each particle's distance from the first body, and its speed outward and around it."""
    shot = tab.snapshot()
    box = shot["bodies"][0]["rect"]
    x = np.array(shot["x"]) - box["x"] - box["width"] / 2
    y = np.array(shot["y"]) - box["y"] - box["height"] / 2
    d, vx, vy = np.hypot(x, y), np.array(shot["vx"]), np.array(shot["vy"])
    return d, (x * vx + y * vy) / d, (y * vx - x * vy) / d


def on_scene(tab, call):
    return tab.page.evaluate(f"async () => (await (await pyfield.mount('.stage')).scene()).{call}")


def test_index_lists_every_page_and_each_has_a_test():
    listed = json.loads((EXAMPLES / "index.json").read_text())
    assert sorted(entry["file"] for entry in listed) == sorted(
        p.name for p in EXAMPLES.glob("*.html")
    )
    tested = re.findall(r'example\("([\w-]+)"\)', Path(__file__).read_text())
    heads = set()
    for entry in listed:
        page = (EXAMPLES / entry["file"]).read_text(encoding="utf-8")
        assert f"<h1>{entry['title']}</h1>" in page
        assert entry["description"] in " ".join(page.split())
        assert entry["file"].removesuffix(".html") in tested
        heads.add(re.sub("<title>.*</title>", "", page.partition("<body>")[0]))
    assert len(heads) == 1


def test_firework_throws_mortal_particles_that_fall(example):
    tab = example("firework")
    tab.step(1)
    assert tab.stats()["particles"] == 320
    tab.page.evaluate("document.querySelector('[data-burst]').removeAttribute('data-burst-every')")
    tab.step(60)
    assert np.mean(tab.snapshot()["vy"]) > 0.5
    tab.step(45)
    assert tab.stats()["particles"] == 0


def test_black_hole_pulls_straight_in_and_harder_nearby(example):
    tab = example("black-hole")
    tab.step(20)
    d, outward, around = around_body(tab)
    near, far = (d > 120) & (d < 160), (d > 280) & (d < 320)
    assert outward[near].mean() < 2 * outward[far].mean() < 0
    assert abs(around[near].mean()) < 0.1 * -outward[near].mean()


def test_nebula_gathers_into_a_turning_cloud(example):
    tab = example("nebula")
    before = np.median(around_body(tab)[0])
    tab.step(600)
    d, _, around = around_body(tab)
    assert 30 < np.median(d) < 0.7 * before
    assert np.mean(around > 0) > 0.95


def test_tornado_opens_an_eye_and_spins_fast(example):
    tab = example("tornado")
    tab.step(600)
    d, _, around = around_body(tab)
    assert np.mean(d < 30) < 0.01
    assert np.median(around) > 3


def test_shockwave_kicks_what_is_near_the_click(example):
    tab = example("shockwave")
    (middle,) = centers(tab, ".stage")
    tab.page.evaluate(
        """async () => {
          const field = await pyfield.mount(".stage");
          addEventListener("pointerup", field.resume, { once: true });
          addEventListener("click", field.pause, { once: true });
        }"""
    )
    tab.page.mouse.click(*middle)
    shot, size = tab.snapshot(), tab.page.locator(".fill").bounding_box()
    d = np.hypot(np.array(shot["x"]) - size["width"] / 2, np.array(shot["y"]) - size["height"] / 2)
    speed = np.hypot(shot["vx"], shot["vy"])
    assert np.median(speed[(d > 100) & (d < 120)]) == pytest.approx(5, abs=1)
    assert speed[d > 250].max() < 1.5


def test_bouncing_badges_stay_in_their_box_and_apart(example):
    tab = example("bouncing-balls")
    start, box = centers(tab, ".ball"), tab.page.locator(".half").last.bounding_box()
    for _ in range(4):
        tab.step(90)
        now = centers(tab, ".ball")
        assert min(math.dist(*pair) for pair in itertools.combinations(now, 2)) > 63
        for x, y in now:
            assert box["x"] + 31 <= x <= box["x"] + box["width"] - 31
            assert box["y"] + 31 <= y <= box["y"] + box["height"] - 31
    assert all(math.dist(*pair) > 1 for pair in zip(start, now, strict=True))


def test_magnet_button_leans_toward_the_pointer_and_its_body_goes_along(example):
    tab = example("magnet-button")
    (home,), left = centers(tab, "button"), tab.snapshot()["bodies"][0]["rect"]["x"]
    tab.page.mouse.move(*(home + np.array([100, -50])))
    tab.step(150)
    assert centers(tab, "button")[0] - home == pytest.approx((40, -20), abs=0.5)
    assert tab.snapshot()["bodies"][0]["rect"]["x"] - left == pytest.approx(40, abs=0.5)
    tab.page.mouse.move(*(home + np.array([400, 0])))
    tab.step(150)
    assert centers(tab, "button")[0] == pytest.approx(home, abs=0.1)


@pytest.mark.firefox
def test_dragged_card_follows_the_hand_and_settles_at_home(example):
    tab = example("drag-and-release")
    tab.resume()
    (home,) = centers(tab, ".card")
    drag(tab, home, (220, -90))
    assert centers(tab, ".card")[0] - home == pytest.approx((220, -90), abs=1)
    tab.page.mouse.up()
    tab.page.wait_for_function("!document.querySelector('.card').getAnimations().length")
    tab.step(60)
    assert math.dist(centers(tab, ".card")[0], home) < 1


@pytest.mark.webkit
def test_spring_keeps_to_its_axis_and_returns_to_its_rest_length(example):
    tab = example("spring")
    tab.step(400)
    (peg,), (ball,) = centers(tab, "#peg"), centers(tab, ".ball")
    drag(tab, ball, (-120, 70))
    assert centers(tab, ".ball")[0] - peg == pytest.approx((60, 0), abs=1)
    tab.page.mouse.up()
    tab.step(400)
    assert centers(tab, ".ball")[0] - peg == pytest.approx((180, 0), abs=0.5)


def test_balls_trail_the_pointer_at_their_lengths(example):
    tab = example("trailing-ball")
    pointer = centers(tab, ".stage")[0] - (400, 120)
    tab.page.mouse.move(*pointer)
    tab.step(300)
    gaps = [math.dist(*pair) for pair in itertools.pairwise([pointer, *centers(tab, ".ball")])]
    assert gaps == pytest.approx([70, 80, 60], abs=1)


@pytest.mark.parametrize("name", ["magnet-button", "trailing-ball"])
def test_what_follows_the_pointer_also_takes_the_keyboard(example, name):
    tab = example(name)
    tab.step(1)
    start = centers(tab, "[data-move]")[0]
    tab.page.locator("[data-move]").first.press("Shift+ArrowUp")
    assert centers(tab, "[data-move]")[0] - start == pytest.approx((0, -60), abs=1)


def test_pills_that_fall_come_to_rest_on_one_another(example):
    tab = example("magnet-button")
    pill = """<div data-move="bounce" data-gravity="0.5" data-restitution="0.2" data-speed="0"
      style="width: 60%; height: 30px; border-radius: 99px"></div>"""
    tab.page.locator(".stage").evaluate("(stage, html) => stage.innerHTML = html", 3 * pill)
    tab.step(200)
    heights = [y for _, y in centers(tab, "[data-move]")]
    assert np.diff(heights) == pytest.approx([30, 30], abs=1)


def test_coupled_ball_is_towed_by_its_partner(example):
    tab = example("coupled-balls")
    a, b = centers(tab, ".ball")
    drag(tab, a, (-250, 0))
    tab.step(300)
    towing, towed = centers(tab, ".ball")
    assert towing == pytest.approx(a - (250, 0), abs=1)
    assert math.dist(towing, towed) == pytest.approx(180, abs=0.5)
    assert towed[0] < b[0] - 200


def test_ring_settles_into_an_equilateral_triangle(example):
    tab = example("spring-ring")
    tab.step(300)
    sides = [math.dist(*pair) for pair in itertools.combinations(centers(tab, ".card"), 2)]
    assert sides == pytest.approx([190] * 3, abs=0.5)


def test_projectile_is_one_parabola_in_both_modes(example):
    tab = example("projectile")
    tab.step(120)
    kinematic, dynamic, dragged = (m["now"]["position"] for m in on_scene(tab, "state()")["movers"])
    assert kinematic == pytest.approx([12, 0, 28 - 2 * G])
    assert dynamic == pytest.approx([12, 0, 28 - 2 * G])
    assert dragged[0] == pytest.approx(20 * (1 - math.exp(-0.6)), rel=1e-5)


def test_oscillator_follows_its_three_frequencies_and_can_be_orbited(example):
    tab = example("oscillator")
    tab.step(60)
    drag(tab, centers(tab, ".stage")[0], (-100, 50))
    state = on_scene(tab, "state()")
    expected = [4 * math.cos(1), 3 * math.sin(2), 3 + 1.5 * math.sin(3)]
    assert state["movers"][0]["now"]["position"] == pytest.approx(expected, abs=1e-3)
    assert (state["view"]["yaw"], state["view"]["pitch"]) == pytest.approx((70, 42))


@pytest.mark.parametrize("name", ["spring", "trailing-ball", "spring-ring", "coupled-balls"])
def test_on_a_small_phone_the_parts_stay_in_view_and_apart(example, shared_tab, name):
    shared_tab.page.set_viewport_size({"width": 320, "height": 640})
    try:
        tab = example(name)
        stage, parts = (tab.page.locator(css) for css in (".stage", ".ball, .card, .peg"))
        for steps in (1, 4, 10, 200):
            tab.step(steps)
            edge = stage.bounding_box()
            for box in (part.bounding_box() for part in parts.all()):
                assert edge["x"] <= box["x"] <= edge["x"] + edge["width"] - box["width"] + 0.1
            pairs = itertools.combinations(centers(tab, ".ball, .card, .peg"), 2)
            assert min(math.dist(*pair) for pair in pairs) > 48
    finally:
        shared_tab.page.set_viewport_size({"width": 1000, "height": 700})


def test_example_says_that_it_is_loading_and_why_it_failed(open_page):
    tab = open_page("", allow_errors=["."])
    tab.page.context.route("**/*.wasm*", lambda route: None)  # It is never answered.
    tab.page.goto(tab.page.url.rpartition("/")[0] + "/examples/spring.html")
    soon(tab.page.get_by_role("status")).to_contain_text("Fetching Python")
    soon(tab.page.locator(".caption")).to_be_hidden()
    tab.page.context.route("**/pyfield.js", lambda route: route.abort())
    tab.page.reload()
    soon(tab.page.get_by_role("status")).to_contain_text("did not load")


def test_under_reduced_motion_an_example_is_settled_and_plays_when_asked(open_page):
    tab = open_page(url="examples/spring-ring.html", reduced_motion="reduce")
    play, invitation = tab.page.get_by_text("Play", exact=True), tab.page.get_by_text("Drag me")
    soon(play).to_be_visible()
    sides = [math.dist(*pair) for pair in itertools.combinations(centers(tab, ".card"), 2)]
    assert sides == pytest.approx([190] * 3, abs=0.5)
    soon(invitation.first).to_be_hidden()
    play.click()
    soon(tab.page.locator(".card").first).to_have_attribute("tabindex", "0")
    tab.field = ".stage"
    tab.step(300)
    home = centers(tab, ".card")[0]
    drag(tab, home, (-100, 0))
    assert centers(tab, ".card")[0] - home == pytest.approx((-100, 0), abs=1)
    loaded = "[...document.fonts].filter((f) => f.status === 'loaded').map((f) => f.family)"
    assert tab.page.evaluate(loaded) == ["Inter", "JetBrains Mono"]
