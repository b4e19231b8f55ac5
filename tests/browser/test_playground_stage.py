"""The stage's controls, and the markup that follows them."""

import re
from http import HTTPStatus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyfield
from tests.browser.playground_support import DESKTOP, Stage, assert_usable, each_look, soon
from tests.hosting import Host

SCENE = """<script src="pyfield/pyfield.js" defer data-count="300"></script>
<!-- mine -->
<div class="piece card" style="left: 50%; top: 50%" DATA-BODY='attract'>One</div>"""


@pytest.fixture(scope="module")
def shared_stage(open_shared_page):
    stage = Stage(open_shared_page(url="stage.html", viewport=DESKTOP).page)
    stage.press("Pause")
    return stage.booted()


@pytest.fixture
def stage(shared_stage):
    shared_stage.write("HTML", SCENE)
    shared_stage.press("Arrange")
    shared_stage.page.locator(".pick").click()
    return shared_stage


def box_of(stage, selector=".card"):
    return stage.frame.locator(selector).bounding_box()


def drag(stage, box, dx, dy):
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    stage.page.mouse.move(x, y)
    stage.page.mouse.down()
    stage.page.mouse.move(x + dx, y + dy, steps=3)
    stage.page.mouse.up()


def test_a_slider_edits_its_attribute_and_nothing_else(stage):
    slider = stage.page.get_by_role("slider", name="range")
    soon(slider).to_have_attribute("aria-valuetext", "280 px")
    slider.fill("333")
    assert stage.read("HTML").replace("\n  data-range", " data-range") == SCENE.replace(
        "'attract'", "'attract' data-range=\"333\""
    )
    soon(stage.frame.locator(".card")).to_have_attribute("data-range", "333")


def test_editing_the_markup_moves_the_sliders_and_the_field(stage):
    stage.write("HTML", SCENE.replace("'attract'", '" Swirl,  STREAM" data-spin="−1,5"'))
    soon(stage.page.get_by_role("slider", name="spin")).to_have_value("-1.5")
    soon(stage.page.get_by_role("slider", name="angle")).to_be_visible()
    soon(stage.frame.locator("[data-spin]")).to_be_attached()
    assert stage.snapshot()["bodies"][0]["forces"] == ["swirl", "stream"]


def test_every_force_and_preset_of_the_catalog_is_offered(stage):
    catalog = pyfield.describe()
    stage.press("Remove force attract")
    offered = stage.page.locator("#add-force b").all_text_contents()
    assert sorted(offered) == sorted(f["name"] for f in catalog["forces"] if f["group"] != "Yours")
    stage.choose("Add force", "formula")
    soon(stage.page.get_by_label("fx")).not_to_have_value("")
    presets = stage.page.get_by_label("preset")
    assert presets.locator("option").all_text_contents()[1:] == [
        preset["name"] for preset in catalog["presets"]
    ]
    presets.select_option("star")
    soon(stage.frame.locator("[data-preset]")).to_be_attached()
    assert stage.snapshot()["bodies"][0]["forces"] == ["formula", "gravity", "thermal"]


def test_an_element_is_dragged_resized_removed_and_brought_back(stage):
    start = box_of(stage)
    drag(stage, start, 90, -60)
    soon(stage.editor("HTML")).not_to_contain_text("left: 50%")
    moved = box_of(stage)
    assert (moved["x"] - start["x"], moved["y"] - start["y"]) == pytest.approx((90, -60), abs=1)

    soon(stage.frame.locator("#stage-grip")).to_be_visible()
    stage.frame.locator("#stage-grip").hover()
    drag(stage, box_of(stage, "#stage-grip"), 20, 10)
    soon(stage.editor("HTML")).to_contain_text("height:")
    rect = stage.snapshot()["bodies"][0]["rect"]
    grown = (rect["width"] - start["width"], rect["height"] - start["height"])
    assert grown == pytest.approx((40, 20), abs=1)

    markup = stage.read("HTML")
    stage.press("Remove One")
    soon(stage.frame.locator(".card")).to_have_count(0)
    assert stage.snapshot()["bodies"] == []
    stage.press("Undo")
    assert stage.read("HTML") == markup
    stage.press("Redo")
    assert "One" not in stage.read("HTML")


