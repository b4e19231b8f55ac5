"""The mechanics lab, used through its controls, on a plain host and under a sub-path."""

import csv
import json
import math
import re

import pytest

from tests.browser.playground_support import (
    DESKTOP,
    assert_usable,
    each_look,
    listed,
    plain_host,
    soon,
)
from tests.browser.touch import Finger
from tests.hosting import ROOT

SCENE_V1 = ROOT / "tests/mechanics/scene-v1.json"
DRAFT_V1 = """{
  "version": 1,
  "scene": {
    "format": "pyfield-scene", "version": 1, "gravity": 2,
    "movers": [{"name": "Kept", "velocity": [1, 0, 0], "forces": [["-x", "0", "0"]]}]
  },
  "view": {"view": "above", "loop": 30},
  "mistakes": [["1/forces/0/1", {"text": "2*(", "reason": "expected a number", "column": 4}]]
}"""


class Lab:
    """The field's clock is stopped, so time passes only in `run`."""

    def __init__(self, tab):
        self.tab, self.page = tab, tab.page
        tab.field = "#scene"
        self.alert = self.page.get_by_role("alert")

    def booted(self):
        soon(self.button("Add mover")).to_be_visible()
        self.tab.pause()
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def box(self, label):
        return self.page.get_by_label(label, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).press("Enter")

    def type(self, texts):
        for label, text in texts.items():
            self.box(label).fill(text)
            self.box(label).press("Enter")

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return download.value.path().read_text(encoding="utf-8-sig")

    def settle(self):
        """Actions take turns, so once a harmless one shows, all the earlier ones are done."""
        span = "All" if self.button("All").get_attribute("aria-pressed") == "false" else "1 min"
        self.button(span).dispatch_event("click")
        soon(self.button(span)).to_have_attribute("aria-pressed", "true")

    def ask(self, method):
        self.settle()
        scene = "await (await pyfield.mount('#scene')).scene()"
        return self.page.evaluate(f"async () => ({scene}).{method}()")

    def saved(self):
        return json.loads(self.ask("save"))

    def choose(self, example):
        self.box("Example").select_option(label=example)
        return self.saved()

    def run(self, seconds):
        self.settle()
        self.tab.step(round(60 * seconds))

    def legend(self, label):
        line = self.page.locator(".u-series", has=self.page.get_by_text(label, exact=True))
        return line.locator(".u-value")

    def now(self):
        """The time, and where the first mover is."""
        state = self.ask("state")
        return state["time"], *state["movers"][0]["now"]["position"]

    def spring(self, formula):
        self.press("Add force")
        soon(self.box("Force 1 x")).to_be_focused()
        self.type({"Launch position x": "1", "Force 1 x": formula})

    def view(self):
        return self.ask("state")["view"]


@pytest.fixture(scope="module")
def url(dist):
    with plain_host(dist.parent) as host:
        yield f"{host}{dist.name}/lab.html"


@pytest.fixture(scope="module")
def shared_lab(open_shared_page, url):
    return Lab(open_shared_page(url=url, viewport=DESKTOP, has_touch=True)).booted()


@pytest.fixture
def lab(shared_lab):
    """One mover at rest at the origin, with no gravity and no ground."""
    scene = {"format": "pyfield-scene", "version": 1, "gravity": 0, "restitution": 0.6}
    text = json.dumps(scene | {"movers": [{}]})
    file = {"name": "Still.json", "mimeType": "text/plain", "buffer": text.encode()}
    shared_lab.page.set_input_files("#scene-file", file)
    shared_lab.settle()
    return shared_lab


