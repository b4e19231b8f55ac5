"""A field leaves the author's tree, styles and animations as they were, whatever it is put on."""

import pytest

from tests.browser.page_stage import Stage, ink

ROW_RULES = """
  html { box-sizing: border-box } * { box-sizing: inherit }
  #box { display: block; position: relative; width: 600px; margin: 40px; border-radius: 9px }
  #box > * { display: block; width: 100%; padding: 20px; border-radius: inherit }
  #box > :not(:last-child) { border-bottom: solid; margin-bottom: 9px }
  #box > :nth-child(odd) { color: green } #box > * + * { padding-top: 30px }
  #box > :first-child { font-weight: bold } #box > :last-child { font-style: italic }"""
PAGE_AS_IT_IS = """[document.body.outerHTML, [...document.body.querySelectorAll("*")].map((e) => {
  const style = getComputedStyle(e);
  const names = ["color", "font", "border", "margin", "padding", "border-radius", "opacity"];
  return [JSON.stringify(e.getBoundingClientRect()), names.map((n) => style.getPropertyValue(n))];
}), document.documentElement.scrollWidth, document.documentElement.scrollHeight]"""
MOUNT = """window.field = await pyfield.mount(box, {
  count: 900, color: "red", formation: "none", paused: true })"""


@pytest.fixture(scope="module")
def stage(open_shared_page):
    return Stage(open_shared_page, "lazy")


def red(pixels):
    return pixels[..., 0] - pixels[..., 1:].max(axis=2) > 40


def assert_shows_in_the_box(stage):
    drawn = red(stage.pixels())
    box = stage.js("return box.getBoundingClientRect().toJSON()")
    left, top, right, bottom = (round(box[side]) for side in ("left", "top", "right", "bottom"))
    inside = drawn[max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1]
    assert inside.sum() == drawn.sum() > 300
    middle = len(inside) // 2
    assert min(inside[:middle].sum(), inside[middle:].sum()) > 50


def check_rows(stage, outer, row):
    html = f'<{outer} id="box" open style="background: #eef">{f"<{row}>Row</{row}>" * 4}</{outer}>'
    stage.show(f"<main>{html}</main>", ROW_RULES, mount=False)
    add_a_row = "box.append(box.firstChild.cloneNode(true))"
    plain = stage.js(f"const four = {PAGE_AS_IT_IS}; {add_a_row}; return [four, {PAGE_AS_IT_IS}]")
    stage.js(f"box.lastChild.remove(); {MOUNT}")
    assert stage.js(f"return {PAGE_AS_IT_IS}") == plain[0]
    assert stage.js(f"{add_a_row}; await field.step(); return {PAGE_AS_IT_IS}") == plain[1]
    assert_shows_in_the_box(stage)


@pytest.mark.firefox
@pytest.mark.webkit
@pytest.mark.parametrize(("outer", "row"), [("div", "p"), ("form", "p"), ("ul", "li")])
def test_rows_that_are_styled_by_position_stay_as_they_were(stage, outer, row):
    check_rows(stage, outer, row)


@pytest.mark.parametrize(("outer", "row"), [("dialog", "p"), ("a", "span"), ("my-list", "div")])
def test_so_do_those_of_other_elements_that_take_no_shadow_root(stage, outer, row):
    check_rows(stage, outer, row)


@pytest.mark.parametrize(
    "html",
    [
        '<details id="box"><summary>More</summary><p>Hidden</p></details>',
        '<button id="box">Press</button>',
        '<table id="box"><tr><td>Cell</table>',
        '<ul><li id="box" style="position: relative">Item</ul>',
        '<div style="display: flex"><ul id="box"></ul></div>',
        '<dialog id="box" open>Words alone</dialog>',
    ],
    ids=["details", "button", "table", "li", "flex item", "dialog"],
)
def test_a_field_shows_on_an_element_with_no_room_inside(stage, html):
    stage.show(html, "#box { width: 300px; height: 200px; background: #eef }", mount=False)
    stage.js(MOUNT)
    assert_shows_in_the_box(stage)


