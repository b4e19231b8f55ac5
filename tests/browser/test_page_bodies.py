"""Bodies follow their elements, whatever the page does to them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyfield.distribution.page_facts import page_facts
from tests.browser.page_stage import Stage, box, rect


@pytest.fixture(scope="module")
def stage(open_shared_page):
    return Stage(open_shared_page)


def watch_frames(stage, expression):
    """Record a Python expression at every step. A call would measure the page afresh, and hide
    what the frames alone have seen."""
    stage.python(f"""
class Recorder:
    seen = []
    def step(self): self.seen.append({expression})
    def draw(self, sketch): pass
field.layers.append(Recorder())""")


def last_seen_after(stage, script):
    stage.js(f"""
      field.resume();
      await afterFrames(2);
      {script};
      await afterFrames(2);
      const sent = spy.frames;
      await until(() => spy.frames > sent + 1);
      field.pause();""")
    return stage.python("Recorder.seen[-1]")


def probe(stage, x, y):
    """The velocity that one step gives a particle at rest."""
    stage.python(f"field.add_particles(x=[{x}], y=[{y}]); field.step(1)")
    _, _, vx, vy = stage.particles()
    return vx[-1] / 0.95, vy[-1] / 0.95


def pull(distance, strength=0.5, reach=280):
    return (1 - distance / reach) ** 2 * strength / 2


@pytest.mark.firefox
@pytest.mark.webkit
def test_edits_are_followed_without_a_call_and_other_bodies_keep_their_state(stage):
    stage.show(f'<main><p id="a" data-body="attract" {box(100, 100)}></p></main>')
    stage.python("first = field.bodies[0]")
    watch_frames(stage, "[(list(b.forces), b is first) for b in field.bodies]")
    added = "a.insertAdjacentHTML('beforebegin', '<p id=b data-body=swirl>New</p>')"
    assert last_seen_after(stage, added) == [[["swirl"], False], [["attract"], True]]
    edited = "a.dataset.body = 'repel'; b.before(a)"
    assert last_seen_after(stage, edited) == [[["repel"], True], [["swirl"], False]]
    assert last_seen_after(stage, "b.removeAttribute('data-body')") == [[["repel"], True]]
    swapped = """const next = document.createElement('body');
      next.innerHTML = '<p data-body=wall>Next</p>'; document.body.replaceWith(next)"""
    assert last_seen_after(stage, swapped) == [[["wall"], False]]
    assert stage.js("return field.canvas.isConnected")


def test_removed_elements_and_destroyed_fields_are_not_retained(stage):
    stage.show('<p data-body="attract" data-feedback>A</p><div style="height: 99px"></div>')
    stage.js("""
      const [body, container] = document.body.children;
      const inner = await pyfield.mount(container);
      await field.step(5);
      window.gone = [body, container, inner.canvas].map((element) => new WeakRef(element));
      inner.destroy();
      document.body.replaceChildren();
      await sleep(250);""")
    for _ in range(2):
        stage.page.request_gc()
    assert stage.js("return gone.map((reference) => reference.deref()?.localName)") == [None] * 3


@pytest.mark.firefox
@pytest.mark.webkit
def test_a_body_is_where_it_is_drawn_every_frame(stage):
    stage.show(
        f"""
      <div style="height: 3000px"><nav data-body="wall" style="position:sticky;top:0;height:30px">
      </nav><img id="late"><p data-body="attract" style="margin:0;height:20px"></p></div>
      <div id="scroller" {box(500, 300, 200, 200, "overflow:auto")}><div style="height:900px">
      <p data-body="repel" {box(10, 150, more="margin:0")}></p></div></div>""",
        "img{display:block}",
    )
    watch_frames(stage, "[b.rect[1] for b in field.bodies]")
    assert last_seen_after(stage, "") == [0, 30, 450]
    assert last_seen_after(stage, "scrollTo(0, 100)") == [0, -70, 350]
    assert last_seen_after(stage, "scroller.scrollTop = 60") == [0, -70, 290]
    image = """late.src = "data:image/svg+xml," +
      "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='200'/>"; await late.decode()"""
    assert last_seen_after(stage, image) == [0, 130, 290]
    moved = "scroller.animate({ translate: ['0 25px', '0 25px'] }, 9000)"
    assert last_seen_after(stage, moved) == [0, 130, 315]


@pytest.mark.firefox
@pytest.mark.webkit
def test_hidden_clipped_and_far_bodies_exert_nothing(stage):
    here = 'data-body="attract" data-range="0"'
    stage.show(
        f"""
      <p {here} hidden></p><p {here} {box(9, 9, more="visibility:hidden")}></p>
      <div style="opacity:0"><p {here}>Faded</p></div>
      <details><p {here}>Folded</p></details>
      <div {box(0, 0, more="overflow:hidden")}><p {here} {box(300, 300)}></p></div>
      <p id="far" {here} {box(0, 9000, more="margin:0")}></p>""",
        count=0,
    )
    assert probe(stage, 500, 350) == (0, 0)
    watch_frames(stage, "[b.visible for b in field.bodies]")
    assert last_seen_after(stage, "") == [False] * 6
    copied = "document.body.append(document.querySelector('div:last-of-type').cloneNode(true))"
    assert last_seen_after(stage, copied) == [False] * 7
    assert not stage.python("any(map(any, Recorder.seen))")
    stage.js("document.body.lastChild.remove()")
    measured = stage.js("""
      let calls = 0;
      far.getBoundingClientRect = () => (calls++, new DOMRect());
      field.resume();
      await afterFrames(10);
      delete far.getBoundingClientRect;
      return calls;""")
    assert measured == 0
    assert last_seen_after(stage, "far.scrollIntoView()") == [False] * 5 + [True]


def test_a_body_just_off_screen_or_escaping_a_clip_still_acts(stage):
    stage.show(
        f"""<div data-body="attract" data-range="1500" {box(480, 1580)}></div>
      <div style="overflow:hidden;height:0"><i id="out" data-body="wall" {box(9, 9)}></i></div>""",
        count=0,
    )
    assert probe(stage, 500, 600) == pytest.approx((0, pull(1000, reach=1500)), abs=1e-5)
    watch_frames(stage, "[b.visible for b in field.bodies]")
    assert last_seen_after(stage, "") == [True, True]


@pytest.mark.firefox
@pytest.mark.webkit
def test_a_wall_follows_line_boxes_and_rounded_corners(stage):
    word = '<i style="display:inline-block;vertical-align:top;width:{}px;height:100px"></i>'
    stage.show(
        f"""<div {box(100, 100, 400, 200, "font-size:100px;line-height:100px")}
          ><span data-body="wall">{word.format(390)}{word.format(100)}</span></div>
        <div data-body="wall" {box(600, 300, 300, 300, "border-radius:50%")}></div>""",
        count=0,
    )
    stage.python("field.add_particles(x=[400, 180, 615, 750], y=[260, 260, 315, 320])")
    stage.tab.step(1)
    x, y, _, _ = stage.particles()
    moved = np.hypot(x - [400, 180, 615, 750], y - [260, 260, 315, 320]) > 1
    assert moved.tolist() == [False, True, False, True]


@pytest.mark.firefox
@pytest.mark.webkit
def test_bodies_in_open_shadow_roots_keep_document_order(stage):
    stage.show("""
      <p id="a" data-body="attract">A</p>
      <div><template shadowrootmode="open"><p id="b" data-body="repel">B</p></template></div>
      <late-card></late-card><div id="plain"></div><p id="e" data-body="wall">E</p>""")
    assert list(stage.bodies()) == ["a", "b", "e"]
    stage.js("""
      customElements.define("late-card", class extends HTMLElement {
        connectedCallback() {
          this.attachShadow({ mode: "open" }).innerHTML = "<p id=c data-body=swirl>C</p>";
        }
      });
      plain.attachShadow({ mode: "open" }).innerHTML = "<p id=d data-body=jet>D</p>";
      field.resume();
      await until(async () => (await field.stats()).bodies === 5);
      field.pause();
      plain.shadowRoot.firstChild.dataset.body = "sink";""")
    bodies = stage.bodies()
    assert list(bodies) == ["a", "b", "c", "d", "e"]
    assert bodies["d"]["forces"] == ["sink"]


OWNERS = """return Promise.all([field, await pyfield.mount(outer), await pyfield.mount(inner)].map(
  async (one) => (await one.snapshot()).bodies.map(({ element }) => element.id)))"""


@pytest.mark.firefox
@pytest.mark.webkit
def test_each_body_has_exactly_one_owner(stage):
    stage.show(f"""
      <p id="a" data-body="attract">A</p>
      <div id="outer" data-field data-paused {box(100, 100, 500, 400)}><p id="b" data-body="repel">B
        </p><div id="inner" data-field data-paused data-count="12" {box(50, 50, 200, 200)}>
        <div id="c" data-body="swirl" {box(20, 30)}></div></div></div>""")
    assert stage.js(OWNERS) == [["a"], ["b"], ["c"]]
    inner = stage.js("return (await pyfield.mount(inner)).snapshot()")
    assert (len(inner["x"]), inner["bodies"][0]["rect"]) == (12, rect(20, 30))
    stage.js("outer.append(a); inner.dataset.count = 30")
    assert stage.js(OWNERS) == [[], ["b", "a"], ["c"]]
    assert stage.js("return (await (await pyfield.mount(inner)).stats()).particles") == 30
    stage.js("inner.removeAttribute('data-field'); outer.removeAttribute('data-field')")
    assert list(stage.bodies()) == ["b", "c", "a"]
    assert stage.page.locator("canvas").count() == 1
    assert stage.js("return spy.workers.length") <= 2  # one that plays, and Python's


@pytest.mark.firefox
@pytest.mark.webkit
def test_values_as_people_type_them(stage):
    def push(attributes):
        stage.show(f"<div {attributes} {box(480, 330)}></div>", count=0)
        return probe(stage, 400, 300), stage.tab.warnings

    clean = 'data-body="attract stream" data-strength="0.8" data-range="200" data-angle="-90"'
    typed = """DATA-BODY=" Attract,\n\t&nbsp;STREAM " data-strength="+0,8" data-range="200px"
      data-angle="−.25turn" data-active="false" """
    expected = push(clean)[0]
    assert expected != (0, 0)
    assert push(typed) == (pytest.approx(expected), [])


@pytest.mark.firefox
@pytest.mark.webkit
def test_a_bad_value_gives_one_warning_with_its_element_and_the_rest_runs(stage):
    stage.js("window.heard = []; window.stop = pyfield.on('warning', (w) => heard.push(w))")
    stage.show(
        f"""<p id="typo" data-body="atract">%c</p><p id="odd" data-body="" data-range="1,000">B</p>
        <div id="good" data-body="attract" data-strength="NaN" {box(500, 350, 0, 0)}></div>""",
        count=0,
    )
    stage.js("typo.dataset.note = 'again'; field.resume(); await afterFrames(5); field.pause()")
    assert probe(stage, 400, 350) == pytest.approx((pull(100), 0), abs=1e-5)
    assert probe(stage, 500, 350) == (0, 0)
    heard = dict(stage.js("stop(); return heard.map((w) => [w.element.id, w.message])"))
    assert len(stage.tab.warnings) == len(heard) == 3
    assert all(word in heard["typo"] for word in ("data-body", "atract", '"attract"'))
    assert all(word in heard["odd"] for word in ("data-range", "1,000", "ambiguous"))
    assert all(word in heard["good"] for word in ("data-strength", "NaN"))


@pytest.mark.firefox
@pytest.mark.webkit
def test_hover_focus_and_attributes_engage(stage):
    stage.show(f"""
      <button id="button" data-body="attract" {box(100, 100)}></button>
      <div id="plain" data-body="attract" {box(200, 100)}></div>
      <div id="hot" data-body="attract" data-hot {box(300, 100)}><input id="entry" size=1></div>
      <a id="cold" href="#" data-body="attract" data-hot="false" {box(400, 100)}></a>
      <div id="on" data-body="attract" data-active="0" {box(500, 100)}></div>""")

    def engaged():
        return [name for name, body in stage.bodies().items() if body["engaged"]]

    assert engaged() == []
    for name, expected in {"button": ["button"], "plain": [], "hot": ["hot"], "cold": []}.items():
        stage.page.hover(f"#{name}")
        assert engaged() == expected
    stage.js("entry.focus(); on.dataset.active = ''")
    assert engaged() == ["hot", "on"]


@pytest.mark.firefox
@pytest.mark.webkit
def test_feedback_variables_and_events(stage):
    stage.show(
        f"""<div id="well" data-body="attract" data-strength=0 data-feedback {box(180, 180)}></div>
        <div id="bin" data-body="sink" data-max="4" data-feedback {box(780, 480)}></div>
        <p id="quiet" data-body="wall">No feedback</p>""",
        count=0,
    )
    stage.js("""window.heard = [];
      for (const name of ["captured", "saturated", "released", "entered", "exited"]) {
        document.addEventListener(`field:${name}`, (e) => heard.push(`${e.target.id} ${name}`));
      }""")

    def variable(element, name):
        return float(stage.js(f"return getComputedStyle({element}).getPropertyValue('{name}')"))

    stage.python("field.add_particles(x=[200] * 16 + [810] * 2, y=[200] * 16 + [500] * 2)")
    stage.tab.step(120)
    assert variable("well", "--d") == pytest.approx(16 / 20, abs=0.01)
    assert variable("well", "--field-density") == variable("well", "--d")
    assert variable("bin", "--load") == pytest.approx(2 / 4, abs=0.01)
    stage.js("bin.setAttribute('style', given)", box(780, 480)[7:-1])  # as a framework renders it
    assert variable("bin", "--load") == pytest.approx(2 / 4, abs=0.01)
    stage.python("field.add_particles(x=[810] * 2, y=[500] * 2)")
    stage.js("well.style.top = '600px'; await field.step(60)")
    heard = set(stage.js("return heard"))
    assert heard >= {"well entered", "well exited", "bin captured", "bin saturated", "bin released"}
    assert stage.js("return quiet.hasAttribute('style')") is False
    stage.js("well.removeAttribute('data-feedback'); await field.step(1)")
    assert "--" not in stage.js("return well.style.cssText")


LEFT_HALF = """<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 10 10' width='10' height='10'
  {}><rect width='5' height='10'/></svg>"""


@pytest.mark.parametrize("source", ["own", "selector", "url"])
def test_morph_takes_its_shape_from_the_page(stage, server, source):
    target = {
        "own": "",
        "selector": "data-target='.mark'",
        "url": f"data-target='{server.add('left-half.svg', LEFT_HALF.format(''))}'",
    }[source]
    inside = LEFT_HALF.format("") if source == "own" else ""
    stage.show(
        f"""<div data-body="morph" data-range="0" {target} {box(300, 150, 400, 400)}>{inside}</div>
        {LEFT_HALF.format("class='mark' style='display:none'")}"""
    )
    stage.js("""await until(() => field.runPython("field.bodies[0].shape is not None"))""")
    stage.tab.step(300)
    x, y, _, _ = stage.particles()
    assert np.mean((x > 290) & (x < 510) & (y > 140) & (y < 560)) > 0.95
    assert np.ptp(y) > 350
    assert stage.tab.warnings == []


def test_warp_finds_its_pair_and_missing_names_are_reported(stage):
    stage.show(
        f"""<div data-body="warp" data-pair=".exit" {box(180, 180)}></div>
        <div class="exit" data-body="attract" data-strength="0" {box(780, 480)}></div>
        <div data-body="warp" data-pair="nowhere" {box(9, 600)}></div>
        <div data-body="morph" data-range="1" data-target="#nothing" {box(900, 9)}></div>""",
        count=0,
    )
    stage.python("field.add_particles(x=[205], y=[200], vx=[1]); field.step(1)")
    x, y, _, _ = stage.particles()
    assert np.hypot(x[0] - 800, y[0] - 500) < 100
    assert len(stage.tab.warnings) == 2
    assert 'data-pair="nowhere"' in stage.tab.warnings[0]
    assert 'data-target="#nothing"' in stage.tab.warnings[1]


WORDS = '<span id="words">Hello there</span>'
HEADINGS = {
    "left": f"<h1 {{}}>{WORDS}</h1>",
    "right to left": f'<h1 dir="rtl" {{}}>{WORDS}</h1>',
    "vertical": f'<h1 style="writing-mode: vertical-rl; height: 600px" {{}}>{WORDS}</h1>',
    "wrapped": f'<h1 style="padding-right: 900px" {{}}>{WORDS}</h1>',
    "ruled": f'<h1 style="border-bottom: solid; text-align: right" {{}}>{WORDS}</h1>',
    "gradient letters": f"""<h1 style="background: linear-gradient(red, blue); background-clip:
      text; color: transparent" {{}}>{WORDS}</h1>""",
    "hidden words": f"""<h1 {{}}>{WORDS}<a style="float: right; opacity: 0">Link</a>
      <i {box(800, 20, 1, 1, "overflow:hidden")}>For screen readers</i></h1>""",
    "asked for": f'<h1 style="background: tan" data-origin=" Words" {{}}>{WORDS}</h1>',
}
BOXES = {
    "filled": '<h1 id="words" style="background: tan" {}>Hello</h1>',
    "framed": '<h1 id="words" style="border: solid" {}>Hello</h1>',
    "asked for": '<h1 id="words" data-origin="box" {}>Hello</h1>',
}


