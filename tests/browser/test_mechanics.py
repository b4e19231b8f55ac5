"""Moving elements on real pages, and the scene and rig handles. All share one runtime."""

import io
import math

import numpy as np
import pytest
from PIL import Image

from tests.browser.touch import Finger

PAGE = """<!doctype html>
<style>
  body { margin: 0; background: white }
  #stage { position: relative; width: 600px; height: 400px }
  .box { position: absolute; left: 200px; top: 150px; width: 100px; height: 60px }
</style>
<script src="pyfield/pyfield.js" data-manual></script>
<body></body>"""

STAGE = """async (html) => {
  globalThis.field?.destroy();
  document.body.innerHTML = `<div id="stage">${html}</div><div style="height: 2000px"></div>`;
  scrollTo(0, 0);
  globalThis.field = await pyfield.mount("#stage", { count: 0, paused: true });
}"""

CARD = '<div class="box" id="card" data-move="drag">Some text</div>'


@pytest.fixture(scope="module")
def shared_tab(open_shared_page):
    tab = open_shared_page(PAGE, has_touch=True)
    tab.field = "#stage"
    return tab


@pytest.fixture
def stage(shared_tab):
    def fill(html):
        shared_tab.page.mouse.move(900, 600)
        shared_tab.warnings.clear()
        shared_tab.page.evaluate(STAGE, html)
        return shared_tab

    yield fill
    shared_tab.page.mouse.up()


def corner(tab, selector="#card"):
    box = tab.page.locator(selector).bounding_box()
    return box["x"], box["y"]


def drag(tab, start, end):
    tab.page.mouse.move(*start)
    tab.page.mouse.down()
    tab.page.mouse.move(*end, steps=3)


def run(tab, body):
    return tab.page.evaluate(f"async () => {{ {body} }}")


def test_drag_needs_no_answer_from_the_worker(stage):
    tab = stage(CARD)
    run(
        tab,
        """globalThis.busy = true;
        field.runPython("import time\\nend = time.time() + 1.5\\nwhile time.time() < end: pass")
          .then(() => { busy = false; });""",
    )
    drag(tab, (250, 180), (350, 120))
    assert corner(tab) == (300, 90)
    assert tab.page.evaluate("busy")


def test_click_and_focus_work_but_a_drag_is_no_click(stage):
    tab = stage('<button class="box" id="card" data-move="drag">Press me</button>')
    run(tab, "globalThis.clicks = 0; card.onclick = () => clicks++")
    drag(tab, (250, 180), (251, 181))
    tab.page.mouse.up()
    assert tab.page.evaluate("[clicks, document.activeElement.id]") == [1, "card"]
    drag(tab, (250, 180), (350, 180))
    tab.page.mouse.up()
    tab.page.keyboard.press("Enter")
    assert tab.page.evaluate("[clicks, String(getSelection())]") == [2, ""]


def test_text_field_inside_a_card_is_not_a_handle(stage):
    tab = stage('<div class="box" id="card" data-move="drag"><input value="abcdefgh"></div>')
    drag(tab, (204, 160), (290, 160))
    assert corner(tab) == (200, 150)


def test_touch_drags_sideways_and_scrolls_vertically(stage):
    tab = stage(CARD)
    finger = Finger(tab.page)
    finger.swipe(250, 180, 150, 0).lift()
    assert corner(tab) == (350, 150)
    finger.swipe(400, 180, 0, -150).lift()
    tab.page.wait_for_function("scrollY > 50")
    tab.page.evaluate("new Promise((end) => { onscrollend = end; setTimeout(end, 1000); })")


def view_of(tab):
    view = run(tab, "return (await (await field.scene()).state()).view")
    return view["yaw"], view["pitch"]


def test_scene_orbits_by_finger_and_by_keyboard(stage):
    tab = stage('<div id="card" data-scene="perspective" style="height: 400px"></div>')
    Finger(tab.page).swipe(400, 200, -200, 50).lift()
    assert view_of(tab) == pytest.approx((30 + 80, 22 + 20))
    tab.page.press("#card", "Shift+ArrowRight")
    assert view_of(tab) == pytest.approx((110 - 24, 42))
    run(tab, "await (await field.scene()).setView({ view: 'side' })")
    assert tab.page.evaluate("[card.tabIndex, card.style.touchAction]") == [-1, ""]