def test_typed_spring_is_plotted_and_exported(lab):
    lab.type({"Name": "=<b>1+1", "Mass": "2,5", "Launch position x": "2"})
    lab.press("Add force")
    soon(lab.box("Force 1 x")).to_be_focused()
    lab.type({"Force 1 x": "-10X"})
    lab.run(1)
    # x = 2·cos(2t), so the speed is 4·sin(2t) and the kinetic energy 20·sin²(2t).
    for line, value in {"x": "\N{MINUS SIGN}0.832", "speed": "3.64", "kinetic": "16.5"}.items():
        soon(lab.legend(line)).to_have_text(value)
    soon(lab.button("=<b>1+1")).to_be_visible()
    line = lab.page.get_by_role("switch", name="mgz")
    line.press("Space")
    soon(line).not_to_be_checked()
    rows = list(csv.DictReader(lab.download("Export CSV").splitlines()))
    assert (len(rows), rows[0]["mover"]) == (101, "'=<b>1+1")
    assert float(rows[-1]["x"]) == pytest.approx(2 * math.cos(2), abs=1e-4)


def test_mistake_is_shown_at_its_box_and_the_last_good_formula_stays(lab):
    # A new row takes the focus, and with it any key that is pressed too soon.
    for row in (1, 2):
        lab.press("Add force")
        soon(lab.box(f"Force {row} x")).to_be_focused()
    lab.type({"Force 2 z": "3"})
    lab.type({"Force 2 z": "3 + sinn(t)", "Mass": "1,000"})
    soon(lab.box("Force 2 z")).to_have_accessible_description(
        'Column 5: "sinn" is not a known name; did you mean "sin"?'
    )
    soon(lab.box("Mass")).to_have_attribute("aria-invalid", "true")
    (mover,) = lab.saved()["movers"]
    assert (mover["forces"][1][2], mover["mass"]) == ("3", 1)
    lab.press("Remove force 1")
    soon(lab.box("Force 1 z")).to_have_value("3 + sinn(t)")
    lab.type({"Force 1 z": "3 + sin(t)"})
    soon(lab.box("Force 1 z")).to_have_attribute("aria-invalid", "false")
    assert lab.saved()["movers"][0]["forces"] == [["0", "0", "3 + sin(t)"]]


def test_mode_switches_in_flight_and_an_event_pauses_on_the_ground(lab):
    lab.press("Kinematic")
    lab.type({"Path x": "t^2", "Gravity": "10", "Launch position z": "20"})
    lab.box("Ground at z = 0").check()
    lab.press("Add event")
    lab.page.get_by_role("checkbox", name="Pause").check()
    lab.run(1)
    lab.press("Dynamic")
    lab.run(3)
    soon(lab.page.locator(".news")).to_have_text(
        "mover 1: z <= 0, at 2.0000 s and (3, 0, 0) m, 20.1 m/s"
    )
    soon(lab.legend("x")).to_have_text("3")
    lab.press("Play", "Step")
    soon(lab.page.locator(".clock")).to_have_text("t = 2.01 s")


def test_view_orbits_by_keyboard_and_by_pointer(lab):
    lab.press("Side")
    picture = lab.page.get_by_role("application")
    for key in ("ArrowLeft", "ArrowDown", "+"):
        picture.press(key)
    view = lab.view()
    assert (view["view"], view["yaw"], view["pitch"], view["zoom"]) == ("perspective", 10, 6, 1.25)
    lab.page.mouse.move(800, 300)
    lab.page.mouse.down()
    lab.page.mouse.move(700, 350, steps=3)
    lab.page.mouse.up()
    view = lab.view()
    assert (view["yaw"], view["pitch"]) == pytest.approx((50, 26))


def test_file_opens_and_is_undone_and_a_bad_one_changes_nothing(lab):
    before = lab.saved()
    cut = {"name": "cut.json", "mimeType": "text/plain", "buffer": SCENE_V1.read_bytes()[:100]}
    lab.page.set_input_files("#scene-file", cut)
    soon(lab.alert).to_contain_text("cut.json did not open")
    soon(lab.alert).to_contain_text("cut short")
    western = SCENE_V1.read_text().replace("kite", "café").encode("cp1252")
    lab.page.set_input_files("#scene-file", {**cut, "buffer": western})
    soon(lab.alert).to_contain_text("not UTF-8")
    assert lab.saved() == before
    lab.page.set_input_files("#scene-file", SCENE_V1)
    soon(lab.button("kite")).to_be_visible()
    assert json.loads(lab.download("Save")) == json.loads(SCENE_V1.read_text())
    lab.press("Undo")
    assert lab.saved() == before