def test_the_keyboard_alone_adds_moves_resizes_removes_and_undoes(stage):
    keyboard = stage.page.keyboard
    stage.button("Add element").focus()
    for key in ("Enter", "Tab", "Tab", "Tab", "Tab", "Enter", "Tab", "Tab", "Tab"):
        keyboard.press(key)
    soon(stage.page.locator(".pick").last).to_be_focused()
    start = box_of(stage, ".orb")
    keyboard.press("ArrowLeft")
    keyboard.press("Shift+ArrowDown")
    soon(stage.page.locator("#html-editor")).to_contain_text("height: 64px")
    assert box_of(stage, ".orb")["x"] == pytest.approx(start["x"] - 10, abs=1)
    keyboard.press("Delete")
    soon(stage.frame.locator(".orb")).to_have_count(0)
    keyboard.press("ControlOrMeta+z")
    soon(stage.frame.locator(".orb")).to_have_count(1)

    stage.editor("HTML").focus()
    keyboard.press("Escape")
    keyboard.press("Tab")
    soon(stage.page.get_by_role("textbox", name="HTML")).not_to_be_focused()


def test_a_value_typed_without_enter_goes_to_its_own_element(stage):
    other = '\n<div class="piece orb" style="left: 20%; top: 20%" data-body="repel"></div>'
    stage.write("HTML", SCENE + other)
    stage.page.locator(".pick").first.click()
    stage.page.get_by_role("textbox", name="range").press_sequentially("77")
    stage.frame.locator(".orb").click()
    soon(stage.page.locator(".pick").last).to_have_attribute("aria-pressed", "true")
    soon(stage.frame.locator(".card")).to_have_attribute("data-range", "77")
    assert stage.read("HTML").endswith(other)


def test_a_slip_moves_nothing_and_a_drag_changes_only_the_place(stage):
    style = """position:sticky;top:0; font-family:"A B";height:60px"""
    markup = f"{SCENE}\n<nav STYLE='{style}' data-body=wall>Bar</nav>"
    stage.write("HTML", markup)
    stage.page.locator(".pick").first.click()
    drag(stage, box_of(stage, "nav"), 4, 3)
    soon(stage.page.locator(".pick").last).to_have_attribute("aria-pressed", "true")
    assert stage.read("HTML") == markup
    for moved in ("10px 30px", "20px 60px"):
        drag(stage, box_of(stage, "nav"), 10, 30)
        soon(stage.editor("HTML")).to_contain_text(moved)
        assert stage.read("HTML") == markup.replace(style, f"{style}; translate: {moved}")
    stage.page.locator(".pick").first.click()
    stage.choose("Add force", "repel")
    assert "DATA-BODY='attract repel'" in stage.read("HTML")


def test_the_selection_follows_its_element_and_goes_with_it(stage):
    selected = stage.page.locator('.pick[aria-pressed="true"]')
    stage.editor("HTML").press("ControlOrMeta+Home")
    stage.page.keyboard.insert_text("<p>a</p><p>b</p>")
    soon(stage.frame.locator("p")).to_have_count(2)
    soon(selected).to_contain_text("One")
    stage.write("HTML", "<html><head><title>T</title><style></style></head><body></body></html>")
    soon(selected).to_have_count(0)
    soon(stage.button("Add force")).to_have_count(0)


def test_a_scene_opens_over_a_longer_one_and_undo_leads_back(stage):
    longer = f"<!-- {'long ' * 60}-->{SCENE}"
    stage.write("HTML", longer)
    stage.choose("New", "welcome")
    soon(stage.page.locator(".cm-selected-element").first).to_contain_text("<h1")
    stage.choose("New", "empty")
    stage.press("Undo", "Undo")
    assert stage.read("HTML") == longer