def miss(stage):
    """How far the pull on a particle is from what a body at the middle of #words would give."""
    x, y = stage.js("""const { x, y, width, height } = words.getBoundingClientRect();
      return [x + width / 2, y + height / 2]""")
    side = 1 if x < 500 else -1
    expected = np.array([-0.6 * side, -0.8]) * pull(100)
    return np.abs(probe(stage, x + 60 * side, y + 80) - expected).max()


@pytest.mark.firefox
@pytest.mark.webkit
def test_forces_act_from_the_words_unless_the_element_paints_a_box(stage):
    for kind, html in [*HEADINGS.items(), *BOXES.items()]:
        stage.show(html.format('data-body="attract"'), count=0)
        assert miss(stage) < 1e-3, kind
        assert stage.tab.warnings == []


@settings(max_examples=12)
@given(
    before=st.integers(0, 60),
    words=st.integers(1, 20),
    width=st.integers(200, 800),
    align=st.sampled_from(["start", "center", "end", "justify"]),
    direction=st.sampled_from(["ltr", "rtl"]),
)
def test_a_phrase_gathers_at_its_words_however_it_wraps(
    stage, before, words, width, align, direction
):
    style = box(100, 100, width, 400, f"text-align:{align};direction:{direction};font:16px/20px x")
    phrase = f'<b id="words" data-body="attract" data-range="2000">{"word " * words}</b>'
    stage.show(f"<p {style}>{'so ' * before}{phrase}</p>", count=0)
    # Two pulls, as lines, cross at the origin.
    starts = np.array([[60.0, 600], [940, 600]])
    stage.python("field.add_particles(x=[60, 940], y=[600, 600]); field.step(1)")
    pulls = np.column_stack(stage.particles()[2:])
    along = np.linalg.solve(np.column_stack([pulls[0], -pulls[1]]), starts[1] - starts[0])[0]
    x, y = starts[0] + along * pulls[0]
    lines = stage.js("return [...words.getClientRects()].map((line) => line.toJSON())")
    gaps = [
        np.hypot(max(at["left"] - x, 0, x - at["right"]), max(at["top"] - y, 0, y - at["bottom"]))
        for at in lines
    ]
    assert min(gaps) <= 21


