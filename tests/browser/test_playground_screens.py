"""The first screen and the gallery."""

import json
import re
import threading
import zipfile

import numpy as np
import pytest

import pyfield
from pyfield.testing.field_page import START_PAUSED
from tests.browser.playground_support import (
    CLIPBOARD,
    DESKTOP,
    PHONE,
    Stage,
    assert_usable,
    each_look,
    plain_host,
    scene_in,
    soon,
)
from tests.hosting import ROOT, Host

NINE = {"attract", "repel", "swirl", "stream", "viscosity", "jet", "tether", "wall", "sink"}
STILL_LOADING = "pyfield = { on() {}, progress: {}, ready: new Promise(() => {}) }"
MOVED_PAST = "([element, x]) => element.getBoundingClientRect().x > x"
SMALLEST_FONT = "(all) => Math.min(...all.map((one) => parseFloat(getComputedStyle(one).fontSize)))"
ALL_PAUSED = """async (holders) => {
  const fields = await Promise.all(holders.map((holder) => pyfield.mount(holder)));
  return fields.every(({ paused }) => paused);
}"""
STEPS_OF = """async (preview) => {
  const holder = preview.shadowRoot.querySelector("[data-field]");
  return holder ? (await (await pyfield.mount(holder)).stats()).steps : null;
}"""
# Each card beside the same scene without its own force, after as many steps.
WITH_AND_WITHOUT = """async () => {
  const [found, controls] = [{}, new Map()];
  const facts = async (holder, steps) => {
    const field = await pyfield.mount(holder);
    if (steps) await field.step(steps);
    const { x, y } = await field.snapshot();
    return { x, y, ...(await field.stats()) };
  };
  for (const card of document.querySelectorAll("article")) {
    const preview = card.querySelector("live-preview");
    const holder = () => preview.shadowRoot.querySelector("[data-field]");
    preview.scrollIntoView({ block: "center" });
    while (!holder() || preview.ariaBusy !== "false") await new Promise(requestAnimationFrame);
    const shown = await facts(holder());
    const own = [...holder().querySelectorAll(".piece")].at(-1);
    const fact = (found[card.ariaLabel] = { ...shown, x: 0, y: 0, changed: 1 });
    if (!own || preview.scene.python || card.ariaLabel.includes(" ")) continue;
    const control = holder().cloneNode();
    const beside = [...holder().querySelectorAll(".piece")].slice(0, -1);
    control.append(...beside.map((piece) => piece.cloneNode(true)));
    const key = control.outerHTML;
    if (!controls.has(key)) {
      holder().after(control);
      controls.set(key, await facts(control, shown.steps));
      control.remove();
    }
    const { x, y } = controls.get(key);
    const differs = (_, i) => !(Math.hypot(shown.x[i] - x[i], shown.y[i] - y[i]) < 3);
    fact.changed = [...shown.x].filter(differs).length / shown.x.length;
  }
  return found;
}"""


