"""Particles show wherever a body is, between a background and its content, and change nothing."""

from itertools import product

import numpy as np
import pytest

from tests.browser.page_stage import HEIGHT, WIDTH, Stage, box, ink, share_near

NIGHT, LIME = (10, 12, 30), (0, 255, 0)
PHOTO = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='9' height='9'"
    " style='background:rgb(10,12,30)'/%3E"
)
# All content is lime, so a particle in front of any of it shows.
CSS = """
  #hero { height: 500px; color: lime } .night { background: rgb(10 12 30) }
  h1 { margin: 0; padding: 60px 100px; font-size: 90px }
  .block { width: 200px; height: 80px; background: lime }
  .cover { position: absolute; inset: 0; width: 100%; height: 100% }
  .menu { position: absolute; z-index: 9; left: 600px; top: 400px; height: 200px }
  .next { position: relative; height: 400px; background: white }"""
CONTENT = '<h1 data-body="attract" data-strength="0">Hello</h1><div class="block"></div>'
MENU = '<div class="block menu"></div>'
BAR = '<nav class="block" style="position: {}; top: 0; left: 300px"></nav>'


def hero(inside=CONTENT, style="", night=True):
    look = 'class="night"' * night
    return f'<div id="hero" {look} style="{style}">{inside}</div><div class="next"></div>'


def lifted(z="auto"):
    return f'<div style="position: relative; z-index: {z}">{CONTENT}</div>'


def tinted(pseudo, z):
    rule = f'#hero::{pseudo} {{ content: ""; position: absolute; inset: 0; background: #0a0c1e }}'
    return f"<style>{rule}</style>{hero(lifted(z), 'position: relative', night=False)}"


PAGES = {
    "section": hero(),
    "photo": hero(style=f"background: url(&quot;{PHOTO}&quot;)"),
    "img": hero(f'<img class="cover" src="{PHOTO}">{lifted()}', "position: relative", night=False),
    "img far back": hero(
        f'<img class="cover" style="z-index: -9" src="{PHOTO}">{CONTENT}',
        "position: relative; isolation: isolate",
        night=False,
    ),
    "tint before": tinted("before", "auto"),
    "tint after": tinted("after", 1),
    "scaled": hero(style="scale: 0.9"),
    "scroller": hero(f'{CONTENT}<div style="height: 900px"></div>', "overflow: auto"),
    "only child": f"<style>#hero > :only-child {{ margin-left: 9px }}</style>{hero(lifted())}",
    "body": '<div id="hero" class="night" data-body="attract"><h1>Hello</h1></div>',
    "nested field": f"""<div data-field data-paused data-color="red" data-count=4000
      data-formation="none">{hero()}</div>""",
}
# A stacking context on the hero would put the menu under the next section, or the hero over a bar.
FRAGILE_PAGES = {
    "menu": hero(CONTENT + MENU),
    "menu in a flex box": hero(CONTENT + MENU, "display: flex; gap: 9px; position: relative"),
    "menu in a grid": hero(CONTENT + MENU, "display: grid; position: relative"),
    "fixed bar": BAR.format("fixed") + hero(),
    "overlapping card": hero().replace('class="next"', 'class="block" style="margin-top: -40px"'),
}
ALL_PAGES = PAGES | FRAGILE_PAGES
ONE_OF_EACH_PLACE = ["section", "img far back", "menu"]


@pytest.fixture(scope="module")
def stage(open_shared_page):
    return Stage(open_shared_page)


def red(pixels):
    return pixels[..., 0] - pixels[..., 1:].max(axis=2) > 40


def check_between(stage, html, behind_letters=True):
    stage.show(html.replace("data-field", ""), CSS, mount=False)
    plain = stage.pixels()
    stage.show(html, CSS, count=4000, color="red")
    stage.js(
        "for (const one of document.querySelectorAll('[data-field]')) await pyfield.mount(one)"
    )
    stage.js("await afterFrames(2)")
    drawn = stage.pixels()
    content, backdrop = (plain == LIME).all(axis=2), ~ink(plain, NIGHT)
    # The edges of scaled letters depend on the layer that they are drawn in.
    for mask, axis in product((content, backdrop), (0, 1)):
        mask &= np.roll(mask, 1, axis) & np.roll(mask, -1, axis)
    if not behind_letters:
        content[40:190, 90:400] = False
    assert red(drawn)[backdrop].mean() > 0.01
    assert not drawn[content][:, 0].any()
    # A particle only ever adds red, so a moved or reordered element would change the green.
    assert (drawn[backdrop][:, 1] < 128).all()