def test_the_origin_follows_edits_and_the_rect_and_a_wall_keep_the_box(stage):
    heading = f'<h1 id="head" data-body="attract" {box(0, 100, 1000, 60, "margin:0")}>{WORDS}</h1>'
    stage.show(heading, count=0)
    stage.js("words.firstChild.data = 'Hello to a much longer line'")
    assert miss(stage) < 1e-3
    assert stage.bodies()["head"]["rect"] == rect(0, 100, 1000, 60)
    stage.js("head.dataset.body = 'wall'; head.dataset.origin = 'wrods'")
    probe(stage, 950, 110)
    assert not 100 < stage.particles()[1][-1] < 160
    (warning,) = stage.tab.warnings
    assert 'data-origin="wrods"' in warning
    assert '"words"' in warning


def test_hidden_bodies_are_known_without_check_visibility(stage):
    stage.js("""window.check = Element.prototype.checkVisibility;
      delete Element.prototype.checkVisibility""")
    stage.show("""<p id="a" data-body="attract" style="visibility: hidden">A</p>
      <div style="opacity: 0"><p id="b" data-body="attract">B</p></div>
      <details><summary id="c" data-body="attract">C</summary><p id="d" data-body="attract">D</p>
      </details>""")
    visible = [name for name, body in stage.bodies().items() if body["visible"]]
    stage.js("Element.prototype.checkVisibility = check")
    assert visible == ["c"]


