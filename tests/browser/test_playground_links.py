"""Share links and the draft: their formats, their failures and the sandbox around a link."""

import json

import pytest

from tests.browser.playground_support import (
    DESKTOP,
    Stage,
    fragment_of,
    listed,
    scene_in,
    soon,
    without_runtime,
)

# Written by version 1. Every later release must open them.
LINK_V1 = (
    "v1.H4sIAAAAAAACA6tWyijJzVGyUlCyyTBUSEksSdRNyk-ptI1RKi7PLMqJUbJzLzq85_D"
    "8VIVHc1bY6GcY2inpKCgVVJZk5OeBdBUUZeaVaJgpaCmYayrVAgCMopkRTgAAAA"
)
DRAFT_V1 = """{"version":1,"html":"<p data-body=repel>Draft</p>","python":"print(8)","ran":true}"""
HTML_V1 = '<h1 data-body="swirl">Grüße ✨</h1>'

KEEP_DRAFT = """if (window === top && !sessionStorage.seeded) {
  sessionStorage.seeded = localStorage["pyfield.draft"] = %s;
}"""


def with_draft(opener, url, draft=DRAFT_V1, *, runs=False, **options):
    script = KEEP_DRAFT % json.dumps(draft)
    page = opener(url="logo.svg", **{"viewport": DESKTOP, "init_script": script, **options}).page
    if not runs:
        without_runtime(page)
    page.goto(page.url.replace("logo.svg", url))
    return Stage(page)


def second_tab(stage):
    other = Stage(stage.page.context.new_page())
    other.page.goto(stage.page.url)
    return other


def draft_of(stage):
    return json.loads(stage.page.evaluate("localStorage['pyfield.draft']"))


def follow(stage, fragment):
    stage.page.evaluate("(fragment) => { location.hash = fragment }", fragment)


@pytest.fixture(scope="module")
def stage(open_shared_page):
    stage = with_draft(open_shared_page, "stage.html", runs=True)
    stage.press("Pause")
    soon(stage.page.locator("#python-output")).to_contain_text("8Finished")
    return stage


@pytest.mark.parametrize(
    ("fragment", "message"),
    [
        (LINK_V1[:-9], "damaged"),
        (LINK_V1[3:], "damaged"),
        (LINK_V1[:40] + LINK_V1[40:44].swapcase() + LINK_V1[44:], "damaged"),
        (fragment_of({"html": 5, "python": ""}), "damaged"),
        (LINK_V1.replace("v1", "v2", 1), "newer playground"),
        (fragment_of({"html": " " * 5_000_000, "python": ""}), "more than 1 MB"),
    ],
    ids=["cut", "headless", "altered", "mistyped", "newer", "huge"],
)
def test_a_bad_link_says_why_and_changes_nothing(stage, fragment, message):
    shown, draft = stage.read("HTML"), draft_of(stage)
    follow(stage, fragment)
    soon(stage.banner).to_contain_text(message)
    assert (stage.read("HTML"), draft_of(stage)) == (shown, draft)
    stage.press("Dismiss")


@pytest.mark.parametrize(
    "fragment",
    [LINK_V1, f"{LINK_V1}).", f"{LINK_V1[:30]}%0D%0A{LINK_V1[30:]}"],
    ids=["clean", "in a sentence", "wrapped"],
)
def test_a_version_1_link_opens_and_leaves_the_draft(stage, fragment):
    shown, draft = stage.read("HTML"), draft_of(stage)
    follow(stage, fragment)
    soon(stage.frame.locator("h1")).to_have_text("Grüße ✨")
    assert scene_in(stage.share()) == {"html": HTML_V1, "python": "print(6 * 7)"}
    assert draft_of(stage) == draft
    stage.press("Undo")
    assert stage.read("HTML") == shown


def test_a_scene_too_large_for_a_link_is_refused(stage):
    stage.write("Python", "# filler\n" * 120_000)
    stage.press("Share")
    soon(stage.banner).to_contain_text("over 1 MB")
    stage.press("Undo")
    soon(stage.banner).to_be_empty()


@pytest.mark.firefox
def test_a_link_runs_in_a_sandbox_and_its_python_waits(open_page):
    html = """<h1 data-body="attract">Hello</h1><script>window.ran = true</script>
    <button onclick="window.ran = true">Press</button><a href="index.html">Leave</a>"""
    python = "import js\nfield.set(count=77)\nprint('origin', js.origin)"
    tab = open_page(
        url=f"stage.html#{fragment_of({'html': html, 'python': python})}",
        viewport=DESKTOP,
        allow_errors=["event handler"],
    )
    stage = Stage(tab.page).booted()
    soon(stage.banner).to_contain_text("waits")
    stage.press("Pause", "Try", "Reset")
    stage.frame.get_by_text("Press").click()
    stage.frame.get_by_text("Leave").click()
    assert stage.frame.evaluate("window.ran") is None
    assert stage.field("stats()")["particles"] != 77

    refusals = """() => [() => localStorage, () => parent.document, () => document.cookie]
      .map((reach) => { try { reach() } catch (error) { return error.name } })"""
    assert stage.frame.evaluate(refusals) == ["SecurityError"] * 3
    stage.run()
    soon(stage.output).to_contain_text("origin null")
    soon(stage.banner).to_be_empty()
    assert stage.field("stats()")["particles"] == 77
    assert tab.page.evaluate("localStorage.length") == 0


