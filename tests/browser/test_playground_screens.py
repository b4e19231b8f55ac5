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
MOVED_PAST = "([element, x]) => element.getBoundingClientRect().x > x"
SMALLEST_FONT = "(all) => Math.min(...all.map((one) => parseFloat(getComputedStyle(one).fontSize)))"
ALL_PAUSED = """async (holders) => {
  const fields = await Promise.all(holders.map((holder) => pyfield.mount(holder)));
  return fields.every(({ paused }) => paused);
}"""
STATS_AFTER_STEPS = """async (holder) => {
  const field = await pyfield.mount(holder);
  await field.step(3);
  return field.stats();
}"""
STEPS_OF = """async (preview) => {
  const holder = preview.shadowRoot.querySelector("[data-field]");
  return holder ? (await (await pyfield.mount(holder)).stats()).steps : null;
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
    for _ in each_look(page):
        assert_usable(page)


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

    # The pause holds for a card that comes into view after it.
    page.get_by_role("button", name="Pause the motion").click()
    for preview in page.locator("#written-in-python live-preview").all():
        preview.scroll_into_view_if_needed()
        force = preview.locator("[data-body]").get_attribute("data-body")
        assert preview.locator("[data-field]").evaluate_all(ALL_PAUSED)
        stats = preview.locator("[data-field]").evaluate(STATS_AFTER_STEPS)
        assert stats["kernels"][force]["path"] == "kernel"
        assert stats["particles"] > 0
    assert gallery.warnings == []


def test_search_and_use_at_both_sizes_in_both_themes(gallery):
    search = gallery.page.get_by_role("searchbox")
    search.fill("<zzz>")
    soon(gallery.page.locator("#nothing")).to_have_text('Nothing matches "<zzz>".')
    search.fill(" SNOW ")
    soon(card(gallery.page, "wall")).to_be_visible()
    soon(card(gallery.page, "swirl")).to_have_count(0)
    search.fill("pull")  # Leaves forces and examples, and spares axe-core fifty cards alike.
    for _ in each_look(gallery.page):
        assert_usable(gallery.page)
    search.fill("")


def test_a_search_shows_its_first_result_and_a_return_shows_where_you_were(gallery):
    page = gallery.page
    card(page, "galaxy").scroll_into_view_if_needed()
    page.get_by_role("searchbox").fill("e")
    soon(page.locator("article").first).to_be_in_viewport()

    page.get_by_role("searchbox").fill("mechanics")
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
    assert "swirl" in stage.snapshot()["bodies"][0]["forces"]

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
