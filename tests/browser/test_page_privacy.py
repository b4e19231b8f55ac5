"""Firefox's privacy.resistFingerprinting gives noise for the pixels of any canvas."""

import numpy as np
import pytest

from pyfield.testing.browsers import find_browser
from tests.browser.conftest import page_opener
from tests.browser.page_stage import Stage, ink


@pytest.fixture(scope="module")
def stage(pyfield_playwright, server):
    if not (path := find_browser(pyfield_playwright, "firefox")):
        pytest.skip("Firefox is not installed")
    prefs = {"privacy.resistFingerprinting": True}
    how = {"channel": "moz-firefox", "executable_path": path, "firefox_user_prefs": prefs}
    with (
        pyfield_playwright.firefox.launch(**how) as browser,
        page_opener(browser, server) as opener,
    ):
        stage = Stage(opener, "lazy")
        assert stage.js("""const blank = new OffscreenCanvas(8, 8).getContext("2d");
          return blank.getImageData(0, 0, 8, 8).data.some(Boolean)""")
        yield stage


@pytest.mark.parametrize("color", ["red", "oklch(0.628 0.2577 29.23)"])
def test_red_is_red_and_a_triangle_is_one(stage, color):
    stage.show(count=0, paused=False, speed=0)
    options = {"particleCount": 1, "scalar": 30, "flat": True, "startVelocity": 0}
    stage.js(
        """pyfield.confetti(given);
        await until(async () => (await field.stats()).particles);
        field.pause();
        await field.step();""",
        options | {"colors": [color], "shapes": ["triangle"], "ticks": 9000, "gravity": 0},
    )
    pixels = stage.pixels()
    rows, columns = np.nonzero(ink(pixels))
    red, green, blue = np.median(pixels[rows, columns], axis=0)
    # A piece lets a little of the white page through.
    assert (red, green) == pytest.approx((255, blue), abs=2)
    assert blue < 128
    assert len(rows) / np.ptp(rows) / np.ptp(columns) == pytest.approx(0.5, abs=0.03)


def test_words_that_cannot_be_read_stay_as_they_were_written_and_say_why(stage):
    stage.show('<h1 data-body="morph">Hello</h1>', count=0, paused=False)
    stage.tab.step()
    assert not stage.js("return CSS.highlights.get('pyfield-formed')?.size")
    (warning,) = stage.tab.warnings
    assert "privacy settings" in warning
