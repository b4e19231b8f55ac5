"""The first screen and the gallery."""

import json
import re
import threading

import pytest

import pyfield
from tests.browser.playground_support import (
    DESKTOP,
    Stage,
    assert_usable,
    each_look,
    scene_in,
    soon,
)
from tests.hosting import ROOT, Host

NINE = {"attract", "repel", "swirl", "stream", "viscosity", "jet", "tether", "wall", "sink"}
CLIPBOARD = ["clipboard-read", "clipboard-write"]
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
        tab.pause()
        assert {name for body in tab.snapshot()["bodies"] for name in body["forces"]} == NINE
        tab.field = "#law-field"
        soon(page.locator("#law-field [data-body]")).to_be_attached()
        page.locator("#law-field").scroll_into_view_if_needed()
        tab.step(1)
        assert tab.stats()["kernels"]["rings"]["path"] == "kernel"
        page.evaluate("scrollTo(0, 0)")

        for _ in each_look(page):
            assert_usable(page)
        page.get_by_role("button", name="Switch between light and dark").click()
        soon(page.locator("html")).to_have_css("color-scheme", "dark")
        for link in page.locator("a[href]").all():
            path = link.get_attribute("href").partition("#")[0]
            assert not path or (dist / path).is_file()
        assert tab.warnings == []
        assert not any("stage" in url or "gallery" in url for url in tab.requests)


@pytest.fixture(scope="module")
def gallery(open_shared_page):
    tab = open_shared_page(url="gallery.html", viewport=DESKTOP, permissions=CLIPBOARD)
    soon(card(tab.page, "attract")).to_be_visible()
    return tab


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def test_there_is_a_card_for_every_force_preset_and_example(gallery):
    catalog = pyfield.describe()
    forces = [force for force in catalog["forces"] if force["group"] != "Yours"]
    examples = json.loads((ROOT / "web/examples/index.json").read_text(encoding="utf-8"))
    names = [entry["name"] for entry in forces + catalog["presets"]]
    cards = gallery.page.locator("article").evaluate_all(
        "(cards) => Object.fromEntries(cards.map((card) => [card.ariaLabel, card.textContent]))"
    )
    assert sorted(cards) == sorted(names + [example["title"] for example in examples])
    for force in forces:
        facts = [force["formula"], force["use"], *(param["name"] for param in force["params"])]
        assert all(fact in cards[force["name"]] for fact in facts)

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


def test_cards_open_in_the_stage(gallery):
    page = gallery.page
    links = page.get_by_role("link", name="Open in stage").evaluate_all("(all) => all.map(String)")
    assert len({scene_in(link)["html"] for link in links}) == page.locator("article").count()
    # An example with a field of its own, then a force that needs a second element.
    chosen = [
        card(page, name).locator("a[href*='stage.html']").get_attribute("href")
        for name in ("Black hole", "warp")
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
