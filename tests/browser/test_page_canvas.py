"""The canvas shows on any page and is never in its way."""

import re

import numpy as np
import pytest

from tests.browser.page_stage import HEIGHT, WIDTH, Stage, box, ink, rect

WHITE, NIGHT = (255, 255, 255), (10, 12, 30)


@pytest.fixture(scope="module")
def stage(open_shared_page):
    return Stage(open_shared_page)


def strongest_color(pixels, background=WHITE):
    flat = pixels.reshape(-1, 3)
    return flat[np.abs(flat - background).sum(axis=1).argsort()[-200:]].mean(axis=0)


def hue_of(stage):
    """Which of red, green and blue the particles mostly are."""
    return "rgb"[strongest_color(stage.pixels()).argmax()]


@pytest.mark.firefox
@pytest.mark.webkit
@pytest.mark.parametrize("layer", ["behind", "above"])
def test_clicks_selection_and_the_wheel_reach_the_page(stage, layer):
    html = f"""<button id="button" onclick="this.textContent = 'Pressed'">Press</button>
      <p id="words" {box(0, 100, 300)}>selectable</p><div style="height: 3000px"></div>"""
    stage.show(html, layer=layer, pointer="repel", click="burst", paused=False)
    stage.page.click("#button")
    words = stage.page.locator("#words").bounding_box()
    stage.page.mouse.move(words["x"] + 1, words["y"] + 8)
    stage.page.mouse.down()
    stage.page.mouse.move(words["x"] + 200, words["y"] + 8, steps=3)
    stage.page.mouse.up()
    stage.page.mouse.wheel(0, 200)
    stage.js("await until(() => scrollY > 0)")
    assert stage.page.text_content("#button") == "Pressed"
    assert stage.js("return getSelection().toString()") == "selectable"
    blocking = {kind for kind, passive in stage.js("return spy.listeners") if not passive}
    assert not [
        kind for kind in blocking if re.match("pointer|mouse|touch|wheel|scroll|click", kind)
    ]


BACKGROUNDS = {
    "none": ("", WHITE),
    "body": ("body { background: rgb(10 12 30) }", NIGHT),
    "html": ("html { background: rgb(10 12 30) }", NIGHT),
    "both": ("html { background: white } body { background: rgb(10 12 30); height: 100vh }", NIGHT),
    "gradient": ("body { background: linear-gradient(#0a0c1e, #0a0c1f); height: 100vh }", NIGHT),
    "scheme": ("html { color-scheme: dark }", (18, 18, 18)),
    "hostile": ("canvas { background: red; max-width: 50px; margin: 90px; display: none }", WHITE),
}


@pytest.mark.firefox
@pytest.mark.webkit
@pytest.mark.parametrize("kind", BACKGROUNDS)
def test_particles_show_behind_the_content_in_a_colour_that_reads(stage, kind):
    css, background = BACKGROUNDS[kind]
    stage.show('<div style="width: 300px; height: 300px; background: lime"></div>', css, count=2000)
    pixels = stage.pixels()
    assert (pixels[:300, :300] == (0, 255, 0)).all()
    assert 0.003 < ink(pixels[:, 300:], background).mean() < 0.3
    assert abs(strongest_color(pixels[:, 300:], background).mean() - np.mean(background)) > 70


def test_a_covered_field_says_so_once_and_both_cures_work(stage):
    section = '<section id="cover" style="height: 100vh; background: rgb(10 12 30)"></section>'
    stage.show(section, count=2000)
    assert not ink(stage.pixels(), NIGHT).any()
    while not stage.tab.warnings:
        stage.page.wait_for_timeout(50)
    stage.tab.set(layer="above")
    assert strongest_color(stage.pixels(), NIGHT).mean() > 90
    stage.tab.set(layer="behind")
    stage.js("""cover.dataset.field = cover.dataset.paused = "";
      cover.dataset.formation = "none";
      await pyfield.mount(cover)""")
    assert strongest_color(stage.pixels(), NIGHT).mean() > 90
    (warning,) = stage.tab.warnings
    assert 'data-layer="above"' in warning


def test_a_container_without_height_says_so_and_starts_when_it_gets_one(stage):
    with stage.page.expect_console_message(lambda message: "no height" in message.text):
        stage.show('<div id="flat" data-field></div>', mount=False)
    assert stage.js("window.field = await pyfield.mount(flat); return field.stats()")["steps"] == 0
    stage.js("flat.style.height = '80px'; await until(async () => (await field.stats()).steps)")
    assert stage.page.evaluate("field.stats()")["particles"] == WIDTH * 80 / 800