def test_a_force_takes_with_it_the_attributes_that_only_it_read(stage):
    def attributes():
        return re.findall(r"data-([\w-]+)", stage.read("HTML").lower().split("-->")[1])

    forces = '"attract swirl" data-spin=2 data-range=99 data-mine=1'
    stage.write("HTML", SCENE.replace("'attract'", forces))
    stage.choose("Add force", "formula")
    stage.choose("Add force", "spawn")
    stage.press("Remove force formula", "Remove force spawn", "Remove force swirl")
    assert attributes() == ["body", "range", "mine"]
    stage.press("Remove force attract")
    assert attributes() == ["mine"]
    stage.press("Undo")
    assert attributes() == ["body", "range", "mine"]


def test_the_keyboard_reaches_nested_and_untagged_elements(stage):
    stage.write("HTML", "<section><p>Some <b>words</b></p></section>")
    chooser = stage.page.get_by_label("any element")
    for _ in range(3):
        chooser.press("ArrowDown")
    stage.choose("Add force", "tether")
    # It is the last of its group, so choosing it takes its own button out of the menu.
    soon(stage.page.get_by_role("dialog")).to_have_count(0)
    assert stage.read("HTML") == '<section><p>Some <b data-body="tether">words</b></p></section>'


def test_the_fields_options_are_written_on_the_tag_and_applied(stage):
    stage.page.get_by_role("textbox", name="count").fill("123")
    stage.page.keyboard.press("Enter")
    stage.page.get_by_label("look").select_option("links")
    stage.page.get_by_label("formation").select_option("lanes")
    soon(stage.frame.locator("body")).to_have_attribute("data-formation", "lanes")
    options = "[field.count, field.options.render, field.options.formation]"
    assert stage.field(f"runPython('{options}')") == [123, "links", "lanes"]
    tag = stage.read("HTML").split("</script>")[0]
    assert re.findall(r'data-\w+="(\w+)"', tag) == ["123", "links", "lanes"]


def test_every_option_has_a_control_that_shows_what_a_scenery_sets(stage):
    catalog, page = pyfield.describe(), stage.page
    page.get_by_text("More options").click()
    for option in catalog["options"]:
        if option["type"] != "flag":
            soon(page.locator(f"#field-{option['name']}")).to_be_visible()
    page.get_by_role("slider", name="damping").fill("0.85")
    page.get_by_label("edges", exact=True).select_option("bounce")
    page.get_by_label("kernels").uncheck()
    page.get_by_role("slider", name="link-width").fill("1.5")
    soon(stage.frame.locator("body")).to_have_attribute("data-link-width", "1.5")
    options = "o = field.options; [o.damping, o.edges, o.kernels, o.link_width]"
    assert stage.field(f"runPython('{options}')") == [0.85, "bounce", False, 1.5]
    page.get_by_text("More options").click()

    snow = next(one for one in catalog["sceneries"] if one["name"] == "snow")
    page.get_by_label("look").select_option("trails")
    page.get_by_label("scenery").select_option("snow")
    assert not re.search("data-count|data-render", stage.read("HTML"))
    soon(page.locator("#field-size")).to_have_attribute("placeholder", snow["options"]["size"])


def test_markup_without_a_tag_gets_one_for_its_options(stage):
    stage.write("HTML", "<p data-body=repel>Plain</p>")
    stage.page.get_by_label("look").select_option("trails")
    assert 'src="pyfield/pyfield.js"' in stage.read("HTML")
    soon(stage.frame.locator("body")).to_have_attribute("data-render", "trails")


def test_a_whole_pasted_page_is_shown_and_its_links_are_dragged_not_followed(stage):
    stage.write(
        "HTML",
        "\ufeff<!DOCTYPE html>\r\n<HTML><head><title>Mine</title>\r\n"
        "<script src=/pyfield/pyfield.js data-count=40></script></head>\r\n"
        "<body><p>one<p>two <a href=index.html data-body=repel>link</a></body></HTML>",
    )
    start = box_of(stage, "a")
    drag(stage, start, 100, 80)
    soon(stage.editor("HTML")).to_contain_text("position: relative; left: 100px; top: 80px")
    stage.choose("Add element", "orb")
    soon(stage.frame.locator(".piece-orb")).to_be_visible()
    assert stage.read("HTML").endswith("</div>\n</body></HTML>")
    snapshot = stage.snapshot()
    assert [body["forces"] for body in snapshot["bodies"]] == [["repel"], ["gravity"]]
    assert len(snapshot["x"]) == 40