def test_text_acts_only_once_it_is_entered_and_shows_how_it_is_read(lab):
    lab.spring("0")
    box = lab.box("Force 1 x")
    box.fill("-10")
    soon(box).to_have_accessible_description("Enter applies \N{MINUS SIGN}10")
    lab.run(1)
    box.press_sequentially("*x/2π")
    box.press("Tab")
    soon(box).to_have_accessible_description("Read as (\N{MINUS SIGN}10·x/2)·π")
    assert lab.now() == (1, 1, 0, 0)
    box.fill("99")
    box.press("Escape")
    soon(box).to_have_value("-10*x/2π")


def test_constant_mends_a_formula_and_its_slider_moves_all_that_use_it(lab):
    lab.press("Kinematic")
    lab.type({"Path z": "3sin(2πt/T)", "Launch position y": "10 cm"})
    lab.press("Add constant T")
    soon(lab.box("Constant T")).to_be_focused()
    lab.type({"Constant T": "4", "New constant": "v = 2T"})
    lab.type({"Launch velocity x": "v cos(60°)"})
    lab.run(1)
    assert lab.now() == pytest.approx((1, 4, 0.1, 3))
    lab.box("Slider for T").fill("2")
    soon(lab.box("Launch velocity x")).to_have_accessible_description("x = v·cos(60°) = 2 m/s")
    lab.run(0.5)
    assert lab.now() == pytest.approx((0.5, 1, 0.1, 3))
    for name in "Tv":
        lab.press(f"Remove constant {name}")
        soon(lab.alert).to_contain_text(f"{name} stays")
    lab.press("Undo")
    soon(lab.box("Constant T")).to_have_value("4")
    assert lab.saved()["movers"][0]["velocity"] == pytest.approx([4, 0, 0])


def test_number_shows_how_it_was_read_and_slides_in_its_own_unit(lab):
    lab.type({"Launch velocity x": "20cos(45)", "New constant": "θ = 30°"})
    soon(lab.page.locator(".remark", has_text="20·cos(45) = 10.5")).to_contain_text("radians")
    lab.box("Slider for θ").fill("60")
    soon(lab.box("Constant θ")).to_have_value("60°")
    assert lab.saved()["constants"] == pytest.approx({"θ": math.pi / 3})


def test_refused_constant_acts_on_nothing_and_waits_for_those_that_it_uses(lab):
    def add(text):
        lab.type({"New constant": text})
        soon(lab.box("New constant")).to_have_value("")
        return lab.saved().get("constants")

    assert add("w = sqrt(k/m)") is None
    soon(lab.box("Constant w")).to_have_attribute("aria-invalid", "true")
    assert add("k = 50 N/m") == {"k": 50}
    assert add("m = 2 kg") == {"k": 50, "m": 2, "w": 5}
    assert "A" not in add("A = 0.5 m")
    soon(lab.page.locator(".mistake")).to_contain_text("may be a unit or your constant")
    lab.type({"Constant k": "w"})
    soon(lab.box("Constant k")).to_have_accessible_description("w already depends on k")
    lab.press("Remove constant A")
    soon(lab.box("New constant")).to_be_focused()
    lab.page.keyboard.press("Control+z")
    soon(lab.box("Constant A")).to_have_value("0.5 m")
    soon(lab.box("Constant k")).to_have_value("w")


def test_late_mover_reports_its_own_time_of_flight(lab):
    lab.run(1)
    for name in ("Add event", "Add mover"):
        lab.press(name)
        lab.settle()
    lab.type({"Condition 1": "z >= 10"})
    lab.run(1.1)
    soon(lab.page.locator(".news")).to_contain_text("at 1.0000 s after its launch")


def test_undo_and_redo_take_one_edit_at_a_time_and_leave_the_run_alone(lab):
    lab.spring("-x")
    for formula in ("-2x", "-3x"):
        lab.type({"Force 1 x": formula})
    lab.run(1)
    before = lab.now()
    for key, formula in [("z", "-2x"), ("z", "-x"), ("Shift+z", "-2x")]:
        lab.page.keyboard.press(f"Control+{key}")
        soon(lab.box("Force 1 x")).to_have_value(formula)
    lab.press("Redo")
    soon(lab.box("Force 1 x")).to_have_value("-3x")
    assert lab.now() == before