def test_follow_and_magnet_go_with_a_finger_and_home_when_it_lifts(stage):
    tab = stage(
        """<div class="box" id="card" data-move="follow"></div>
        <div class="box" id="button" data-move="magnet" data-pull="0.5"></div>"""
    )
    finger = Finger(tab.page).swipe(50, 200, 280, 0)
    tab.step(200)
    assert corner(tab) == pytest.approx((280, 170), abs=0.1)
    assert corner(tab, "#button") == pytest.approx((240, 160), abs=0.1)
    finger.lift()
    tab.step(200)
    assert corner(tab) == corner(tab, "#button") == (200, 150)
    # Where the browser takes the touch for panning, it tells the last stretch late.
    run(tab, "stage.style.touchAction = 'auto'")
    finger.swipe(50, 200, 400, 0)
    tab.step(200)
    finger.lift()
    assert corner(tab)[0] > 300


def test_ball_on_the_canvas_moves_by_finger_and_by_keyboard(stage):
    tab = stage("")
    run(
        tab,
        """globalThis.rig = await field.rig();
        for (const x of [100, 500]) await rig.addNode({ x, y: 100, damping: 0 });""",
    )
    Finger(tab.page).swipe(100, 100, 200, 50).lift()
    tab.step()
    for key in ("ArrowDown", "Enter", "Shift+ArrowRight", "Shift+ArrowRight", "Escape"):
        tab.page.press("#stage", key)
    tab.step()
    places = [(node["x"], node["y"]) for node in run(tab, "return rig.nodes()")]
    assert places == [(300, 162), (600 - 12, 100)]


def test_keyboard_holds_a_card_until_escape_or_tab(stage):
    tab = stage(CARD + "<button>Next</button>")
    for release in ("Escape", "Tab"):
        for key in ("ArrowRight", "Shift+ArrowDown"):
            tab.page.press("#card", key)
        tab.step(30)
        assert (corner(tab), tab.page.evaluate("scrollY")) == ((212, 210), 0)
        tab.page.keyboard.press(release)
        tab.step(200)
        assert corner(tab) == (200, 150)


def test_held_card_stays_in_sight(stage):
    tab = stage(CARD)
    drag(tab, (290, 200), (2, 2))
    assert corner(tab) == (0, 0)
    run(tab, "stage.style.overflow = 'clip'")
    tab.page.mouse.move(900, 600)
    assert corner(tab) == (500, 340)


def test_block_as_wide_as_its_clip_can_still_be_dragged_sideways(stage):
    tab = stage('<div style="overflow: hidden"><div id="card" data-move="drag">Row</div></div>')
    drag(tab, (50, 8), (350, 8))
    assert corner(tab) == (300, 0)


def test_authors_transforms_stay_and_destroy_restores_everything(stage):
    style = "translate: 10px 50%; transform: translateX(5px); transition: all 9s"
    html = f'<div class="box" id="card" data-move="drag" style="{style}"></div>' + CARD
    tab = stage(html)
    drag(tab, (305, 230), (405, 130))
    assert corner(tab, "#card >> nth=0") == (315, 80)
    run(tab, "field.destroy()")
    assert corner(tab, "#card >> nth=0") == (215, 180)
    assert tab.page.evaluate("[...stage.children].map((e) => e.style.cursor)") == ["", ""]
    assert tab.page.evaluate("stage.lastChild.outerHTML") == CARD
    assert tab.page.evaluate("document.getAnimations().length") == 0


def test_drag_keeps_up_inside_a_scaled_ancestor(stage):
    tab = stage(f'<div style="scale: 0.5; transform-origin: 0 0; height: 400px">{CARD}</div>')
    drag(tab, (125, 90), (325, 190))
    tab.step(3)
    assert corner(tab) == pytest.approx((300, 175), abs=0.1)


