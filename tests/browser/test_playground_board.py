"""The sample board keeps its well in step with its count."""

from pyfield.testing.field_page import START_PAUSED
from tests.browser.playground_support import DESKTOP, soon


def test_well_follows_quick_moves_and_a_double_click_moves_one_card(open_page):
    tab = open_page(url="pages/board.html", init_script=START_PAUSED, viewport=DESKTOP)
    page, tab.field = tab.page, "main"
    tab.pause()

    def cards_in_well():
        for _ in range(40):
            tab.step(20)
        return tab.run_python("field.particles.held.sum()") / 80

    page.get_by_role("button", name="Finish").first.dblclick()
    soon(page.locator("#score")).to_have_text("3 of 9")
    for _ in range(2):
        tab.step(24)
        page.get_by_role("button", name="Finish").first.press("Enter")
    assert cards_in_well() == 5 % 4
    for left in (4, 3):
        page.get_by_role("button", name="Reopen").first.press("Enter")
        assert cards_in_well() == left % 4