def test_edit_that_cannot_hold_in_flight_starts_the_run_again(lab):
    lab.press("Kinematic")
    lab.run(1)
    lab.type({"Path x": "2cos(t)", "Gravity": "10²"})
    assert lab.now() == (0, 2, 0, 0)
    lab.run(1)
    assert lab.now()[3] == pytest.approx(-50)
    lab.box("Ground at z = 0").check()
    soon(lab.page.locator(".alert")).to_contain_text("mover 1 was below the ground")
    assert lab.now() == (0, 2, 0, 0)


def test_event_says_why_it_cannot_act_and_is_not_dropped_unsaid(lab):
    lab.box("Ground at z = 0").check()
    lab.press("Add event")
    lab.type({"Condition 1": "z < 0"})
    soon(lab.page.locator(".event")).to_contain_text("a landing is z <= 0")
    lab.box("Mover to watch").select_option(label="mover 1")
    lab.press("Remove this mover")
    soon(lab.page.locator(".alert")).to_contain_text('went with it: "z < 0"')
    lab.press("Undo")
    assert lab.saved()["events"][0]["mover"] == "mover 1"


def test_plots_give_total_energy_the_time_and_every_mover(lab):
    lab.spring("-4x")
    lab.press("Add mover")
    lab.run(1)
    lab.box("Compare movers").check()
    # The spring holds 4·1²/2, and the new mover flies at (4, -1, 9).
    soon(lab.legend("mover 1").last).to_have_text("2")
    soon(lab.legend("mover 2").last).to_have_text("49")
    lab.page.locator(".u-over").first.hover()
    soon(lab.legend("t").first).to_have_text("0.5 s")
    soon(lab.legend("mover 2").first).to_have_text("5.5")
    lab.box("Compare movers").uncheck()
    lab.page.mouse.move(0, 0)


def test_saved_file_opens_with_its_view_its_plots_and_its_mistakes(lab):
    lab.spring("-x")
    lab.type({"Playback": "2", "Repeat after (0 is never)": "1 min", "Force 1 y": "2*("})
    lab.press("Side")
    lab.run(1)
    lab.press("Pause")
    text = lab.download("Save")
    soon(lab.page.locator(".alert")).to_contain_text('Saved with a mistake: "2*("')
    lab.choose("Orbits")
    file = {"name": "scene.json", "mimeType": "text/plain", "buffer": text.encode("utf-8-sig")}
    lab.page.set_input_files("#scene-file", file)
    soon(lab.box("Force 1 y")).to_have_value("2*(")
    view = lab.view()
    assert (view["view"], view["speed"], view["loop"]) == ("side", 2, 60)
    lab.page.locator(".u-over").first.hover()
    soon(lab.legend("x")).to_have_text(f"{math.cos(1):.2f}")
    lab.page.mouse.move(0, 0)
    lab.press("Play")


@pytest.mark.parametrize("size", [(320, 568), (390, 400), (667, 375)])
def test_on_a_phone_the_picture_and_the_box_are_seen_together(lab, size):
    lab.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    try:
        lab.box("Time step").tap()
        picture = lab.page.get_by_role("application")
        for each in (picture, lab.box("Time step")):
            soon(each).to_be_in_viewport(ratio=0.99)
        box = picture.bounding_box()
        assert box["height"] > 100
        yaw, y = lab.view()["yaw"], box["y"] + box["height"] - 20
        Finger(lab.page).swipe(box["x"] + 150, y, -100, 0).lift()
        assert lab.view()["yaw"] == pytest.approx(yaw + 40)
        lab.run(1)
        plot = lab.page.locator(".u-over").first
        plot.tap()
        assert plot.bounding_box()["width"] > 180
        soon(lab.legend("t").first).to_have_text(re.compile(r"^0\.(49|5|51) s"))
        lab.box("Time step").tap()
    finally:
        lab.page.set_viewport_size(DESKTOP)


