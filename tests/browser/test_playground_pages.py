"""The finished pages, on a plain host and under a sub-path, each doing what it says."""

import json

import numpy as np
import pytest

from pyfield.testing.field_page import START_PAUSED
from tests.browser.playground_support import (
    DESKTOP,
    assert_usable,
    distances,
    each_look,
    plain_host,
    soon,
)
from tests.hosting import ROOT

PAGES = ROOT / "web/playground/pages"


@pytest.fixture
def visit(open_page, dist):
    """Opens a page paused. Afterwards it must be usable, and have fetched only the runtime."""
    opened = []
    with plain_host(dist.parent) as host:
        site = f"{host}{dist.name}/"

        def open_one(name, field, ready="[data-body]"):
            url = f"{site}pages/{name}.html"
            tab = open_page(url=url, init_script=START_PAUSED, viewport=DESKTOP)
            tab.field = field
            opened.append((tab, url))
            soon(tab.page.locator(ready).first).to_be_attached()
            tab.pause()
            return tab

        yield open_one
        ((tab, url),) = opened
        for _ in each_look(tab.page):
            assert_usable(tab.page)
        assert tab.warnings == []
        shared = (f"{site}pyfield/", f"{site}fonts/")
        fetched = {each for each in tab.requests if each.startswith("http")}
        assert {each for each in fetched if not each.startswith(shared)} == {url}


def speeds(tab):
    shot = tab.snapshot()
    return np.hypot(shot["vx"], shot["vy"])


def test_index_lists_every_page():
    listed = [entry["file"] for entry in json.loads((PAGES / "index.json").read_text())]
    assert sorted(listed) == sorted(page.name for page in PAGES.glob("*.html"))


def test_landing_page_draws_in_dust_as_fast_as_its_dial_says(visit):
    tab = visit("landing", ".hero")
    page, before = tab.page, np.median(distances(tab.snapshot()))
    tab.step(400)
    assert np.median(distances(tab.snapshot())) < 0.6 * before
    auto = np.median(speeds(tab))
    page.get_by_label("Auto").press("ArrowLeft")
    tab.step(120)
    assert np.median(speeds(tab)) < 0.5 * auto
    page.get_by_label("Chalk").press("ArrowRight")
    page.get_by_role("button", name="Add to bag").press("Enter")
    soon(page.get_by_role("status")).to_contain_text("One Eddy in slate")


def test_done_column_holds_finished_cards_and_bursts_at_the_fourth(visit):
    tab = visit("board", "main")
    page, done = tab.page, tab.page.get_by_role("region", name="Done")

    def wait_for_sparks(count):
        counts = (tab.run_python("np.sum(field.particles.species == 2)") for _ in range(2000))
        assert count in counts

    def share_held(sparks):
        wait_for_sparks(sparks)
        tab.step(400)
        return tab.run_python("field.particles.held.sum()") / int(done.get_attribute("data-max"))

    assert share_held(160) == 0.5
    page.get_by_label("New task").fill("<b>Ship it</b>")
    for _ in range(2):
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Ship it").last.focus()
    page.keyboard.press("Enter")
    soon(done.get_by_role("button", name="Reopen: <b>Ship it</b>")).to_be_focused()
    assert share_held(240) == 0.75
    page.set_viewport_size({"width": 800, "height": 720})
    cut = "(titles) => titles.filter((title) => title.scrollWidth > title.clientWidth).length"
    assert page.locator(".title").evaluate_all(cut) == 0
    page.set_viewport_size(DESKTOP)
    load = done.evaluate("(column) => column.style.getPropertyValue('--load')")
    assert float(load) == pytest.approx(0.75, abs=0.02)

    done.evaluate("(column) => column.addEventListener('field:released', (e) => { burst = e; })")
    page.get_by_text("Proofread the manual", exact=True).drag_to(done)
    soon(page.locator("#score")).to_have_text("4 of 10")
    wait_for_sparks(320)
    for _ in range(60):
        tab.step(8)
        if page.evaluate("'burst' in window"):
            break
    assert page.evaluate("burst.detail.count") == 320
    assert share_held(0) == 0

    # The well follows quick moves, and a double click moves one card.
    page.get_by_role("button", name="Finish").first.dblclick()
    soon(page.locator("#score")).to_have_text("5 of 10")
    assert share_held(80) == 0.25
    for sparks in (0, 240):
        page.get_by_role("button", name="Reopen").first.press("Enter")
        assert share_held(sparks) == sparks / 320
    for _ in range(2):
        tab.step(24)
        page.get_by_role("button", name="Finish").first.press("Enter")
    for _ in range(40):
        tab.step(20)
    assert share_held(80) == 0.25


def test_snow_lies_on_a_heading_scrolls_with_it_and_goes_when_it_does(visit):
    tab = visit("article", None)

    def lying():
        tab.step(3)
        y, still = np.array(tab.snapshot()["y"]), speeds(tab) == 0
        return y[still] - tab.page.locator("h1 span").first.bounding_box()["y"]

    tab.step(400)
    heights = lying()
    assert len(heights) > 200
    assert -10 < heights.min() < heights.max() < 0.5
    tab.page.evaluate("scrollTo(0, 60)")
    assert np.sum(abs(lying() + 5) < 6) > 0.95 * len(heights)

    # Scrolled off the top, the drift must not come in at the bottom as a row of flakes.
    tab.page.evaluate("scrollTo(0, 400)")
    tab.step(3)
    rows, _ = np.histogram(tab.snapshot()["y"], 36)
    assert rows.max() < 3 * rows.mean()
    assert {each["path"] for each in tab.stats()["kernels"].values()} == {"kernel"}


def test_beam_turns_where_coulombs_law_says_and_crosses_a_pudding(visit):
    tab = visit("explainer", "#chamber")
    page = tab.page
    page.get_by_label("Energy of the beam").press("Home")
    tab.step(1200)
    shot, closest = tab.snapshot(), 2 * 79 * 1.44 / 3
    assert distances(shot).min() == pytest.approx(closest, rel=0.04)
    energy = (speeds(tab) / 0.95) ** 2 / 2 + 3 * closest / distances(shot)
    assert np.percentile(energy, [5, 95]) == pytest.approx(3, rel=0.03)
    assert np.mean(np.array(shot["vx"]) < 0) > 0.02
    soon(page.locator("#predicted")).to_have_text("76 fm")
    assert tab.stats()["kernels"]["coulomb"]["path"] == "kernel"

    page.get_by_role("button", name="Pudding").press("Enter")
    tab.step(1200)
    soon(page.locator("#returning")).to_have_text("0.0%")
    assert distances(tab.snapshot()).min() < 40


def test_shop_fills_and_empties_its_cart(visit):
    page = visit("shop", None).page
    for tea in "Sencha", "Oolong":
        page.get_by_role("button", name=f"Add {tea}").click()
    soon(page.get_by_role("status")).to_have_text("€21 in all.")
    page.get_by_role("button", name="Remove").first.click()
    soon(page.get_by_role("status")).to_have_text("€12 in all.")


def test_story_ends_with_a_column_for_each_total(visit):
    tab = visit("story", "#chart", ready="canvas")
    tab.page.evaluate("""async () => {
      const field = await pyfield.mount("#chart");
      document.querySelector("section:last-of-type").scrollIntoView();
      const columns = async () => new Set((await field.snapshot()).x).size;
      while ((await columns()) !== 11 * 8) await new Promise(requestAnimationFrame);
    }""")
    counts, _ = np.histogram(tab.snapshot()["x"], 11)
    assert counts == pytest.approx(100 * (6 - abs(np.arange(11) - 5)), abs=130)
