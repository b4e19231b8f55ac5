"""What a page asks for shows, and a call sees the page as it is."""

import numpy as np
import pytest

from tests.browser.page_stage import Stage, box, ink

NIGHT = (2, 6, 23)
PHOTO = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='9' height='9'"
    " style='background:rgb(2,6,23)'/%3E"
)
TALL = "min-height: 100vh"
DARK = f"{TALL}; background: #020617"
COVER = "position: absolute; inset: 0; width: 100%; height: 100%"
SECTIONS = {
    "empty": f'<div style="{DARK}"></div>',
    "nested": f'<div style="background: white"><main><div style="{DARK}">Hi</div></main></div>',
    "photo": f"""<header style="position: relative; {TALL}"><img src="{PHOTO}" style="{COVER}">
      <div style="position: relative"><b>Hi</b></div></header>""",
    "far down": f'<div style="height: 3000px"></div><section style="{DARK}"><b>Hi</b></section>',
}
# The check for a covered field comes 1.5 s after it starts. This makes it come at once.
HURRIED = """window.realTimeout ??= setTimeout;
  window.setTimeout = (act, ms) => realTimeout(act, given && ms === 1500 ? 100 : ms);"""


@pytest.fixture(scope="module")
def stage(open_shared_page):
    return Stage(open_shared_page, "lazy")


@pytest.mark.parametrize("kind", SECTIONS)
def test_a_scenery_shows_over_the_backgrounds_of_sections(stage, kind):
    stage.show(SECTIONS[kind], "* { color: transparent }", scenery="snow", count=None)
    stage.js("scrollTo(0, 9999); await field.step()")
    drawn = ink(stage.pixels(), NIGHT)
    assert 0.001 < drawn[:350].mean() < 0.2
    assert 0.001 < drawn[350:].mean() < 0.2
    stage.js("await field.set({ scenery: null }); await field.step()")
    assert not ink(stage.pixels(), NIGHT).any()


@pytest.mark.parametrize(
    ("html", "options", "warns"),
    [
        ("", {}, True),
        ("", {"scenery": "snow"}, False),
        ("", {"count": 0}, False),
        ("<button data-confetti>Go</button>", {}, False),
        ("<button data-burst>Go</button>", {}, False),
    ],
)
def test_a_covered_field_warns_only_if_nothing_of_it_is_seen(stage, html, options, warns):
    stage.js(HURRIED, True)
    stage.show(f'<div style="{DARK}">{html}</div>', **options)
    stage.js(f"await afterFrames(3); await sleep(1500); {HURRIED}", False)
    assert ["cover this whole field" in warning for warning in stage.tab.warnings] == [True] * warns


def test_a_field_above_the_page_shows_a_burst_in_a_dialog(stage):
    style = box(0, 0, 600, 400, "margin:0;border:0")
    stage.show(f'<dialog id="card" {style}></dialog>', count=0, layer="above", color="red")
    stage.js("card.showModal(); await field.burst(300, 200, { count: 300 }); await field.step(8)")
    assert ink(stage.pixels()[9:390, 9:590]).sum() > 300


def middle_of_the_cloud(stage):
    stage.js("await afterFrames(3); await field.stats(); await afterFrames(2)")
    rows, columns = np.nonzero(stage.pixels()[..., 2] > stage.pixels()[..., 0] + 60)
    return np.array([np.median(columns), np.median(rows)])


BLUE = {"paused": True, "color": "blue", "warmth": 0, "formation": "none"}
MOVES = {
    "a transform": ("page.style.translate = '0 -150px'", (0, -150)),
    "an animation": ("page.animate({ translate: '90px' }, { fill: 'forwards' })", (90, 0)),
    "content above": ("page.style.paddingTop = '120px'", (0, 120)),
}


@pytest.mark.parametrize(
    ("move", "target", "background"),
    [(move, "document", "none") for move in MOVES]
    + [("a transform", "frame", "none"), ("content above", "document", "#fafafa")],
)
def test_a_paused_picture_follows_its_body(stage, move, target, background):
    html = f"""<div id="frame" style="height: 700px; background: {background}"><div id="page">
      <div style="height: 330px"></div><div id="dot" data-body="attract" data-range="0"></div>
      </div></div>"""
    stage.show(html, "#dot { width: 40px; height: 40px; margin-left: 280px }", mount=False)
    stage.js(f"window.field = await pyfield.mount({target}, given); await field.step(400)", BLUE)
    before = middle_of_the_cloud(stage)
    assert before == pytest.approx((300, 350), abs=25)
    script, shift = MOVES[move]
    moved = "field.canvas.style.objectPosition !== '0px 0px'"
    stage.js(f"{script}; await until(() => {moved})")
    assert middle_of_the_cloud(stage) - before == pytest.approx(shift, abs=8)


@pytest.mark.parametrize("target", ["document", "frame"])
def test_a_paused_picture_keeps_to_its_body_when_the_window_narrows(stage, target):
    dot = '<div data-body="attract" data-range="0" style="width: 40px; height: 40px"></div>'
    css = "#frame { height: 700px; display: grid; place-items: center }"
    stage.show(f'<div id="frame">{dot}</div>', css, mount=False)
    stage.js(f"window.field = await pyfield.mount({target}, given); await field.step(400)", BLUE)
    for width in (400, 800, 1000):
        stage.page.set_viewport_size({"width": width, "height": 700})
        stage.js("await until(() => field.canvas.width === given)", width)
        assert middle_of_the_cloud(stage) == pytest.approx((width / 2, 350), abs=25)


def test_a_step_paints_at_the_size_that_its_container_has_now(stage):
    stage.show('<div id="card" style="width: 200px; height: 100px"></div>', mount=False)
    stage.js("""window.field = await pyfield.mount(card, { paused: true });
      card.style.width = "400px";
      await field.step(1);
      await until(() => field.canvas.width === 400);""")


def test_steps_wait_for_a_morphs_picture_as_it_is_now_and_later_calls_wait_for_them(stage):
    stage.show(count=0)
    picture = """<svg id="logo" data-body="morph" viewBox="0 0 2 2"
      style="width: 200px; height: 200px"><circle cx="1" cy="1" r="1"/></svg>"""
    scripts = ["document.body.innerHTML = given", "logo.style.width = '400px'"]
    for script, middle in zip(scripts, (100, 200), strict=True):
        state = stage.js(f"{script}; field.step(400); return field.snapshot()", picture)
        radii = np.hypot(np.array(state["x"]) - middle, np.array(state["y"]) - 100)
        assert np.quantile(radii, 0.99) == pytest.approx(100, abs=4)