def test_the_first_screen(open_page, dist):
    let_through = threading.Event()

    def hold_back_numpy(request):
        if "/numpy." in request.path:
            let_through.wait(60)

    with Host(dist) as host:
        host.intercept = hold_back_numpy
        tab = open_page(url=host.url, viewport=DESKTOP, permissions=CLIPBOARD)
        page = tab.page
        soon(page.locator("#loading")).to_contain_text(re.compile(r": [1-9]\d%"))
        shown, progress = page.evaluate(
            "[document.querySelector('[role=progressbar]').ariaValueNow, pyfield.progress]"
        )
        assert int(shown) == 100 * progress["loaded"] // progress["total"] < 100
        page.get_by_role("button", name="Copy the two lines").click()
        assert page.evaluate("navigator.clipboard.readText()").splitlines() == [
            '<script src="pyfield/pyfield.js" defer></script>',
            '<h1 data-body="attract swirl">Hello</h1>',
        ]

        let_through.set()
        soon(page.locator("#figures")).to_contain_text("particles")
        tab.field = ".hero"
        page.get_by_role("button", name="Pause the motion").click()
        assert page.locator("[data-field]").evaluate_all(ALL_PAUSED)
        assert not re.search("drag (me|a label)", page.locator("main").inner_text(), re.I)
        assert {name for body in tab.snapshot()["bodies"] for name in body["forces"]} == NINE
        tab.field = "#law-field"
        soon(page.locator("#law-field [data-body]")).to_be_attached()
        page.locator("#law-field").scroll_into_view_if_needed()
        tab.step(1)
        assert tab.stats()["kernels"]["rings"]["path"] == "kernel"
        page.get_by_role("button", name="Pause the motion").click()
        label = page.get_by_text("drag me", exact=True)
        label.hover()
        start = label.bounding_box()
        page.mouse.down()
        page.mouse.move(start["x"] + start["width"] / 2 + 60, start["y"], steps=3)
        page.wait_for_function(MOVED_PAST, arg=[label.element_handle(), start["x"] + 40])
        page.mouse.up()
        page.evaluate("scrollTo(0, 0)")

        for _ in each_look(page):
            assert_usable(page)
            assert page.locator("pre").evaluate_all(SMALLEST_FONT) >= 12
        page.get_by_role("button", name="Switch between light and dark").click()
        soon(page.locator("html")).to_have_css("color-scheme", "dark")
        for link in page.locator("a[href]").all():
            path = link.get_attribute("href").partition("#")[0]
            assert not path or (dist / path).is_file()
        assert tab.warnings == []
        assert not any("stage" in url or "gallery" in url for url in tab.requests)


def count_near_the_word(tab):
    """It is in the top left corner."""
    shot = tab.snapshot()
    return np.sum(np.hypot(shot["x"], shot["y"]) < 200)


def test_the_copied_lines_and_the_offered_folder_make_a_working_page(open_page, tmp_path):
    page = open_page(url="index.html", permissions=CLIPBOARD, init_script=START_PAUSED).page
    page.get_by_role("button", name="Copy the two lines").click()
    (tmp_path / "index.html").write_text(page.evaluate("navigator.clipboard.readText()"))
    with page.expect_download(timeout=120_000) as download:
        page.get_by_role("button", name="Download the folder").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(tmp_path)
    page.close()
    with plain_host(tmp_path) as host:
        tab = open_page(url=host, viewport=PHONE, init_script=START_PAUSED, allow_errors=["404"])
        tab.pause()
        before = count_near_the_word(tab)
        tab.step(400)
        assert count_near_the_word(tab) > 1.5 * before
        assert tab.warnings == []


def test_the_manual_has_every_page_and_no_broken_link(open_page, dist):
    pages = {path.name: path.read_text(encoding="utf-8") for path in dist.glob("manual/*.html")}
    assert set(pages) == {"index.html", *(f"{path.stem}.html" for path in ROOT.glob("docs/*.md"))}
    for name, text in pages.items():
        for path, anchor in re.findall(r' (?:href|src)="([^":#]*)#?([^":]*)"', text):
            assert (dist / "manual" / (path or name)).is_file(), f"{name} links to {path}"
            if anchor and (path or name) in pages:
                assert f'id="{anchor}"' in pages[path or name], f"{name} links to {path}#{anchor}"

    page = open_page(url="manual/index.html").page
    page.get_by_role("link", name="Getting started").first.click()
    soon(page.locator("pre", has_text="<script src=").first).to_be_visible()
    page.get_by_role("searchbox").fill("Frictoin ground")
    soon(page.locator("#results a").first).to_contain_text("Ground")
    for _ in each_look(page):
        assert_usable(page)
    page.keyboard.press("Enter")
    page.wait_for_url("**/mechanics.html#ground")