def test_click_that_ends_an_edit_is_not_lost_as_the_value_appears(lab):
    lab.settle()
    lab.box("Mass").fill("1/2")
    lab.button("Add force").click(delay=300)
    (mover,) = lab.saved()["movers"]
    assert (mover["mass"], len(mover["forces"])) == (0.5, 1)


def test_every_example_opens_and_runs_without_a_warning(shared_lab):
    lab = shared_lab
    for title in lab.box("Example").locator("option[value]:not([hidden])").all_text_contents():
        movers = lab.choose(title)["movers"]
        lab.tab.step(30)
        assert lab.saved()["time"] > 0.25 if movers else title == "Empty"
        soon(lab.alert).to_be_empty()
    assert lab.tab.warnings == []


def test_usable_at_both_sizes_in_light_and_dark(shared_lab):
    shared_lab.choose("Throws and a helix")
    shared_lab.type({"Force 1 x": "2 +"})
    shared_lab.run(3)
    for _ in each_look(shared_lab.page):
        soon(shared_lab.page.locator(".mistake mark")).to_be_visible()
        shared_lab.page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")
        assert_usable(shared_lab.page)


def test_draft_survives_an_example_and_a_reload_with_its_mistakes(lab):
    lab.type({"Launch velocity y": "7", "Time step": "soon"})
    lab.press("Above")
    before = lab.saved()
    lab.choose("Orbits")
    lab.page.reload()
    lab.booted().press("Restart")
    assert (lab.saved(), lab.view()["view"]) == (before, "above")
    soon(lab.box("Time step")).to_have_value("soon")
    soon(lab.box("Time step")).to_have_accessible_description('"soon" is not a number')


def test_neither_an_older_tab_nor_an_example_overwrites_ones_work(lab):
    lab.type({"Name": "Mine"})
    lab.settle()
    page = lab.page
    key = page.evaluate("history.state.draft")
    # What another tab stores when its mover is renamed.
    page.evaluate("(key) => localStorage[key] = localStorage[key].replace('Mine', 'Theirs')", key)
    lab.press("Zoom in")
    lab.choose("Orbits")
    lab.press("Zoom in", "Undo")
    soon(lab.box("Name")).to_have_value("Mine")
    assert "Theirs" in page.evaluate("(key) => localStorage[key]", key)
    lab.type({"Mass": "3"})
    soon(page.locator(".alert")).to_contain_text("Another tab has changed")
    lab.choose("Orbits")
    assert listed(page)[:2] == ["Still (copy 1)", "Still"]
    for place, mover in ((1, ("Theirs", 1)), (0, ("Mine", 3))):
        lab.press("Scenes")
        page.locator(".saved").nth(place).click()
        (saved,) = lab.saved()["movers"]
        assert (saved["name"], saved["mass"]) == mover


def test_old_drafts_open_whole_and_under_reduced_motion_wait_for_play(open_page, url):
    old = json.loads(DRAFT_V1)
    old["scene"]["constants"] = {"k": 100, "g": 4.9, "M": 980}
    old["mistakes"].append(["0/constants/M", {"text": "2 kg", "value": 980}])
    stored = {"pyfield.lab": json.dumps(old), "pyfield.lab.7": DRAFT_V1[:90]}
    script = f"Object.assign(localStorage, {json.dumps(stored)})"
    lab = Lab(open_page(url=url, init_script=script, reduced_motion="reduce")).booted()
    soon(lab.alert).to_contain_text("damaged")
    assert lab.page.evaluate("localStorage['pyfield.lab.7']") == DRAFT_V1[:90]
    soon(lab.box("Force 1 y")).to_have_value("2*(")
    soon(lab.box("Constant M")).to_have_value("2*kg")
    saved = lab.saved()
    assert (saved["gravity"], saved["movers"][0]["name"], saved["time"]) == (2, "Kept", 0)
    assert (saved["constants"]["M"], lab.view()["view"]) == (980, "above")
    lab.press("Play")
    soon(lab.page.locator(".clock")).not_to_have_text("t = 0.00 s")