def test_data_field_on_the_body_is_the_pages_field(stage):
    stage.show(mount=False)
    stage.js("Object.assign(document.body.dataset, { field: '', count: 7 })")
    stage.js("await until(() => document.querySelector('canvas'))")
    stage.js("window.field = await pyfield.mount()")
    assert stage.tab.stats()["particles"] == 7
    stage.js("field.destroy(); await sleep(200)")
    assert stage.page.locator("canvas").count() == 0


@pytest.mark.firefox
@pytest.mark.webkit
def test_a_container_keeps_its_layout_and_its_canvas(stage):
    stage.show(
        f"""<div id="plain" style="margin: 50px; height: 200px; border: 5px solid">
          <i id="loose" {box(3, 3)}></i></div>
        <div id="scroller" style="margin:50px;height:200px;overflow:auto;scrollbar-width:none">
          <div style="height: 900px"></div></div>""",
        mount=False,
    )
    found = stage.js("""
      const place = (element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return { x, y, width, height };
      };
      others.push(await pyfield.mount(plain), await pyfield.mount(scroller));
      scroller.scrollTop = 300;
      await others[1].step();
      const places = [loose, ...others.map(({ canvas }) => canvas)].map(place);
      scroller.innerHTML = "Replaced by a framework";
      await until(() => canvasesIn(scroller)[0] === others[1].canvas);
      return [places, plain.getAttributeNames()];""")
    assert found == [[rect(3, 3), rect(55, 55, 890, 200), rect(50, 310, 900, 200)], ["id", "style"]]


@pytest.mark.firefox
@pytest.mark.webkit
def test_a_scroller_whose_content_shrinks_is_not_held_open(stage):
    stage.show(
        """<div id="list" style="height: 200px; overflow: auto">
          <div id="rows" style="height: 900px"></div></div>""",
        mount=False,
    )
    found = stage.js("""
      window.field = await pyfield.mount(list, { paused: true });
      list.scrollTop = 700;
      await field.step();
      const atEnd = [list.scrollTop, field.canvas.getBoundingClientRect().top];
      rows.style.height = "250px";
      await until(() => list.scrollHeight === 250);
      return [...atEnd, list.scrollTop, field.canvas.getBoundingClientRect().top];""")
    assert found == [700, 0, 50, 0]


def test_a_container_restored_from_a_copy_has_one_canvas(stage):
    stage.show('<div id="hero" data-field style="height: 99px"></div>', mount=False)
    assert stage.js("""
      await pyfield.mount(hero);
      hero.replaceWith(hero.cloneNode(true));
      window.field = await pyfield.mount(hero);
      return canvasesIn(hero).map((child) => child === field.canvas);""") == [True]


@pytest.mark.firefox
@pytest.mark.webkit
def test_a_field_in_a_dialog_starts_when_it_opens(stage):
    stage.show(
        f"""<dialog id="dialog" data-field style="width: 400px; height: 300px; scale: 0.5">
          <div data-body="attract" {box(100, 60)}></div></dialog>""",
        "::backdrop { background: white } dialog { outline: 0; padding: 0; border: 0 }",
        mount=False,
    )
    assert (
        stage.js("window.field = await pyfield.mount(dialog); return field.stats()")["steps"] == 0
    )
    state = stage.js("""
      dialog.showModal();
      await until(async () => (await field.stats()).steps > 3);
      field.pause();
      return field.snapshot();""")
    assert len(state["x"]) == pytest.approx(400 * 300 / 800, rel=0.05)
    assert state["bodies"][0]["rect"] == rect(100, 60)
    drawn = ink(stage.pixels())
    assert drawn[275:425, 400:600].sum() == drawn.sum() > 0


@pytest.mark.firefox
def test_resizing_keeps_the_run_and_the_density_without_bunching(stage):
    stage.show(count=None)
    stage.tab.step(5)
    for width, height in [(400, 800), (1400, 500), (WIDTH, HEIGHT)]:
        stage.page.set_viewport_size({"width": width, "height": height})
        x, y, _, _ = stage.particles()
        quarters = np.histogram2d(x, y, 2, [[0, width], [0, height]])[0] / len(x)
        assert len(x) == pytest.approx(width * height / 800, rel=0.05)
        assert np.abs(quarters - 0.25).max() < 0.08
    assert stage.tab.stats()["steps"] == 5


def test_a_dense_display_is_sharp_at_the_same_size_and_taps_get_through(stage, open_page):
    dense = Stage(open_page, device_scale_factor=2, has_touch=True)
    areas = []
    for one in (stage, dense):
        one.show(f'<button id="button" data-body="wall" {box(0, 0, more="opacity:.01")}></button>')
        areas.append((255 - one.pixels()).mean())
    assert dense.js("return [field.canvas.width, field.canvas.height]") == [2 * WIDTH, 2 * HEIGHT]
    assert areas[1] == pytest.approx(areas[0], rel=0.25)
    dense.js("button.onclick = () => button.blur()")
    dense.page.tap("#button")
    dense.js("await until(async () => !(await field.snapshot()).bodies[0].engaged)")
    assert dense.js("return button.matches(':hover')")