def test_a_failed_download_says_so_and_leaves_its_link_as_it_was(open_page):
    page = open_page(url="logo.svg", allow_errors=["404"]).page
    page.route("**/pyfield.js", lambda route: route.fulfill(body=STILL_LOADING), times=1)
    page.route("**/LICENSES.txt", lambda route: route.fulfill(status=404))
    page.goto(page.url.replace("logo.svg", "index.html"))
    page.locator("#folder").click()
    soon(page.locator(".toast")).to_contain_text("The download failed")
    page.wait_for_load_state("networkidle")
    assert page.locator("#folder").text_content() == "Download the folder"


@pytest.fixture(scope="module")
def gallery(open_shared_page):
    tab = open_shared_page(url="gallery.html", viewport=DESKTOP, permissions=CLIPBOARD)
    soon(card(tab.page, "attract")).to_be_visible()
    return tab


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def test_there_is_a_card_for_everything_in_the_catalog_and_every_example(gallery):
    catalog = pyfield.describe()
    forces = [force for force in catalog["forces"] if force["group"] != "Yours"]
    examples = json.loads((ROOT / "web/examples/index.json").read_text(encoding="utf-8"))
    names = [entry["name"] for entry in forces + catalog["presets"]]
    for kind, key in (("look", "looks"), ("shape", "shapes"), ("scenery", "sceneries")):
        names += [f"{one['name']} {kind}" for one in catalog[key] if one["name"] != "none"]
    laws = (ROOT / "web/playground/stage/laws").glob("*.py")
    names += [f"{law.stem} in Python" for law in laws] + ["characters shape"]
    names += [f"{name} option" for name in ("trail", "bloom", "depth")]
    names += ["sequence", "spoiler", "assemble"]
    cards = gallery.page.locator("article").evaluate_all(
        "(cards) => Object.fromEntries(cards.map((card) => [card.ariaLabel, card.textContent]))"
    )
    assert sorted(cards) == sorted(names + [example["title"] for example in examples])
    for force in forces:
        use = force["use"].replace("`", "")
        facts = [force["formula"], use, *(param["name"] for param in force["params"])]
        assert all(fact in cards[force["name"]] for fact in facts)
    assert not any("`" in text for text in cards.values())
    links = {
        name: card(gallery.page, name).locator("a[href*='stage.html']").get_attribute("href")
        for name in ("gate", "propagate")
    }
    assert [name for name, link in links.items() if "panel" in scene_in(link)["html"]] == ["gate"]

    card(gallery.page, "swirl").get_by_role("button", name="Copy markup").click()
    copied = gallery.page.evaluate("navigator.clipboard.readText()")
    assert copied == '<div data-body="swirl">swirl</div>'


def test_only_cards_on_screen_run_and_they_share_one_worker(gallery):
    page = gallery.page
    first, far = (card(page, name).locator("live-preview") for name in ("attract", "galaxy"))
    for shown, hidden in ((first, far), (far, first)):
        shown.scroll_into_view_if_needed()
        soon(shown.locator("canvas")).to_be_attached()
        soon(hidden.locator("canvas")).to_have_count(0)
        while not shown.evaluate(STEPS_OF):
            page.wait_for_timeout(50)
        assert hidden.evaluate(STEPS_OF) is None
    assert len([worker for worker in page.workers if "worker." in worker.url]) == 1


@pytest.mark.slow
def test_while_paused_every_cards_still_picture_shows_its_force(gallery):
    page = gallery.page
    page.get_by_role("button", name="Pause the motion").click()
    page.evaluate("scrollTo(0, 1e6)")
    soon(card(page, "attract").locator("[data-field]")).to_have_count(0)
    page.get_by_role("searchbox").fill("zzz")
    page.get_by_role("searchbox").fill("")
    cards = page.evaluate(WITH_AND_WITHOUT)
    assert [name for name, one in cards.items() if one["steps"] != 150] == []
    # One only dyes, and one ends at once under a pause. They show that the comparison can fail.
    unchanged = [name for name, one in cards.items() if not one["changed"] > 0.05]
    assert unchanged == ["pigment", "assemble"]
    for name, one in cards.items():
        if name.endswith("in Python"):
            assert {kernel["path"] for kernel in one["kernels"].values()} == {"kernel"}
            assert one["particles"] > 0
    card(page, "Spring ring").scroll_into_view_if_needed()
    soon(card(page, "Spring ring").get_by_text("Drag me").first).to_be_attached()
    soon(card(page, "Spring ring").get_by_text("Drag me").first).to_be_hidden()
    assert gallery.warnings == []