def test_step_reset_and_seed(stage):
    def two_steps_from_the_start():
        stage.press("Step")
        soon(stage.page.locator("#stats")).not_to_contain_text("step 0")
        stage.press("Reset")
        soon(stage.page.locator("#stats")).to_contain_text("step 0")
        stage.press("Step", "Step")
        soon(stage.page.locator("#stats")).to_contain_text("step 2")
        return stage.snapshot()["x"]

    first = two_steps_from_the_start()
    assert two_steps_from_the_start() == first
    stage.page.get_by_label("seed", exact=True).fill("7")
    stage.page.keyboard.press("Enter")
    assert two_steps_from_the_start() != first

    stage.press("Play")
    soon(stage.page.locator("#stats")).to_contain_text(re.compile(r"[1-9]\d* fps\s+[\d.]+ ms/step"))
    stage.press("Pause")


def test_a_mistake_is_shown_in_place_for_as_long_as_it_stands(stage):
    warnings = stage.page.get_by_role("log", name="Warnings")
    for _ in range(2):
        stage.write("HTML", SCENE.replace("attract", "atract"))
        soon(warnings).to_contain_text(re.compile(r'Line 3: .*"attract"'))
        stage.write("HTML", SCENE)
        soon(warnings).to_be_hidden()
    count = stage.page.get_by_role("textbox", name="count")
    count.fill("9000000")
    count.press("Enter")
    soon(count).to_have_accessible_description(re.compile("4,000,000"))
    assert stage.field("stats()")["particles"] == 300


def test_typed_text_stays_text(stage):
    text = '"><b id="bold">&amp;'
    stage.page.get_by_label("colours").fill(text)
    stage.page.keyboard.press("Enter")
    soon(stage.frame.locator("body")).to_have_attribute("data-color", text)
    soon(stage.page.get_by_role("log", name="Warnings")).to_contain_text("data-color")
    assert stage.page.locator("#bold").count() == stage.frame.locator("#bold").count() == 0


@settings(max_examples=12)
@given(quote=st.sampled_from(["", "'", '"']), text=st.text("'\"&<>=;#$é1", min_size=1))
def test_a_typed_value_arrives_whole_whatever_the_quotes(shared_stage, quote, text):
    before, after = "<p data-body=pigment Data-Color=", " title='x'>One</p>"
    shared_stage.write("HTML", f"{before}{quote}red{quote}{after}")
    box = shared_stage.page.get_by_role("textbox", name="color", exact=True)
    box.fill(text)
    box.press("Enter")
    soon(shared_stage.frame.locator("p")).to_have_attribute("data-color", text)
    written = shared_stage.read("HTML")
    assert written.startswith(before + quote)
    assert written.endswith(quote + after)


def test_it_is_usable_at_both_sizes_in_both_themes(stage):
    stage.write("HTML", SCENE.replace("attract", "attract swril"))
    stage.run("print('hello')\n1 / 0")
    for _ in each_look(stage.page):
        for tab in stage.page.get_by_role("tab").all():
            tab.click()
            assert_usable(stage.page)
    stage.press("Add force")
    assert_usable(stage.page)
    stage.page.keyboard.press("Escape")


def test_a_runtime_that_cannot_load_is_named_and_the_editors_still_work(open_page, dist):
    def lose_the_engine(request):
        if "/engine." in request.path:
            request.reply(HTTPStatus.NOT_FOUND, b"", {})
            return True
        return False

    with Host(dist) as host:
        host.intercept = lose_the_engine
        tab = open_page(url=f"{host.url}stage.html", viewport=DESKTOP, allow_errors=["404"])
        stage = Stage(tab.page)
        soon(tab.page.locator("#loading")).to_contain_text(re.compile(r"engine\..* is missing"))
        stage.write("HTML", SCENE)
        soon(stage.frame.locator(".card")).to_have_text("One")