@pytest.mark.parametrize("kind", [kind for kind in ALL_PAGES if kind not in ONE_OF_EACH_PLACE])
def test_particles_show_between_a_background_and_its_content_and_under_menus(stage, kind):
    check_between(stage, ALL_PAGES[kind])


@pytest.mark.firefox
@pytest.mark.webkit
@pytest.mark.parametrize("kind", ONE_OF_EACH_PLACE)
def test_each_place_for_a_canvas_works_in_every_browser(stage, kind, browser_name):
    # WebKit has no place behind the letters but in a stacking context.
    in_front = browser_name == "webkit" and kind in FRAGILE_PAGES
    check_between(stage, ALL_PAGES[kind], behind_letters=not in_front)


def test_a_menu_that_is_added_later_is_not_trapped(stage):
    stage.show(hero(), CSS, count=4000, color="red")
    stage.js("hero.insertAdjacentHTML('beforeend', given)", MENU)
    stage.js("await until(() => document.elementFromPoint(700, 550).matches('.menu'))")
    assert red(stage.pixels()[:400]).mean() > 0.01


def test_each_backdrop_gets_colours_that_read_and_an_explicit_layer_is_kept(stage):
    stage.show(hero().replace('class="next"', "hidden"), CSS, count=4000)
    pixels = stage.pixels()
    assert np.sort(pixels[:500, 500:].mean(axis=2), axis=None)[-200:].mean() > 130
    assert np.sort(pixels[510:].mean(axis=2), axis=None)[:200].mean() < 160
    stage.tab.set(layer="behind")
    stage.js("await until(() => !canvasesIn(hero).length)")
    assert not ink(stage.pixels()[:500, 500:], NIGHT).any()


@pytest.mark.parametrize(
    "css",
    [
        "h1 { color: white }",
        "h1 { background: linear-gradient(white, #fff0); background-clip: text }",
        "#card { background: white } #hero { background-color: black }",
    ],
)
def test_on_a_dark_photo_particles_are_light(stage, css):
    card = f'<div id="card" style="width: 400px">{CONTENT}</div>'
    photo = f'#hero {{ color: black; background: url("{PHOTO}") }}'
    stage.show(hero(card, night=False), CSS + photo + css, count=4000)
    assert np.sort(stage.pixels()[:500, 500:].mean(axis=2), axis=None)[-200:].mean() > 130


def test_a_faint_veil_and_scattered_labels_change_nothing(stage):
    labels = "".join(f"<span {box(50 * n, 60 * n)}>a short label</span>" for n in range(9))
    html = f'<div class="veiled">{lifted()}<div style="position: relative">{labels}</div></div>'
    css = """* { color: transparent } .veiled::before { content: ""; position: absolute; inset: 0;
      background: linear-gradient(to right, #fffe, transparent) }"""
    pictures = []
    for layer, page in [("auto", html), ("behind", html.replace(labels, ""))]:
        stage.show(page, css, count=2000, layer=layer)
        pictures.append(stage.pixels())
    assert ink(pictures[0]).any()
    assert np.array_equal(*pictures)


def test_a_long_backdrop_is_followed_and_leaves_with_its_body(stage):
    stage.show(hero(style="height: 5000px"), CSS, count=4000, color="red")
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    stage.js("scrollTo(0, 3000); await field.step()")
    assert red(stage.pixels()[-100:]).mean() > 0.01
    assert stage.js(f"return {size}") == [WIDTH, 5400]
    assert stage.js("return canvasesIn(hero)[0].height") == HEIGHT
    stage.js("hero.querySelector('h1').remove(); await until(() => !canvasesIn(hero).length)")


