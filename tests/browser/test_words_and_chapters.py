"""Particles form a page's own words and pictures, and follow its chapters."""

import base64
from pathlib import Path

import numpy as np
import pytest

from tests.browser.page_stage import Stage, box, document, ink

FONT = Path(__file__).parents[2] / "node_modules/@fontsource-variable/jetbrains-mono/files"
FONT /= "jetbrains-mono-latin-wght-normal.woff2"
ADD_FONT = """const face = new FontFace("Late", `url(data:font/woff2;base64,${given})`);
document.fonts.add(await face.load());"""
SECTIONS = "section { height: 700px; margin-bottom: 40px }"


@pytest.fixture(scope="module")
def stage(open_shared_page):
    return Stage(open_shared_page)


def grown(mask, by=2):
    shifts = range(-by, by + 1)
    return np.any([np.roll(mask, (x, y), (0, 1)) for x in shifts for y in shifts], axis=0)


def assert_particles_match_the_page(stage):
    """The browser's own drawing of the element is the reference."""
    stage.tab.step(120)
    x, y, _, _ = stage.particles()
    stage.js("hider = document.head.appendChild(document.createElement('style'))")
    stage.js("hider.textContent = 'canvas { opacity: 0 !important }'")
    letters = ink(stage.pixels())
    stage.js("hider.remove()")
    dots = np.zeros_like(letters)
    dots[y.astype(int), x.astype(int)] = True
    assert grown(letters)[dots].mean() > 0.98
    assert grown(dots, 3)[letters].mean() > 0.95


def test_a_heading_forms_its_letters_and_follows_its_text_and_font(stage):
    stage.show(
        '<h1 id="h" data-body="morph">Words <i>made of</i> well-known dust</h1>',
        """h1 { font: 70px Late, serif; width: 520px; margin: 40px; padding: 30px;
          text-align: right; text-transform: uppercase; letter-spacing: 3px }""",
        count=0,
    )
    assert_particles_match_the_page(stage)
    stage.js("h.textContent = 'Other letters'")
    assert_particles_match_the_page(stage)
    font = base64.b64encode(FONT.read_bytes()).decode()
    stage.js(ADD_FONT.replace("${given}", font))
    assert_particles_match_the_page(stage)
    assert stage.tab.warnings == []


@pytest.mark.firefox
@pytest.mark.webkit
@pytest.mark.parametrize(
    "html",
    [
        '<h1 data-body="morph" lang="tr" style="text-transform: uppercase">iyi</h1>',
        '<h1 data-body="morph" style="font-family: Sheet; rotate: 8deg">mil</h1>',
        '<h1 style="color: white">Look: <i data-body="morph" style="color: black">it wraps</i>',
    ],
)
def test_the_dots_are_where_the_browser_paints_the_letters(stage, html):
    font = base64.b64encode(FONT.read_bytes()).decode()
    css = f"""h1 {{ font: bold 110px serif; width: 520px; margin: 80px }}
      @font-face {{ font-family: Sheet; src: url(data:font/woff2;base64,{font}) }}"""
    stage.show(html, css, count=0)
    stage.js("await document.fonts.load('9px Sheet')")
    assert_particles_match_the_page(stage)


def test_a_font_from_another_origins_style_sheet_is_in_the_picture(stage, server):
    font = base64.b64encode(FONT.read_bytes()).decode()
    css = f"@font-face {{ font-family: Far; src: url(data:font/woff2;base64,{font}) }}"
    url = server.url.replace("127.0.0.1", "localhost") + "far.css"
    headers = {"Access-Control-Allow-Origin": "*"}
    stage.page.route(url, lambda it: it.fulfill(body=css, content_type="text/css", headers=headers))
    stage.show(
        f"""<link id="sheet" rel="stylesheet" href="{url}">
        <h1 data-body="morph" style="font: 110px Far"><u>i l i</u></h1>""",
        count=0,
    )
    stage.js("await until(() => sheet.sheet); await document.fonts.load('9px Far')")
    assert_particles_match_the_page(stage)


def test_the_words_show_until_the_dots_of_a_target_stand(stage):
    svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='-1 -1 2 2'><circle r='1'/></svg>"
    stage.show(
        f'<h1 data-body="morph" data-target="data:image/svg+xml,{svg}">Old</h1>',
        "h1 { font-size: 80px }",
        count=0,
    )
    stage.tab.step(5)
    assert ink(stage.pixels())[:, :200].any()
    stage.tab.step(60)
    pixels = ink(stage.pixels())
    assert not pixels[:, :200].any()
    assert pixels[:, 480:520].any()


def test_a_sequence_forms_each_in_turn_over_its_own_background(stage):
    stage.show(
        '<h1 id="h" data-body="morph" data-sequence="I | WWW" data-interval="2">Own words</h1>',
        "h1 { font: bold 110px serif; margin: 0; background: #004; color: #f00; height: 140px }",
        count=0,
    )
    widths = []
    for _ in range(3):
        stage.js("await field.step(100)")
        red = (stage.pixels() @ (1, -1, -1))[:140] > 150
        widths.append(np.ptp(np.flatnonzero(red.any(axis=0))))
        stage.js("await field.step(21)")
    assert widths[0] == pytest.approx(widths[2], abs=4)
    assert widths[0] < 70 < 250 < widths[1]


