import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyfield.browser.options import OPTIONS, PageOptions


def test_markup_is_read_as_people_type_it():
    options = PageOptions()
    typed = {"count": " 1 200 ", "layer": "Above ", "click": "", "pointer": "Attract,\u00a0SWIRL"}
    assert options.read_markup(typed | {"adaptive": "false", "pointer-range": "90px"}) == []
    assert options.open_field(800, 600).count == 1200
    assert options["adaptive"] is False
    assert options.pointer_markup() == {"body": "attract swirl", "strength": None, "range": "90px"}
    assert options.settings() == {
        "layer": "above",
        "anchor": "viewport",
        "fps": None,
        "painter": "auto",
        "paused": False,
        "click": True,
        "adaptive": False,
        "pointer": True,
    }


@pytest.mark.parametrize(
    ("name", "value", "cure"),
    [
        ("layer", "abov", '"above"'),
        ("fps", "0", "less than one"),
        ("click", "brust", '"burst"'),
        ("pointer", "repell", '"repel"'),
        ("pointer-strength", "lots", "not a number"),
        ("count", "1,000", "ambiguous"),
        ("count", "300000", "250,000"),
    ],
)
def test_a_bad_value_gives_one_warning_and_the_default(name, value, cure):
    options = PageOptions()
    (warning,) = options.read_markup({name: value, "seed": "5"})
    assert warning.startswith(f'data-{name}="{value}": ')
    assert cure in warning
    assert (options[name], options["seed"]) == (OPTIONS[name].default, "5")


def test_other_tools_attributes_pass_and_a_near_miss_does_not():
    others = ["field", "body", "nscript", "cfasync", "testid", "strength", "color-mode", "counter"]
    assert PageOptions().read_markup(dict.fromkeys(others, "1")) == []
    assert "data-formation?" in PageOptions().read_markup({"fromation": "wells"})[0]


def test_an_edit_past_the_limit_keeps_what_ran_and_removal_restores_the_default():
    options = PageOptions()
    options.read_markup({"count": "70"})
    field = options.open_field(800, 600)
    assert len(options.read_markup({"count": "1e9"})) == 1
    assert field.count == 70
    options.read_markup({"count": None})
    assert field.count == 800 * 600 / 800


def test_set_changes_all_or_nothing():
    options = PageOptions()
    field = options.open_field(80, 100)
    with pytest.raises(ValueError, match='"page"'):
        options.set({"count": 3, "layer": "above", "anchor": "pgae"})
    assert (field.count, options["layer"]) == (10, "auto")


@given(st.dictionaries(st.sampled_from(list(OPTIONS)) | st.text(), st.text(max_size=5) | st.none()))
def test_no_markup_keeps_a_field_from_running(markup):
    options = PageOptions()
    assert len(options.read_markup(markup)) <= len(markup)
    field = options.open_field(80, 60)
    field.step()
    assert field.steps == 1