BURST = f'<button id="button" data-burst="300" data-burst-color="red" {box(280, 180)}></button>'
CARD = box(0, 0, 600, 400, "background:white;margin:0;padding:0;border:0;z-index:5")


@pytest.mark.firefox
@pytest.mark.webkit
@pytest.mark.parametrize("place", ["card", "dialog", "card in a field", "dialog in a field"])
def test_a_burst_is_seen_over_what_it_is_set_off_on(stage, place):
    name = "dialog" if "dialog" in place else "div"
    html = f'<{name} id="card" {CARD}>{BURST}</{name}>'
    if "field" in place:
        html = f'<main data-field data-count="0" style="height: 600px">{html}</main>'
    stage.show(html, "::backdrop { background: lime }", count=0, paused=False)
    stage.js("""card.showModal?.();
      window.owner = await pyfield.mount(document.querySelector("main") ?? undefined);
      await afterFrames(3);""")
    stage.page.click("#button")
    stage.js("""await until(async () => (await owner.stats()).particles > 0);
      owner.pause();
      await owner.step(8);""")
    pixels = stage.pixels()
    assert red(pixels[:400, :600]).sum() > 300
    assert not (pixels[:400, :600] == LIME).all(axis=2).any()


def test_a_burst_is_seen_in_full_screen_and_its_canvas_goes_after_it(stage):
    stage.show(f'<div id="card" {CARD} onclick="this.requestFullscreen()"></div>', count=0)
    stage.page.click("#card")
    stage.js("""await until(() => document.fullscreenElement);
      await field.burst(300, 200, { count: 300, color: "red" });
      await field.step(8);""")
    assert red(stage.pixels()).sum() > 300
    stage.js("""await document.exitFullscreen();
      await field.step(100);
      await until(() => document.querySelectorAll("canvas").length === 1);""")


PROSE = "The quick brown fox jumps over the lazy dog. " * 30
TEXTS = {
    "paragraph": f"<p>{PROSE}</p>",
    "list": f"<ul>{'<li><a>The quick brown fox jumps over the lazy dog</a> twice more' * 9}</ul>",
    "bare text": f"{PROSE}<div></div>",
    "form": '<textarea style="width: 400px; height: 200px; background: none; border:0"></textarea>',
    "on a card": f'<div style="background: white"><p data-body="attract">{PROSE}</p></div>',
    "far down": f"{'<p>One of many lines of a long page</p>' * 900}<p>{PROSE}</p>",
}


@pytest.mark.parametrize("kind", TEXTS)
def test_particles_have_at_most_a_third_of_their_ink_behind_running_text(stage, kind):
    def ink_in_the_corner(html):
        stage.show(html, "* { color: transparent } p { margin: 0 } ul { margin: 0 }", count=4000)
        stage.js("""[...document.querySelectorAll("p")].at(-1)?.scrollIntoView();
          await field.step(0);""")
        return (255 - stage.pixels()[10:120, 50:350]).sum()

    room = '<div style="height: 700px"></div>'
    usual = ink_in_the_corner(f"<h1>{PROSE}</h1>")
    assert 0.1 * usual < ink_in_the_corner(TEXTS[kind] + room) <= usual / 3


@pytest.mark.firefox
def test_the_canvas_fills_a_zoomed_page(stage):
    html = (
        f'<div class="night" {box(0, 0, 800, 800)}><p data-body="repel" {box(480, 480)}></p></div>'
    )
    stage.show(html, "html { zoom: 0.8 } p { margin: 0 }" + CSS, count=4000, color="red")
    stage.tab.step(60)
    drawn = red(stage.pixels())
    assert drawn[-60:, -60:].any()
    assert drawn[570:630, 570:630].any()
    assert share_near(drawn, 400, 400, 60) == 0


def test_no_more_than_four_webgl_contexts_are_open(stage):
    stage.show('<div style="height: 99px"></div>' * 6, mount=False)
    painters = stage.js("""
      for (const card of document.querySelectorAll("div")) {
        others.push(await pyfield.mount(card, { painter: "webgl2", paused: true }));
      }
      return Promise.all(others.map(async (one) => (await one.stats()).painter));""")
    assert painters == ["webgl2"] * 4 + ["canvas2d"] * 2
