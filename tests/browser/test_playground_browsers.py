"""The stage in other browsers, and under a finger. WebKit's adapter knows only CSS selectors."""

import re

import pytest

from tests.browser.playground_support import (
    DESKTOP,
    PATIENCE_MS,
    PHONE,
    SNAPSHOT,
    Stage,
    fragment_of,
    plain_host,
    soon,
)
from tests.browser.touch import Finger

SCENE = {
    "html": """<script src="pyfield/pyfield.js" data-count="200" data-formation="none"></script>
<div class="piece card" style="left: 50%; top: 50%" data-body="mine" data-range="0">Mine</div>
<div class="piece orb" style="left: 20%; top: 20%" data-body="viscosity" data-range="1"></div>""",
    "python": "@force\ndef mine(p, body):\n    return 2 - p.vx, -p.vy\n\nprint('declared')",
}
FIELD = "(await pyfield.mount(document.body))"


def wait_for_text(page, selector, text):
    holds = "([selector, text]) => document.querySelector(selector)?.textContent.includes(text)"
    page.wait_for_function(holds, arg=[selector, text], timeout=PATIENCE_MS)


@pytest.mark.firefox
@pytest.mark.webkit
def test_the_stage_runs_a_link_takes_an_edit_and_keeps_it(open_page, dist):
    with plain_host(dist) as host:
        page = open_page(url=f"{host}stage.html#{fragment_of(SCENE)}", viewport=DESKTOP).page
        wait_for_text(page, "#stats", "200 particles")
        page.click("#pause")
        page.click("#run")
        wait_for_text(page, "#python-output", "declaredFinished")
        frame = page.frames[1]
        frame.evaluate(f"async () => {FIELD}.step(3)")
        speed = frame.evaluate(f"async () => {FIELD}.runPython('field.particles.vx.mean()')")
        assert speed == pytest.approx(2, rel=0.1)
        assert frame.evaluate(f"async () => (await {FIELD}.stats()).frames") > 0
        assert [body["forces"] for body in frame.evaluate(SNAPSHOT)["bodies"]] == [
            ["mine"],
            ["viscosity"],
        ]

        page.click("#element-1-strength")
        page.keyboard.type("0.25")
        box = page.locator("iframe").bounding_box()
        page.mouse.click(box["x"] + 0.2 * box["width"], box["y"] + 0.2 * box["height"])
        wait_for_text(page, '.pick[aria-pressed="true"]', "orb")
        page.reload()
        wait_for_text(page, "#html-editor", 'data-strength="0.25">Mine')


def test_a_finger_picks_moves_and_under_reduced_motion_plays(open_page):
    url = f"stage.html#{fragment_of({**SCENE, 'python': ''})}"
    stage = Stage(open_page(url=url, viewport=PHONE, has_touch=True, reduced_motion="reduce").page)
    orb, finger = stage.frame.locator(".orb"), Finger(stage.page)
    orb.hover()
    start = orb.bounding_box()
    finger.swipe(start["x"] + 20, start["y"] + 20, 0, 10).lift()
    soon(stage.page.locator('.pick[aria-pressed="true"]')).to_contain_text("orb")
    assert orb.bounding_box() == start
    finger.swipe(start["x"] + 20, start["y"] + 20, 0, 80).lift()
    soon(stage.page.locator("#html-editor")).not_to_contain_text("top: 20%")
    assert orb.bounding_box()["y"] == pytest.approx(start["y"] + 80, abs=1)

    stage.booted().button("Play").tap()
    soon(stage.page.locator("#stats")).to_contain_text(re.compile(r"[1-9]\d fps"))
