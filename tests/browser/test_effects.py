"""Elements that dissolve, assemble, fly and hide, and dots that a script owns."""

import numpy as np
import pytest

from tests.browser.page_stage import Stage, box, document, ink

CARD = f'<div id="card" {box(100, 200, 400, 200, "background: #c02; color: #fff")}>Hello</div>'
# The field counts as moving, and takes no step but those that a test asks for.
STEPPED = {"paused": False, "speed": 1e-4, "count": 0}
BEGIN = """window.ended = false;
  {}.then(() => (ended = true));
  await until(async () => (await field.stats()).particles > 0);"""
RED = (204, 0, 34)


@pytest.fixture(scope="module")
def stage(open_shared_page):
    return Stage(open_shared_page, runtime="lazy")


def state_of_card(stage):
    return stage.js("""await until(async () => (await field.stats()).particles === 0);
      await until(() => !card.getAnimations().length);
      return [getComputedStyle(card).visibility, card.getAnimations().length]""")


def is_red(pixels):
    return np.abs(pixels - RED).max(axis=2) < 30


@pytest.mark.firefox
@pytest.mark.webkit
def test_a_card_crumbles_from_one_side_and_comes_back(stage):
    stage.show(CARD, **STEPPED)
    before = stage.pixels()
    stage.js(BEGIN.format("pyfield.dissolve(card, { angle: 0, duration: 2 })"))
    assert np.abs(stage.pixels() - before).mean() < 0.1
    stage.tab.step(36)
    pixels = stage.pixels()
    assert is_red(pixels)[230:395, 105:250].all()
    assert is_red(pixels)[200:400, 460:500].mean() < 0.5
    assert ink(pixels)[200:400, 505:560].any()
    stage.js("await field.step(90); await until(() => ended)")
    assert state_of_card(stage) == ["hidden", 0]
    assert not ink(stage.pixels()).any()

    stage.js(BEGIN.format("pyfield.assemble(card, { angle: 0 })"))
    stage.tab.step(2)
    assert not is_red(stage.pixels()).any()
    stage.js("await field.step(80); await until(() => ended)")
    assert state_of_card(stage) == ["visible", 0]
    assert np.abs(stage.pixels() - before).max() <= 1  # WebKit rounds text in a layer differently.
    assert stage.tab.warnings == []


@pytest.mark.parametrize(
    ("meanwhile", "visibility"),
    [
        ("field.pause()", "hidden"),
        ("await Promise.all([pyfield.dissolve(card), field.step(80)])", "hidden"),
        ("pyfield.assemble(card); await until(() => ended); field.pause()", "visible"),
        ("const c = card; c.remove(); await field.step(80); document.body.append(c)", "hidden"),
    ],
)
def test_whatever_happens_meanwhile_it_ends_and_leaves_nothing(stage, meanwhile, visibility):
    stage.show(CARD, **STEPPED)
    stage.js(BEGIN.format("pyfield.dissolve(card)"))
    stage.js(f"await field.step(20); {meanwhile}; await until(() => ended)")
    assert state_of_card(stage) == [visibility, 0]


def test_a_mistake_is_refused_and_the_element_stays(stage):
    stage.show(CARD, **STEPPED)
    assert '"duration"' in stage.failure("pyfield.dissolve(card, { duraton: 1 })")["message"]
    assert state_of_card(stage) == ["visible", 0]
    assert "nothing matches" in stage.failure("pyfield.fly('#card', '#cart')")["message"]


@pytest.mark.parametrize("count", [1, 8])
def test_huge_or_many_elements_have_no_more_grains_than_a_card(stage, count):
    stage.show(f"<p {box(0, 0, 3000, 9000, 'background: teal')}></p>" * count, **STEPPED)
    stage.js("""const all = [...document.querySelectorAll("p")];
      for (const each of all) pyfield.dissolve(each);
      await until(() => all.every((each) => getComputedStyle(each).clipPath !== "none"))""")
    assert 10_000 < stage.tab.stats()["particles"] < 20_000