def test_search_and_use_at_both_sizes_in_both_themes(gallery):
    search = gallery.page.get_by_role("searchbox")
    search.fill("<zzz>")
    soon(gallery.page.locator("#nothing")).to_have_text('Nothing matches "<zzz>".')
    search.fill(" SNOW ")
    soon(card(gallery.page, "wall")).to_be_visible()
    soon(card(gallery.page, "swirl")).to_have_count(0)
    for words, found in (("scenery", "rain"), ("color", "pigment"), ("board", "board")):
        search.fill(words)
        soon(gallery.page.locator("#shelves h3", has_text=found).first).to_be_visible()
    search.fill("pull")  # Leaves forces and examples, and spares axe-core fifty cards alike.
    for _ in each_look(gallery.page):
        assert_usable(gallery.page)
    search.fill("")
    gallery.page.set_viewport_size({"width": 1280, "height": 400})
    gallery.page.evaluate("scrollTo(0, 500)")
    gallery.page.locator("#contents a").last.focus()
    soon(gallery.page.locator("#contents a").last).to_be_in_viewport(ratio=0.9)
    gallery.page.set_viewport_size(DESKTOP)


def test_a_search_shows_its_first_result_and_a_return_shows_where_you_were(gallery):
    page = gallery.page
    card(page, "galaxy").scroll_into_view_if_needed()
    page.get_by_role("searchbox").fill("e")
    soon(page.locator("article").first).to_be_in_viewport()

    page.get_by_role("searchbox").fill("mechanics")
    page.locator("#contents a").first.click()
    last = page.locator("article").last
    last.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    page.reload()
    page.wait_for_function("(place) => Math.abs(scrollY - place) < 2", arg=place)
    page.evaluate("location.href = 'manual/index.html'")
    page.wait_for_url("**/manual/*")
    page.go_back()
    page.wait_for_function("(place) => Math.abs(scrollY - place) < 2", arg=place)
    soon(card(page, "attract")).to_have_count(0)
    soon(page.get_by_role("searchbox")).to_have_value("mechanics")
    page.get_by_role("searchbox").fill("")


def test_cards_open_in_the_stage(gallery):
    page = gallery.page
    links = page.get_by_role("link", name="Open in stage").evaluate_all("(all) => all.map(String)")
    assert len({scene_in(link)["html"] for link in links}) == page.locator("article").count()
    # An example with a field of its own, then a force that needs a second element.
    *chosen, in_python = [
        card(page, name).locator("a[href*='stage.html']").get_attribute("href")
        for name in ("Black hole", "warp", "flower in Python")
    ]
    card(page, "galaxy").get_by_role("link", name="Open in stage").click()
    stage = Stage(page)
    stage.press("Pause")
    stage.booted()
    assert "spiral" in stage.snapshot()["bodies"][0]["forces"]

    for link in chosen:
        html = scene_in(link)["html"]
        stage.frame.evaluate("document.body.append(document.createElement('hr'))")
        page.evaluate("(link) => { location.href = link }", link)
        stage.frame.wait_for_function("!document.querySelector('hr')")
        stage.field("step(1)")
        assert stage.field("stats()")["bodies"] == len(re.findall("data-(?:body|preset)=", html))
    assert gallery.warnings == []
    page.evaluate("(link) => { location.href = link }", in_python)
    soon(page.locator("#python-output")).to_contain_text("Finished")
