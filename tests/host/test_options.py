import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyfield.field.options import OPTIONS
from pyfield.markup.attributes import as_keyword
from tests.host.page_double import PageDouble


def warnings(answer):
    return [message for _, message in answer["report"].get("problems", ())]


def test_markup_is_read_as_people_type_it():
    typed = {"count": " 1 200 ", "layer": "Above ", "click": "", "pointer": "Attract,\u00a0SWIRL"}
    page = PageDouble(typed | {"adaptive": "false", "pointer-range": "90px"})
    assert warnings(page.opened) == []
    assert page.field.count == 1200
    (pointer,) = page.field.bodies
    assert (pointer.forces, pointer.reach) == (["attract", "swirl"], 90)
    assert page.opened["settings"] == {
        "layer": "above",
        "anchor": "viewport",
        "fps": None,
        "painter": "auto",
        "paused": False,
        "click": True,
        "adaptive": False,
        "pointer": True,
        "speed": 1,
        "scenery": None,
    }


@pytest.mark.parametrize(
    ("name", "value", "cure"),
    [
        ("layer", "abov", '"above"'),
        ("fps", "0", "outside 1 to"),
        ("click", "brust", '"burst"'),
        ("pointer", "repell", '"repel"'),
        ("pointer-strength", "lots", "not a number"),
        ("count", "1,000", "ambiguous"),
        ("count", "5000000", "4,000,000"),
    ],
)
def test_a_bad_value_gives_one_warning_and_the_default(name, value, cure):
    page, keyword = PageDouble({name: value, "seed": "5"}), as_keyword(name)
    (warning,) = warnings(page.opened)
    assert warning.startswith(f'data-{name}="{value}": ')
    assert cure in warning
    assert (page.field.values[keyword], page.field.options.seed) == (OPTIONS[keyword].default, 5)


def test_other_tools_attributes_pass_and_a_near_miss_does_not():
    others = ["field", "body", "nscript", "cfasync", "testid", "strength", "color-mode", "counter"]
    assert warnings(PageDouble(dict.fromkeys(others, "1")).opened) == []
    assert "data-formation?" in warnings(PageDouble({"fromation": "wells"}).opened)[0]


def test_an_edit_past_the_limit_keeps_what_ran_and_removal_restores_the_default():
    page = PageDouble({"count": "70"})
    assert len(warnings(page.answer(options={"count": "1e9"}))) == 1
    assert page.field.count == 70
    page.answer(options={"count": None})
    assert page.field.count == 800 * 600 / 800


def test_set_changes_all_or_nothing():
    page = PageDouble(size=(80, 100, 1))
    answer = page.call("set", {"count": 3, "layer": "above", "anchor": "pgae"})
    assert '"page"' in answer["error"]["message"]
    assert (page.field.count, page.field.options.layer) == (10, "auto")


@given(st.dictionaries(st.sampled_from(list(OPTIONS)) | st.text(), st.text(max_size=5) | st.none()))
def test_no_markup_keeps_a_field_from_running(markup):
    page = PageDouble(markup, size=(80, 60, 1))
    assert len(warnings(page.opened)) <= len(markup)
    page.field.step()
    assert page.field.steps == 1