@pytest.mark.parametrize("setting", [{"reduced_motion": "reduce"}, {"forced_colors": "active"}])
def test_with_no_motion_everything_is_at_its_end_at_once(stage, setting):
    stage.page.emulate_media(**setting)
    try:
        stage.show(CARD + f'<p id="late" data-assemble {box(0, 5000)}>Late</p>', **STEPPED)
        assert stage.js("""await pyfield.dissolve(card);
          await pyfield.fly(card, late);
          const dots = await field.add({ x: [1, 2], y: 3 });
          await dots.moveTo({ x: [50, 60] });
          const { x } = await field.snapshot();
          return [card.style.visibility, x, late.getAnimations().length]""") == [
            "hidden",
            [50, 60],
            0,
        ]
    finally:
        stage.page.emulate_media(reduced_motion="no-preference", forced_colors="none")


def test_a_marked_element_assembles_when_it_first_comes_into_view(stage):
    stage.show(
        f'<p id="card" data-assemble {box(50, 2000, 300, 99, "background: teal")}>', **STEPPED
    )
    stage.js("""await until(() => card.getAnimations().length);
      card.scrollIntoView({ block: "center" });
      await until(async () => (await field.stats()).particles > 0);
      await field.step(80)""")
    assert state_of_card(stage) == ["visible", 0]


def test_a_stream_follows_its_target(stage):
    stage.show(f'<b id="from" {box(50, 600)}></b><b id="to" {box(900, 100)}></b>', **STEPPED)
    stage.js(BEGIN.format("pyfield.fly('#from', '#to', { count: 10, color: 'red' })"))
    stage.js("await field.step(20); to.style.left = '600px'; await afterFrames(3)")
    stage.js("await until(async () => (await field.step(0), (await field.snapshot()).x[0] > 0))")
    stage.js("await field.step(22)")
    x, y, _, _ = stage.particles()
    assert np.hypot(x - 620, y - 120).min() < 0.1
    stage.js("await field.step(10); await until(() => ended)")


def test_dots_are_drawn_picked_and_outlive_a_restart(stage):
    stage.show(count=0)
    stage.js("""window.dots = await field.add({
      x: new Float32Array([100, 200]), y: 100, size: 9, color: ["#c02", "oklch(0 0 0)"] })""")
    assert is_red(stage.pixels())[100, [100, 150, 200]].tolist() == [True, False, False]
    assert stage.js("return [await dots.pick(203, 98), await dots.pick(0, 0)]") == [1, -1]
    stage.js("await dots.moveTo({ y: [300, 400] }); await pyfield.restart()")
    stage.js("await until(async () => (await field.stats()).particles === 2)")
    assert stage.tab.snapshot()["y"] == [300, 400]
    stage.js("await dots.remove()")
    assert not ink(stage.pixels()).any()
    assert "removed" in stage.failure("dots.set({ size: 2 })")["message"]


@pytest.mark.parametrize("key", ["Enter", "Space", None])
def test_a_spoiler_keeps_its_words_until_it_is_opened(stage, key):
    stage.show('<p id="p">It was <span id="s" data-spoiler>the gardener</span>.</p>', count=0)
    stage.js("await until(() => s.role)")
    read = "getSelection().selectAllChildren(p); return [String(getSelection()), p.innerText]"
    assert "gardener" not in "".join(stage.js(read))
    stage.js("getSelection().empty()")
    session = stage.page.context.new_cdp_session(stage.page)
    assert "gardener" not in str(session.send("Accessibility.getFullAXTree"))
    stage.page.press("#s", key) if key else stage.page.click("#s")
    stage.js("await until(() => !s.role)")
    assert stage.js(read) == ["It was the gardener."] * 2
    assert stage.tab.warnings == []


def test_a_number_follows_a_css_variable(stage):
    stage.show(
        f'<b id="b" data-body="stream" data-strength="var(--s)" data-range="0" {box(9, 9)}></b>',
        "b { --s: 0 }",
        count=20,
    )
    stage.tab.step(5)
    assert not stage.particles()[2].any()
    stage.js("b.animate({ '--s': [2, 2] }, 1e6); await field.step(5)")
    assert stage.particles()[2].min() > 0.1
    assert stage.tab.warnings == []


