"""When a field works, how fast it goes, and when it rests."""

import numpy as np
import pytest

from tests.browser.page_stage import Stage, box, ink, share_near

STEPS = "(await field.stats()).steps"
# Plays the display: gives the page `hertz` frames for each second of made-up time.
DISPLAY = """
  await afterFrames(2);
  spy.ticks = [];
  await afterFrames(2);
  field.resume();
  const start = performance.now();
  for (let frame = 0; frame <= given.frames; frame++) {
    for (const tick of spy.ticks.splice(0)) tick(start + (frame * 1000) / given.hertz);
    if (given.answered) await field.stats();
  }
  field.pause();
  const ticks = spy.ticks;
  spy.ticks = null;
  for (const tick of ticks) tick(performance.now());
"""


@pytest.fixture(scope="module")
def stage(open_shared_page):
    # Firefox logs a script that is cut off in a worker as the error "undefined".
    return Stage(open_shared_page, allow_errors=["^undefined$"])


@pytest.mark.parametrize("hertz", [30, 60, 120, 144])
def test_every_display_gets_the_same_speed_and_a_picture_per_frame(stage, hertz):
    stage.show(count=20)
    for steps in (1, 600):  # Slow steps are not caught up on, and the first compiles its kernels.
        stage.tab.step(steps)
    before = stage.tab.stats()
    stage.js(DISPLAY, {"hertz": hertz, "frames": hertz // 2, "answered": True})
    stats = stage.tab.stats()
    assert stats["steps"] - before["steps"] == 1 + 30
    assert stats["frames"] - before["frames"] == 1 + hertz // 2


@pytest.mark.parametrize(("hertz", "fps"), [(60, 30), (144, 24), (60, 2)])
def test_fps_gives_fewer_pictures_at_the_same_speed(stage, hertz, fps):
    stage.show(count=20, fps=fps)
    for steps in (1, 600):
        stage.tab.step(steps)
    stats = []
    for frames in (0, hertz):
        before = stage.tab.stats()
        stage.js(DISPLAY, {"hertz": hertz, "frames": frames, "answered": True})
        stats.append({name: stage.tab.stats()[name] - before[name] for name in ("steps", "frames")})
        stage.tab.step(0)
    start, with_a_second = stats
    assert with_a_second["frames"] - start["frames"] == fps
    assert with_a_second["steps"] - start["steps"] == pytest.approx(60, abs=1)


def test_an_empty_field_rests_until_something_happens(open_page):
    stage = Stage(open_page)  # A page in which no program has run.
    html = f"""<h1 data-body="attract" data-feedback>Hello</h1><p id="tap" {box(500, 200)}></p>
      <button id="button" data-burst="30" data-burst-life="20" {box(300, 300)}></button>"""
    stage.show(html, count=0, paused=False)
    rested = "for (let sent; sent !== spy.frames; await afterFrames(20)) sent = spy.frames"
    some = "await until(async () => (await field.stats()).particles > 0)"
    stage.js(rested)
    painted = stage.tab.stats()["frames"]
    assert stage.frames_sent_in(300) == 0
    assert stage.tab.stats()["frames"] == painted
    stage.page.click("#button")
    stage.js(f"{some}; {rested}")
    assert stage.tab.stats()["particles"] == 0
    assert not ink(stage.pixels()[100:, 350:]).any()
    stage.js(f"await field.burst(9, 9, {{ count: 5, life: 9 }}); await afterFrames(2); {rested}")
    assert stage.tab.stats()["particles"] == 0
    stage.js(f"tap.dataset.body = 'spawn'; tap.dataset.active = ''; {some}")


def test_a_pause_button_stops_every_field_and_says_so(stage):
    html = """<button id="button" data-pause>Pause</button><div id="card" style="height: 99px">
      </div><div id="carousel" data-pause="hover">Another library's</div>"""
    stage.show(html, paused=False)
    state = "return [button.ariaPressed, field.paused, ...others.map((other) => other.paused)]"
    stage.page.click("#carousel")
    assert stage.js(state) == ["false", False]
    stage.page.click("#button")
    stage.js("others.push(await pyfield.mount(card))")
    assert stage.js(state) == ["true", True, True]
    assert stage.js("return others[0].stats()")["steps"] == 0
    assert stage.js(f"field.resume(); {state}") == ["false", False, True]
    assert stage.js("return carousel.ariaPressed") is None

    stage.page.emulate_media(reduced_motion="reduce")
    stage.js("await until(() => button.ariaPressed === 'true')")
    stage.page.click("#button")
    stage.js(f"const from = {STEPS}; await until(async () => {STEPS} > from + 3)")
    stage.page.emulate_media(reduced_motion="no-preference")


@pytest.mark.parametrize("kind", ["paused", "anchored to the page", "in a scroller", "still"])
def test_a_picture_that_has_stopped_scrolls_with_its_elements(stage, kind):
    stage.page.emulate_media(reduced_motion="reduce" if kind == "still" else "no-preference")
    content = f"""<div data-body="attract swirl" {box(480, 380)}></div>
      <div style="height: 3000px"></div>"""
    scroller = "document.scrollingElement"
    if kind == "in a scroller":
        style = box(0, 0, 1000, 700, "overflow:auto;scrollbar-width:none")
        content, scroller = f'<div id="list" {style}>{content}</div>', "list"
    anchor = "page" if "anchored" in kind else "viewport"
    stage.show(content, paused=kind != "still", anchor=anchor, formation="ambient")
    stage.tab.step(60)
    before = stage.pixels()
    stage.js(f"{scroller}.scrollTop = 250; await afterFrames(3)")
    for call in ("", "await field.snapshot()"):
        stage.js(f"{call}; await sleep(300); await field.stats(); await afterFrames(2)")
        after = stage.pixels()
        assert (np.abs(after[:440] - before[250:690]).max(axis=2) > 24).mean() < 1e-4
        assert not ink(after[460:]).any()
    assert ink(before[250:]).mean() > 0.002
    stage.page.emulate_media(reduced_motion="no-preference")
    stage.js(f"field.resume(); const from = {STEPS}; await until(async () => {STEPS} > from)")
    assert stage.js("return field.canvas.getBoundingClientRect().top") == 0


def test_a_slow_worker_gets_one_message_at_a_time_and_fewer_pixels_before_fewer_particles(stage):
    stage.show(count=None, adaptive=True)
    stage.python("""
import time
class Slow:
    def step(self):
        end = time.perf_counter() + 0.04
        while time.perf_counter() < end: pass
    def draw(self, sketch): pass
field.layers.append(Slow())""")
    full = stage.tab.stats()["particles"]
    first, second = stage.js("""
      field.resume();
      await until(async () => (await field.stats()).pixelRatio < 1);
      const first = await field.stats();
      await until(async () => (await field.stats()).particles < first.particles);
      field.pause();
      return [first, await field.stats()];""")
    assert first["particles"] == full > second["particles"]
    assert stage.js("return spy.mostInFlight") == 1
    stage.tab.set(adaptive=False)
    assert (stage.tab.stats()["particles"], stage.tab.stats()["pixelRatio"]) == (full, 1)


HIDE_TAB = """Object.defineProperty(document, "hidden", { value: given, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));"""
SCROLL_AWAY = "scrollTo(0, given ? 2000 : 0);"


@pytest.mark.firefox
@pytest.mark.parametrize("leave", [HIDE_TAB, SCROLL_AWAY], ids=["hidden tab", "off screen"])
def test_an_unseen_field_rests_does_not_catch_up_and_keeps_a_pause(stage, leave):
    stage.show('<div id="hero" style="height: 300px; margin-bottom: 3000px"></div>', mount=False)
    stage.js(f"window.field = await pyfield.mount(hero); await until(async () => {STEPS} > 2)")
    stage.js(f"{leave} await afterFrames(4)", True)
    away = stage.js(f"return {STEPS}")
    assert stage.frames_sent_in(400) == 0
    back = f"""const sent = spy.frames; {leave}
      while (spy.frames === sent) await afterFrames(1);
      field.pause();
      return [{STEPS}, spy.frames - sent];"""
    steps, frames = stage.js(back, False)
    assert 1 <= steps - away <= 1 + 4 * (frames - 1)
    for gone in (True, False):
        stage.js(f"{leave} await afterFrames(4)", gone)
    assert stage.js(f"return {STEPS}") == steps


def test_reduced_motion_gives_one_settled_frame_and_follows_the_setting(stage):
    stage.page.emulate_media(reduced_motion="reduce")
    html = f'<div data-body="repel" {box(480, 330)}></div><div style="height: 3000px"></div>'
    stage.show(html, paused=False, count=2000)
    drawn = ink(stage.pixels())
    assert share_near(drawn, 500, 350, 100) < 0.1 * drawn.mean()
    stage.js("scrollTo(0, 50); document.body.className = 'edited'")
    assert stage.frames_sent_in(300) == 0
    settled = stage.tab.stats()
    assert settled["frames"] == 1
    stage.page.emulate_media(reduced_motion="no-preference")
    stage.js(f"await until(async () => {STEPS} > given)", settled["steps"])
    stage.page.emulate_media(reduced_motion="reduce")
    stage.js("await afterFrames(4)")
    assert stage.frames_sent_in(150) == 0
    stage.page.emulate_media(reduced_motion="no-preference")


@pytest.mark.parametrize(
    "script",
    [
        "document.body.innerHTML = given",
        "await field.runPython(`field.add_body('repel', (480, 330, 40, 40))`)",
    ],
)
def test_a_body_that_a_script_adds_reaches_the_still_picture(stage, script):
    stage.page.emulate_media(reduced_motion="reduce")
    stage.show("", paused=False, count=2000)
    stage.js(script, f'<div data-body="repel" {box(480, 330)}></div>')
    stage.js(f"await until(async () => {STEPS} > 240); await afterFrames(3)")
    drawn = ink(stage.pixels())
    stage.page.emulate_media(reduced_motion="no-preference")
    assert share_near(drawn, 500, 350, 100) < 0.1 * drawn.mean()


@pytest.mark.parametrize(("anchor", "shift"), [("viewport", 0), ("page", -120)])
def test_particles_scroll_with_the_page_only_when_anchored_to_it(stage, anchor, shift):
    stage.show('<div style="height: 3000px"></div>', anchor=anchor, count=0)
    stage.python("field.add_particles(x=[500], y=[400])")
    stage.js("scrollTo(0, 120)")
    assert stage.particles()[1] == pytest.approx([400 + shift])


def test_a_body_can_wait_for_scrolling(stage):
    html = f'<div data-body="attract" data-when="scrolling" {box(480, 330)}></div>'
    stage.show(f'{html}<div style="height: 3000px"></div>', count=0)
    stage.js("await sleep(200)")
    stage.python("field.add_particles(x=[400], y=[350]); field.step(1)")
    assert stage.particles()[2] == [0]
    stage.js("await new Promise((go) => { onscroll = go; scrollTo(0, 1) }); await field.step(1)")
    assert stage.particles()[2] > 0


@pytest.mark.firefox
def test_forces_follow_the_pointer_and_a_click_bursts(stage):
    stage.show(count=0, pointer="attract", pointerStrength=2, pointerRange="200px")
    stage.page.mouse.move(500, 350)
    stage.python("field.add_particles(x=[400], y=[350]); field.step(1)")
    assert stage.particles()[2] == pytest.approx([0.95 * 0.5**2 * 2 / 2])
    assert stage.tab.stats()["bodies"] == 0

    stage.show(count=0, click="burst", paused=False)
    stage.python("field.add_particles(x=[420, 100], y=[350, 350])")
    stage.page.mouse.click(500, 350)
    stage.js("await until(async () => (await field.snapshot()).vx[0]); await field.step(300)")
    kick = 6 * (1 - 80 / 160)
    assert stage.particles()[0] == pytest.approx([420 - kick / (1 - 0.95), 100], abs=0.1)


@pytest.mark.firefox
def test_an_endless_loop_is_stopped_by_a_restart_and_the_fields_come_back(stage):
    stage.show('<p id="a" data-body="attract">A</p><div id="card" style="height: 99px"></div>')
    found = stage.js("""
      await field.set({ count: 77 });
      others.push(await pyfield.mount(card, { count: 5 }));
      const restarts = [];
      pyfield.on("restart", (notice) => restarts.push(notice));
      onerror = (message) => restarts.push(message);
      let stuck;
      await new Promise((onOutput) => {
        stuck = field.runPython("print(1)\\nwhile True: pass", { onOutput }).catch((e) => e.name);
      });
      await pyfield.restart();
      await until(async () => (await others[0].stats()).steps > 0);
      const { particles, bodies, steps } = await field.stats();
      return [await stuck, particles, bodies, steps, restarts.length];""")
    assert found == ["AbortError", 77, 1, 0, 1]
    assert stage.page.locator("canvas").count() == 2
    assert ink(stage.pixels()[200:]).any()


def test_a_method_that_calls_itself_for_ever_is_an_error_and_python_goes_on(stage):
    stage.show("")
    for method, use in [("__call__(s): s()", "A()()"), ("__getattr__(s, n): s.b", "A().a")]:
        source = f"class A:\n    def {method}\n{use}"
        said = stage.js("return field.runPython(given).catch((error) => error.message)", source)
        assert said.startswith("RecursionError")
    assert stage.tab.warnings == []


def test_a_workers_first_long_step_shows_that_it_lives(open_page):
    tag = '<script src="pyfield/pyfield.js" data-runtime="lazy" data-paused data-count="99999">'
    tab = open_page(f"{tag}</script>")
    tab.page.evaluate("""async () => {
      (await pyfield.ready).step(1e6).catch(() => {});
      while (!(await navigator.locks.query()).held.length) await new Promise(requestAnimationFrame);
    }""")
    assert tab.warnings == []


def test_a_dead_worker_is_replaced_until_it_keeps_dying(open_page):
    stage, other = Stage(open_page, allow_errors=["keeps stopping"]), Stage(open_page)
    for one in (stage, other):
        one.show('<p data-body="attract" data-feedback>A</p>')
    # Both wait out their ten seconds together: one with Python dead, and one with its own worker.
    die = """const dies = (call) => {
        spy.workers.at(given).terminate();
        window.outcomes = Promise.all([call, field.stats()].map((p) => p.catch((e) => e.message)));
      };
      if (given === 0) return dies(field.step(1));
      await new Promise((done) => {
        const onOutput = () => done(dies(call));
        const call = field.runPython("print(1)\\nwhile True: pass", { onOutput });
      });"""
    stage.js(die, -1)
    other.js(die, 0)
    for one, who in [(stage, "Python"), (other, "The field's worker")]:
        said = f"pyfield: {who} stopped (it gave no answer for ten seconds)."
        assert one.js("return outcomes")[0] == said
        assert one.tab.stats()["bodies"] == 1

    crash = """const data = { type: "crashed", who: "Python", message: "out of memory" };
      await field.stats();
      spy.workers.findLast((worker) => worker.onmessage).onmessage({ data });
      return field.step().then(() => "running", (error) => error.message);"""
    assert stage.js(crash) == "running"
    assert "out of memory" in stage.js(crash)
    assert len(stage.tab.errors) == 1
    assert stage.page.locator("canvas").count() == 0
    assert np.all(stage.pixels()[100:] == 255)
