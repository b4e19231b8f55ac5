"""The lab in every browser, with nothing but a mouse and a keyboard."""

import math

import pytest

from tests.browser.playground_support import DESKTOP

C_LOCALE = "Object.defineProperty(Navigator.prototype, 'language', { get: () => 'C' })"
SHOWS = """([css, text]) =>
  [...document.querySelectorAll(css)].some((element) => element.textContent.includes(text))"""


@pytest.mark.firefox
@pytest.mark.webkit
def test_formula_is_typed_run_plotted_and_undone(open_page):
    tab = open_page(url="lab.html", viewport=DESKTOP, init_script=C_LOCALE)
    page, tab.field = tab.page, "#scene"

    def enter(label, text):
        box = page.locator(f'[aria-label="{label}"]')
        box.click()
        box.evaluate("(input) => input.select()")
        page.keyboard.type(text)
        page.keyboard.press("Enter")

    def wait_for(css, text):
        page.wait_for_function(SHOWS, arg=[css, text], timeout=60_000)

    wait_for(".chip", "In air")
    tab.pause()
    enter("New constant", "k = 4")
    wait_for(".constant", "k")
    enter("Force 1 x", "-kx")
    enter("Launch velocity x", "12/2 m/s")
    wait_for(".reading", "= 6 m/s")
    tab.step(60)
    wait_for(".u-value", f"{3 * math.sin(2):.2f}")
    page.click('[aria-label="Undo"]')
    wait_for(".clock", "0.00 s")
    assert tab.warnings == []