def test_home_follows_the_layout_and_scrolling_stretches_nothing(stage):
    tab = stage(CARD)
    drag(tab, (250, 180), (350, 180))
    tab.page.mouse.up()
    run(tab, "card.style.left = '50px'; scrollTo(0, 100)")
    tab.step(200)
    assert corner(tab) == (50, 50)


def test_release_lets_it_fly_and_bounds_hold_it(stage):
    tab = stage('<div class="box" id="card" data-move="drag bounce" data-speed="0"></div>')
    drag(tab, (250, 180), (260, 180))
    for x in range(270, 340, 10):
        tab.page.mouse.move(x, 180)
        tab.step()
    tab.page.mouse.up()
    tab.step(5)
    assert corner(tab) == pytest.approx((330, 150), abs=1)
    drag(tab, (380, 180), (900, 600))
    assert corner(tab) == (500, 340)


def test_path_and_forces_move_elements_and_edits_apply_in_place(stage):
    tab = stage(
        """<div class="box" id="card" data-move="path" data-path-x="80cos(t)"
             data-path-y="40t"></div>
        <div class="box" id="bob" data-move="force" data-position="50 0" data-force-x="-4x; 0"
             data-gravity="20"></div>
        <div class="box" id="tail" data-move="spring" data-to="card"></div>"""
    )
    tab.step(60)
    assert corner(tab) == pytest.approx((200 + 80 * math.cos(1), 190), abs=0.01)
    assert corner(tab, "#bob") == pytest.approx((200 + 50 * math.cos(2), 160), abs=0.01)
    assert math.dist(corner(tab), corner(tab, "#tail")) < 5
    run(tab, "card.dataset.pathY = '0'; delete bob.dataset.move")
    tab.step(60)
    assert corner(tab) == pytest.approx((200 + 80 * math.cos(2), 190), abs=0.01)
    assert corner(tab, "#bob") == (200, 150)
    assert tab.warnings == []


def test_card_added_to_a_chain_joins_it(stage):
    tab = stage('<div data-move="chain" id="row" style="height: 400px"><p class="box"></p></div>')
    run(tab, """row.insertAdjacentHTML("beforeend", '<p class="box" style="left: 220px"></p>')""")
    tab.step(200)
    assert math.dist(corner(tab, "p >> nth=0"), corner(tab, "p >> nth=1")) == pytest.approx(
        150, abs=0.1
    )


def test_under_reduced_motion_they_are_ordinary_elements(stage):
    tab = stage(CARD + '<p class="box" data-move="path" data-path-x="99" style="top: 0"></p>')
    tab.step()
    assert corner(tab, "p")[0] == 299
    tab.page.emulate_media(reduced_motion="reduce")
    try:
        tab.page.wait_for_function("!card.hasAttribute('style')")
        drag(tab, (250, 180), (350, 180))
        assert (corner(tab), corner(tab, "p")[0]) == ((200, 150), 200)
    finally:
        tab.page.emulate_media(reduced_motion="no-preference")
    tab.step()
    assert corner(tab, "p")[0] == 299


def test_under_reduced_motion_linked_elements_are_settled_and_keep_their_links(stage):
    tab = stage(
        """<div data-move="chain" data-length="300" data-link-color="red" style="height: 400px">
          <i class="box" id="card"></i><i class="box" id="other" style="left: 300px"></i>
        </div>"""
    )
    tab.page.emulate_media(reduced_motion="reduce")
    try:
        tab.page.wait_for_function("!card.hasAttribute('tabindex')")
        assert [*corner(tab), *corner(tab, "#other")] == pytest.approx(
            [100, 150, 400, 150], abs=0.1
        )
        red, green, _ = Image.open(io.BytesIO(tab.screenshot())).convert("RGB").getpixel((300, 180))
        assert red - green > 100
    finally:
        tab.page.emulate_media(reduced_motion="no-preference")