def test_the_canvas_is_absent_for_print_forced_colours_and_screen_readers(stage):
    stage.show("<h1>Hello</h1>")
    canvas = stage.page.locator("canvas")
    assert canvas.get_attribute("aria-hidden") == "true"
    for on, off in [({"media": "print"}, "screen"), ({"forced_colors": "active"}, "none")]:
        stage.page.emulate_media(**on)
        assert not canvas.is_visible()
        stage.page.emulate_media(**dict.fromkeys(on, off))
        assert canvas.is_visible()


@pytest.mark.parametrize(
    ("color", "hue"),
    [
        ("oklch(0.6 0.25 29)", "r"),
        ("color-mix(in srgb, var(--missing, lime) 90%, black)", "g"),
        ("CurrentColor", "b"),
        ("light-dark(red, blue), #e00", "r"),
    ],
)
def test_any_css_colour_is_read(stage, color, hue):
    stage.show(css="body { color: blue }", color=color)
    assert hue_of(stage) == hue


def test_colours_follow_a_theme_switch(stage):
    css = """html { --brand: red } html.cold { --brand: blue }
      @media (prefers-color-scheme: dark) { html { --brand: lime } }"""
    stage.show(css=css, color="var(--brand)")
    assert hue_of(stage) == "r"
    redrawn = "await until(async () => (await field.stats()).frames > given)"
    frames = stage.tab.stats()["frames"]
    stage.page.emulate_media(color_scheme="dark")
    stage.js(redrawn, frames)
    assert hue_of(stage) == "g"
    frames = stage.tab.stats()["frames"]
    stage.js(f"document.documentElement.className = 'cold'; {redrawn}", frames)
    assert hue_of(stage) == "b"
    stage.page.emulate_media(color_scheme="light")


def test_pigment_takes_the_elements_colour_or_a_variable(stage):
    html = f'<div id="dye" data-body="pigment" data-range="0" {box(0, 0, 0, 0, "color:red")}></div>'
    stage.show(html, "html { --dye: lime } html.cold { --dye: blue }")
    changes = [
        "",
        "dye.dataset.color = 'var(--dye)'",
        "document.documentElement.className = 'cold'",
    ]
    for change, hue in zip(changes, "rgb", strict=True):
        stage.js(f"{change}; await field.step(60)")
        assert hue_of(stage) == hue


@pytest.mark.firefox
@pytest.mark.webkit
def test_destroying_one_field_takes_only_its_own_things_away(stage):
    card = """<div id="{}" data-field style="height: 200px">
      <p data-body="attract" data-feedback {}>Text</p></div>"""
    html = card.format("one", "") + card.format("two", 'style="--d: 7;"')
    stage.show(html, mount=False)
    found = stage.js("""
      const [first, second] = [await pyfield.mount(one), await pyfield.mount(two)];
      await until(() => one.firstElementChild.style.length);
      first.destroy();
      first.destroy();
      const { steps } = await second.stats();
      await until(async () => (await second.stats()).steps > steps + 3);
      const canvases = canvasesIn(document.documentElement).length;
      second.destroy();
      await afterFrames(3);
      return [canvases, await first.stats().catch((error) => error.message)];""")
    assert found == [1, "pyfield: this field has been destroyed. Mount a new one."]
    assert stage.js("return document.body.innerHTML") == html.replace(" >", ">").replace(
        "data-field", 'data-field=""'
    ).replace("data-feedback", 'data-feedback=""')
    assert stage.frames_sent_in(100) == 0


def test_a_lost_gl_context_is_replaced_and_the_run_goes_on(stage):
    stage.show(count=2000)
    worker = next(worker for worker in stage.page.workers if "/worker." in worker.url)
    worker.evaluate("""() => {
      const { getContext } = OffscreenCanvas.prototype;
      OffscreenCanvas.prototype.getContext = function (kind, settings) {
        const context = getContext.call(this, kind, settings);
        if (kind === "webgl2") self.lastGl = context;
        return context;
      };
    }""")
    stage.tab.set(painter="webgl2")
    stage.tab.step(3)
    assert stage.tab.stats()["painter"] == "webgl2"
    worker.evaluate("lastGl.getExtension('WEBGL_lose_context').loseContext()")
    stage.js("await until(async () => (await field.stats()).painter === 'canvas2d')")
    assert stage.tab.stats()["steps"] == 3
    assert stage.page.locator("canvas").count() == 1
    assert ink(stage.pixels()).mean() > 0.003