def test_an_edited_link_becomes_the_draft_and_survives_a_reload(open_page):
    stage = with_draft(open_page, f"stage.html#{LINK_V1}")
    soon(stage.banner).to_contain_text("waits")
    stage.write("HTML", f"{HTML_V1}<p>More</p>")
    stage.page.reload()
    soon(stage.page.locator(".pick")).to_be_visible()
    assert stage.read("HTML") == f"{HTML_V1}<p>More</p>"
    assert stage.read("Python") == "print(6 * 7)"
    # The visitor never ran the link's Python, so the reload does not either.
    assert stage.page.locator("#running").is_hidden()
    assert stage.output.is_hidden()


def test_every_scene_is_kept_whichever_link_or_tab_comes_after_it(open_page):
    stage = with_draft(open_page, f"stage.html#{LINK_V1}")
    soon(stage.banner).to_contain_text("waits")
    assert listed(stage.page) == ["Draft"]
    stage.write("HTML", "<p>Edited link</p>")

    other = second_tab(stage)
    other.write("HTML", "<p>Other tab</p>")
    assert listed(stage.page) == ["Other tab", "Draft"]
    stage.write("HTML", "<p>This tab</p>")
    soon(stage.banner).to_contain_text('this one is now "Other tab (copy 1)"')
    assert listed(stage.page) == ["Other tab (copy 1)", "Other tab", "Draft"]
    for tab, html in ((stage, "<p>This tab</p>"), (other, "<p>Other tab</p>")):
        tab.page.reload()
        assert tab.read("HTML") == html


def test_a_name_given_in_one_tab_outlasts_an_edit_in_another(open_page):
    stage = with_draft(open_page, "stage.html")
    other = second_tab(stage)
    soon(other.page.locator(".pick")).to_be_visible()
    stage.press("Scenes")
    stage.page.get_by_label("This scene's name").fill("<b>Mine")
    assert listed(other.page) == ["<b>Mine"]
    other.write("HTML", "<p>Edited</p>")
    soon(stage.page.locator(".saved code")).to_be_empty()
    stage.page.get_by_label("This scene's name").fill("Again")
    other.page.reload()
    assert (listed(other.page), other.read("HTML")) == (["Again"], "<p>Edited</p>")


def test_a_deleted_scene_comes_back_for_good_by_undo_or_by_restore(open_page):
    stage = with_draft(open_page, "stage.html")
    for words in ("One", "Two"):
        stage.choose("New", "empty")
        stage.write("HTML", f"<p>{words}</p>")
    stage.press("Scenes")
    stage.button("Delete Two").dblclick()
    stage.page.keyboard.press("Escape")
    assert listed(stage.page) == ["One", "Draft"]
    stage.press("Undo")
    stage.page.reload()
    assert stage.read("HTML") == "<p>Two</p>"

    stage.press("Scenes", "Delete Draft", "Delete One", "Restore Draft", "Restore One")
    stage.page.locator(".saved", has_text="Draft").click()
    stage.page.reload()
    assert (listed(stage.page), stage.read("Python")) == (["Two", "One", "Draft"], "print(8)")


def test_a_tap_outside_a_sheet_closes_it_and_presses_nothing(open_page):
    stage = with_draft(
        open_page, "stage.html", viewport={"width": 600, "height": 700}, has_touch=True
    )
    stage.page.get_by_role("tab", name="Controls").tap()
    under = stage.button("Remove Draft").bounding_box()
    stage.button("Scenes").tap()
    stage.page.touchscreen.tap(under["x"] + under["width"] - 2, under["y"] + under["height"] - 2)
    soon(stage.page.get_by_role("dialog")).to_have_count(0)
    assert stage.read("HTML") == json.loads(DRAFT_V1)["html"]


def test_a_reload_brings_back_the_force_that_ran_and_the_edit_that_did_not(stage):
    source = "@force\ndef mine(p, body):\n    return 2 - p.vx, 0 * p.vy\n"
    stage.write("HTML", '<p data-body="mine" data-range="0">Mine</p>')
    stage.run(source)
    stage.write("Python", f"{source}# A comment\n1 / 0")
    stage.page.reload()
    assert stage.read("Python") == f"{source}# A comment\n1 / 0"
    soon(stage.output).to_contain_text("mine runs as")
    soon(stage.page.get_by_text("The scene shows the last Run")).to_be_visible()
    soon(stage.page.locator("#html-problems")).to_be_empty()


def test_a_damaged_link_opens_the_draft(open_page):
    stage = with_draft(open_page, f"stage.html#{LINK_V1[:50]}")
    soon(stage.banner).to_contain_text("Your draft is as you left it")
    assert stage.read("HTML") == json.loads(DRAFT_V1)["html"]
    assert draft_of(stage)["html"] == json.loads(DRAFT_V1)["html"]


def test_a_draft_that_cannot_be_read_is_set_aside(open_page):
    stage = with_draft(open_page, "stage.html", DRAFT_V1[:30])
    soon(stage.banner).to_contain_text("damaged")
    stage.write("HTML", "<p>New</p>")
    assert stage.page.evaluate("localStorage['pyfield.draft.unread']") == DRAFT_V1[:30]