def test_mechanics_rest_until_a_call_or_the_pointer_wakes_them(stage):
    tab = stage('<button class="box" id="card" data-move="magnet" data-burst></button>')
    resting = "[layer.resting for layer in field.layers]"
    run(tab, "globalThis.scene = await field.scene()")
    tab.step(2)
    assert all(tab.run_python(resting))
    tab.resume()
    tab.page.mouse.move(300, 180)
    tab.page.wait_for_function("card.getBoundingClientRect().x > 219")
    run(tab, "await scene.addMover()")
    run(tab, "while ((await scene.state()).time < 0.1) await new Promise(requestAnimationFrame)")


def test_scene_in_markup_takes_constants_and_units(stage):
    tab = stage(
        """<div id="card" data-scene data-constants="k = 8; T = 1/2" data-gravity="0 m/s²">
          <i data-mover data-position="50 cm, 0, 0" data-mass="4T" data-force-x="-kx"></i>
        </div>"""
    )
    tab.step(60)
    (mover,) = run(tab, "return (await (await field.scene()).state()).movers")
    assert mover["now"]["position"][0] == pytest.approx(0.5 * math.cos(2), abs=1e-4)
    assert tab.warnings == []


def test_each_mistake_warns_once_and_the_rest_runs_on(stage):
    tab = stage(
        """<div class="box" id="card" data-move=" Path, magnit" data-path-x="30"
             data-path-y="2 +"></div>
        <span data-move="magnet">inline</span>
        <div data-move="spring" data-to="#gone" data-stiffness="stiff"></div>
        <i data-mover></i>"""
    )
    tab.step(2)
    tab.step(2)
    expected = ['"magnet"', "column 4", "inline-block", "#gone", "data-stiffness", "data-scene"]
    assert [sum(words in each for each in tab.warnings) for words in expected] == [1] * 6
    assert corner(tab) == (230, 150)


def test_formula_force_runs_as_a_kernel(stage):
    tab = stage('<div class="box" data-body="formula" data-fx="0.01x" data-fy="sin(y)^2"></div>')
    tab.set(formation="none")
    tab.run_python("field.add_particles(x=[350], y=[181])\nNone")
    tab.step()
    shot = tab.snapshot()
    assert (shot["vx"][0], shot["vy"][0]) == pytest.approx(
        (0.95, 0.95 * math.sin(1) ** 2), abs=1e-4
    )
    assert tab.stats()["kernels"]["formula"]["path"] == "kernel"


def test_scene_from_markup_fires_events_and_switches_mode_in_flight(stage):
    tab = stage(
        """<div data-scene data-gravity="10" style="height: 400px">
          <i id="ball" data-mover="kinematic" data-position="0 0 20" data-path-x="t^2"
             data-on="z <= 0" data-then="pause" data-then-color="red"></i>
        </div>"""
    )
    run(tab, "stage.addEventListener('field:crossed', (e) => { globalThis.crossed = e.detail; })")
    tab.step(60)
    run(tab, "ball.dataset.mover = 'dynamic'")
    tab.step(120)
    state = run(tab, "return (await field.scene(ball.parentNode)).state()")
    assert tab.page.evaluate("crossed.time") == pytest.approx(2)
    assert (state["paused"], state["movers"][0]["now"]["color"]) == (True, "#ff0000")
    assert state["movers"][0]["now"]["position"] == pytest.approx([3, 0, 0], abs=1e-6)


def test_scene_handle_edits_records_saves_and_loads(stage):
    result = run(
        stage(""),
        """const scene = await field.scene();
        await scene.set({ gravity: "0,5", dt: 0.1 });
        const id = await scene.addMover({ name: "=1+1", color: "oklch(0 0 0)", mass: 2 });
        await scene.setMover(id, { forces: [["4", "", 0]] });
        let heard;
        await scene.addEvent({ when: "x > 1", mover: id }, (crossing) => { heard = crossing; });
        await scene.step(20);
        const [saved, csv] = [await scene.save(), await scene.csv()];
        const series = await scene.series(id);
        await scene.clear();
        await scene.load(new Blob(["\\ufeff", saved]));
        return { heard, x: [...series.x], csv, state: await scene.state() };""",
    )
    assert result["heard"]["time"] == pytest.approx(1)
    assert result["x"] == pytest.approx([(n / 10) ** 2 for n in range(21)])
    assert result["csv"].splitlines()[1].startswith("'=1+1,0,")
    (mover,) = result["state"]["movers"]
    assert (mover["color"], mover["now"]["position"]) == ("#000000", pytest.approx([4, 0, -1]))