def test_another_librarys_data_field_is_not_a_field(stage):
    stage.show("""<table><tr><th id="price" data-field="price" data-sortable="true">Price</table>
      <input data-field="email"><div data-field="note"><a data-body="Are you sure?">Go</a></div>
      <div id="named" data-field="hero"><p data-body="attract">A</p></div>
      <div id="tuned" data-field="sky" data-count="5">B</div>
      <div id="jsx" data-field="true">C</div>""")
    fields = "canvasesIn(document.body).map((canvas) => canvas.parentNode.host.id)"
    stage.js("await pyfield.mount(jsx)")
    assert stage.js(f"return {fields}") == ["named", "tuned", "jsx"]
    assert not [warning for warning in stage.tab.warnings if "data-body" not in warning]
    stage.js(f"price.dataset.render = 'links'; await until(() => {fields}.length === 4)")


def test_any_option_makes_a_named_data_field_ours(stage):
    names = page_facts()["options"]
    stage.show("".join(f'<p data-field="x" data-{name}=""></p>' for name in names), mount=False)
    stage.js("await until(() => canvasesIn(document.body).length === given)", len(names))
    # Each field has had its say about the empty value before the next test listens.
    stage.js("for (const p of document.body.children) await (await pyfield.mount(p)).stats()")


def test_past_the_limit_new_bodies_are_refused_and_the_old_run_on(stage):
    stage.show('<p id="old" data-body="attract">Old</p>', count=10, pointer="repel")
    stage.js("old.insertAdjacentHTML('beforebegin', '<i data-body=repel></i>'.repeat(2500))")
    assert stage.tab.stats()["bodies"] == 2000
    assert "old" in stage.bodies()
    (warning,) = stage.tab.warnings
    assert "2,000 bodies" in warning