def test_a_trace_runs_on_the_shape_that_it_names(stage):
    stage.show(
        f"""<svg data-body="trace" data-target="circle" data-spread="0" viewBox="0 0 10 10"
        {box(100, 100, 400, 400)}><circle cx="4" cy="5" r="3" fill="none" /></svg>""",
        count=0,
    )
    stage.tab.step(60)
    x, y, _, _ = stage.particles()
    assert len(x) > 100
    assert np.hypot(x - 260, y - 300) == pytest.approx(120, abs=0.5)


def test_a_click_pushes_particles_into_the_field(stage):
    stage.show(**STEPPED, click="push")
    stage.page.mouse.click(300, 200)
    stage.js("await until(async () => (await field.stats()).particles); await field.step(300)")
    x, y, _, _ = stage.particles()
    assert len(x) == 6
    assert np.hypot(x - 300, y - 200).max() < 80


def test_another_librarys_spoiler_is_left_alone(stage):
    stage.show('<p id="p" data-spoiler="#faq">Open</p><p id="s" data-spoiler>Shut</p>', count=0)
    stage.js("await until(() => s.role)")
    assert stage.js("return [p.innerText, p.role]") == ["Open", None]
    assert stage.bodies()["p"]["forces"] == []


def test_python_takes_over_in_the_middle_of_a_dissolve_and_a_move(stage):
    stage.show(CARD, **STEPPED)
    stage.js(BEGIN.format("pyfield.dissolve(card)"))
    stage.js("""window.dots = await field.add({ x: [1, 2], y: 3, shape: "star" });
      window.moved = dots.moveTo({ x: [50, 60] });
      await field.step(20);
      await field.runPython("1");
      await field.step(70);
      await moved;
      await until(async () => ended && (await field.stats()).particles === 2)""")
    assert stage.tab.snapshot()["x"] == [50, 60]
    assert stage.js("return [await dots.pick(60, 3), card.style.visibility]") == [1, "hidden"]


def test_an_image_that_cannot_be_read_gives_a_fade_and_one_warning(open_page, server):
    url = server.url.replace("127.0.0.1", "localhost") + "far.svg"
    tab = open_page(
        document('<p id="card">Hi</p>', 'data-runtime="lazy"'), allow_errors=["CORS", "ERR_FAILED"]
    )
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" />'
    headers = {"Access-Control-Allow-Origin": "http://localhost"}
    tab.page.route(
        url, lambda it: it.fulfill(body=svg, content_type="image/svg+xml", headers=headers)
    )
    tab.page.evaluate(
        "(src) => card.appendChild(Object.assign(new Image(), { src })).decode()", url
    )
    tab.page.evaluate("pyfield.ready.then(() => pyfield.dissolve(card))")
    assert tab.page.evaluate("card.style.visibility") == "hidden"
    (warning,) = tab.warnings
    assert "CORS" in warning


def test_a_policy_that_refuses_the_picture_gives_a_fade_and_one_warning(open_page):
    tab = open_page(
        document(CARD, 'data-runtime="lazy" data-count="0"'),
        headers={"Content-Security-Policy": "img-src 'self'"},
        allow_errors=["Content Security Policy"],
    )
    tab.page.evaluate("pyfield.ready.then(() => pyfield.dissolve(card))")
    assert tab.page.evaluate("[card.style.visibility, card.getAnimations().length]") == [
        "hidden",
        0,
    ]
    (warning,) = tab.warnings
    assert "img-src" in warning


def test_with_no_runtime_the_calls_still_end_as_they_should(open_page):
    tab = open_page(
        document(CARD, 'data-runtime="lazy"'),
        init_script="delete HTMLCanvasElement.prototype.transferControlToOffscreen",
        allow_errors=["OffscreenCanvas"],
    )
    for call, visibility in ("dissolve", "hidden"), ("assemble", "visible"):
        tab.page.evaluate(f"pyfield.{call}(card)")
        assert tab.page.evaluate("getComputedStyle(card).visibility") == visibility