def test_refusal_carries_its_key_and_column_and_the_scene_stays(stage):
    errors, check, names = run(
        stage(""),
        """const scene = await field.scene();
        const id = await scene.addMover({ name: "kept" });
        const newer = (await scene.save()).replace('"version": 1', '"version": 9');
        const calls = [
          scene.setMover(id, { name: "lost", path: ["0", "2*(t", "0"] }),
          scene.addEvent({ when: "z <" }),
          scene.load(newer),
          scene.addMover(3),
        ];
        const settled = await Promise.allSettled(calls);
        const errors = settled.map(({ reason: e }) => [e.key, e.column, e.reason]);
        const check = [await scene.check("sin(t)"), await scene.check("x $")];
        return [errors, check, (await scene.state()).movers.map((mover) => mover.name)];""",
    )
    assert [error[:2] for error in errors[:3]] == [["path[1]", 5], ["when", 4], ["version", None]]
    assert "must be an object" in errors[3][2]
    assert (check[0], check[1]["column"], names) == (None, 3, ["kept"])


@pytest.mark.parametrize(("view", "pixel"), [("side", (400, 100)), ("above", (400, 250))])
def test_mover_is_painted_where_the_view_puts_it(stage, view, pixel):
    tab = stage("")
    run(
        tab,
        f"""const scene = await field.scene();
        await scene.setView({{ view: "{view}", scale: 50, center: [0, 0, 0], arrows: false }});
        await scene.addMover({{ position: [2, -1, 2], color: "red" }});
        await Promise.all(field.canvas.getAnimations().map((fade) => fade.finish()));""",
    )
    for _ in range(100):  # The field is paused, so the edit itself must bring a new picture.
        pixels = np.asarray(Image.open(io.BytesIO(tab.screenshot())).convert("RGB"), int)
        y, x = np.nonzero(pixels[..., 0] - pixels[..., 1] > 150)
        if len(x):
            break
    assert (x.mean(), y.mean()) == pytest.approx(pixel, abs=1.5)


def test_rig_handle_and_dragging_on_the_canvas(stage):
    tab = stage("")
    run(
        tab,
        """globalThis.rig = await field.rig();
        const ids = [await rig.addNode({ x: 100, y: 100 }), await rig.addBall({ x: 200, y: 100 })];
        await rig.set(ids[1], { damping: 0.8 });
        await rig.chain(ids, { length: 100 });""",
    )
    drag(tab, (105, 100), (505, 100))
    tab.step(200)
    held, towed = run(tab, "return rig.nodes()")
    assert (held["x"], held["y"], abs(towed["x"] - 500)) == pytest.approx((500, 100, 100))


def test_with_a_prefix_only_prefixed_markup_moves(open_page):
    tab = open_page(
        """<!doctype html><script src="pyfield/pyfield.js" data-prefix="pf" data-count="0"></script>
        <div data-pf-scene><i data-pf-mover data-pf-mass="3" data-mass="5"></i></div>
        <p id="goal" style="margin-top: 200px">Goal</p>
        <p id="card" data-pf-move="spring" data-pf-to="goal" data-to="gone">Ours</p>
        <p id="other" data-move="drag">Theirs</p>"""
    )
    tab.step(200)
    assert corner(tab) == pytest.approx(corner(tab, "#goal"), abs=0.1)
    assert tab.page.evaluate("other.outerHTML") == '<p id="other" data-move="drag">Theirs</p>'
    (mover,) = run(tab, "return (await (await (await pyfield.ready).scene()).state()).movers")
    assert (mover["mass"], tab.warnings) == (3, [])