@pytest.mark.parametrize("family", ["serif", "Late"])
def test_text_in_an_svg_counts(stage, family):
    stage.js(ADD_FONT, base64.b64encode(FONT.read_bytes()).decode())
    stage.show(
        f"""<svg data-body="morph" viewBox="0 0 100 50" {box(100, 100, 600, 400)}>
        <text x="50" y="30" text-anchor="middle">Hello</text></svg>""",
        f"text {{ font: 24px {family} }}",
        count=0,
    )
    assert_particles_match_the_page(stage)


def test_the_particles_stand_in_for_a_logo_and_the_pointer_scatters_them(stage):
    stage.show(
        f"""<svg id="logo" data-body="morph" {box(300, 200, 300, 100)}>
        <path d="M0 0h100v100h-100" fill="#d00"/>
        <path d="M200 0h100v100h-100" fill="#00d"/></svg>""",
        count=0,
        paused=False,
    )
    stage.js("await until(() => getComputedStyle(logo).filter === 'opacity(0)')")
    stage.tab.step(120)

    def color(left):
        return stage.pixels()[230:270, left : left + 40].mean(axis=(0, 1))

    assert color(330) == pytest.approx((221, 0, 0), abs=60)
    assert color(530) == pytest.approx((0, 0, 221), abs=60)
    stage.page.mouse.move(350, 250)
    stage.tab.step(40)
    assert color(330).min() > 200
    stage.page.mouse.move(900, 600)
    stage.tab.step(120)
    assert color(330) == pytest.approx((221, 0, 0), abs=60)
    stage.js("field.pause(); await until(() => getComputedStyle(logo).filter === 'none')")


def test_a_heading_is_hidden_only_while_particles_form_it(stage):
    stage.show('<h1 id="h" data-body="morph">Hello</h1>', count=0, paused=False)
    hidden = "CSS.highlights.get('pyfield-formed')?.size"
    stage.js(f"await until(() => {hidden})")
    stage.js("for (const c of document.querySelectorAll('canvas')) c.style.visibility = 'hidden'")
    assert not ink(stage.pixels()).any()
    stage.js(f"h.removeAttribute('data-body'); await until(() => !{hidden})")
    assert ink(stage.pixels()).any()


def options_at(stage, top):
    stage.js("scrollTo(0, given); await field.step(80)", top)
    return stage.python("o = field.options; [o.formation, o.render, field.count]")


def test_chapters_apply_in_view_and_a_bad_value_warns_once(stage):
    stage.show(
        """<section></section>
        <section data-chapter data-count="100" data-render="links" data-color="var(--ink)">
        </section>
        <section data-formation="lanes"></section>
        <section data-chapter data-render="nope" data-count="50">
          <div data-formation="wells" style="height: 500px"></div></section>
        <section></section>""",
        SECTIONS + "section { --ink: gold }",
    )
    assert options_at(stage, 300) == ["none", "dots", 300]
    assert options_at(stage, 500) == ["none", "links", 100]
    assert stage.python("list(field.options.color[0])") == [255, 215, 0]
    assert options_at(stage, 1100) == ["none", "links", 100]  # The margin is at the middle.
    assert options_at(stage, 1480) == ["lanes", "dots", 300]
    assert options_at(stage, 2220) == ["wells", "dots", 50]
    assert options_at(stage, 2960) == ["none", "dots", 300]
    assert options_at(stage, 2450) == ["none", "dots", 50]
    (warning,) = stage.tab.warnings
    assert 'data-render="nope"' in warning


def test_a_container_is_no_chapter_of_its_own_field(stage):
    stage.show('<div id="box" data-formation="lanes" style="height: 700px"></div>', mount=False)
    stage.js("""window.field = await pyfield.mount("#box", { count: 10 });
      await field.set({ formation: "wells" });
      await field.step(1)""")
    assert stage.js("return field.runPython('field.options.formation')") == "wells"


def test_chapters_follow_the_scroll_by_themselves_and_honour_the_prefix(open_page):
    tab = open_page(
        document(
            """<section data-chapter data-count="7"></section>
            <section data-pf-chapter data-pf-count="20"></section>""",
            'data-prefix="pf" data-count="60"',
            "section { height: 100vh }",
        )
    )
    tab.step(80)
    assert tab.stats()["particles"] == 60
    tab.page.evaluate("""async () => {
      const field = await pyfield.ready;
      field.resume();
      scrollTo(0, innerHeight);
      await new Promise((resolve) => setTimeout(resolve, 0));
      while ((await field.stats()).particles !== 20) await new Promise(requestAnimationFrame);
    }""")