WORDS = "Some words that wrap over several lines. " * 9
SEALED = """customElements.get(given) ?? customElements.define(given, class extends HTMLElement {
  constructor() {
    super();
    this.attachShadow({ mode: given.split("-")[0] }).innerHTML = '<p style="height: 200px">Hi</p>';
  }
});"""


@pytest.mark.parametrize("name", ["span", "em", "open-card", "closed-card"])
def test_a_field_shows_on_wrapped_words_and_on_a_component_with_no_slot(stage, name):
    html = f'<div style="width: 400px; margin: 90px">Start <{name} id="box">{WORDS}</{name}></div>'
    stage.show(html, "open-card, closed-card { display: block; background: #eef }", mount=False)
    if "-" in name:
        stage.js(SEALED, name)
    before = stage.js(f"return {PAGE_AS_IT_IS}")
    assert stage.js(f"{MOUNT}; return {PAGE_AS_IT_IS}") == before
    assert_shows_in_the_box(stage)


def test_a_child_that_names_a_slot_is_still_drawn(stage):
    stage.show('<div id="box"><p>One</p></div><div id="other"><p slot="a">Two</p>Three</div>')
    heights = stage.js(f"""{MOUNT};
      others.push(await pyfield.mount(other));
      box.insertAdjacentHTML("beforeend", '<p slot="late">Late</p>');
      await afterFrames(1);
      return [...document.querySelectorAll("p")].map((p) => p.offsetHeight);""")
    assert min(heights) > 0


@pytest.mark.firefox
@pytest.mark.webkit
def test_animations_focus_and_scrolling_go_on_as_a_canvas_arrives(stage):
    stage.show(
        """<section id="box"><p id="slow">A</p><p id="over">B</p><p id="easing">C</p>
        <input id="text"><div id="list"><p style="height: 900px"></p></div></section>""",
        """@keyframes slide { from { translate: 100px } } #list { height: 50px; overflow: auto }
        #slow { animation: slide 100s linear } #over { animation: slide 1s }
        #easing { transition: margin-left 100s linear; margin-left: 0 }""",
        mount=False,
    )
    stage.page.click("#text")
    found = stage.js(f"""
      list.scrollTop = 70;
      easing.style.marginLeft = "100px";
      over.getAnimations()[0].finish();
      for (const p of [slow, easing]) p.getAnimations()[0].currentTime = 50_000;
      await afterFrames(2);
      const heard = [];
      for (const type of ["animationstart", "animationend", "animationcancel"]) {{
        box.addEventListener(type, () => heard.push(type));
      }}
      {MOUNT};
      await afterFrames(3);
      const lefts = [slow, over, easing].map((p) => p.getBoundingClientRect().left);
      return [lefts, heard, document.activeElement.id, list.scrollTop];""")
    assert found == [[pytest.approx(40, abs=10), 0, pytest.approx(60, abs=10)], [], "text", 70]


@pytest.mark.parametrize(
    "style", ["", "background: linear-gradient(red, blue) text; color: transparent"]
)
def test_under_forced_colours_a_heading_that_particles_form_shows_as_it_was_written(stage, style):
    html = f'<h1 id="h" data-body="morph" style="{style}">Hello</h1>'
    hidden = "(h.getAnimations().length || CSS.highlights.get('pyfield-formed')?.size)"
    stage.show(html, count=0, paused=False)
    stage.js(f"await until(() => {hidden})")
    stage.page.emulate_media(forced_colors="active")
    stage.js(f"await until(() => !{hidden}); await field.step()")
    with_a_field = stage.pixels()
    stage.show(html, mount=False)
    plain = stage.pixels()
    stage.page.emulate_media(forced_colors="none")
    assert ink(plain).any()
    assert (with_a_field == plain).all()
