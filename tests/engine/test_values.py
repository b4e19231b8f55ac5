import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyfield import PyfieldError
from pyfield.markup.colors import read_color, read_colors
from pyfield.markup.values import (
    read_angle,
    read_flag,
    read_length,
    read_names,
    read_number,
    read_whole,
)


@pytest.mark.parametrize(
    ("read", "typed", "value"),
    [
        (read_number, "+1", 1),
        (read_number, ".5", 0.5),
        (read_number, "−1", -1),
        (read_number, " 0,8\n", 0.8),
        (read_number, "0,800", 0.8),
        (read_number, "１２", 12),
        (read_number, "1e-3", 0.001),
        (read_whole, "20 000", 20_000),
        (read_whole, "1,000,000", 1_000_000),
        (read_length, "200PX", 200),
        (read_length, "200\u00a0px", 200),
        (read_angle, "90deg", 90),
        (read_angle, "0.25turn", 90),
        (read_angle, "90°", 90),
        (read_angle, "1rad", math.degrees(1)),
        (read_flag, "", True),
        (read_flag, "False", False),
        (read_flag, "0", False),
        (read_names, " Attract,\t\u00a0SWIRL\r\n", ("attract", "swirl")),
        (read_color, "RebeccaPurple", (102, 51, 153)),
        (read_color, "#F80", (255, 136, 0)),
        (read_color, "rgb(100% 0% 20% / 0.5)", (255, 0, 51)),
        (read_color, "hsl(120deg, 100%, 25%)", (0, 128, 0)),
        (read_colors, "red, rgb(0, 0, 255)", ((255, 0, 0), (0, 0, 255))),
    ],
)
def test_values_are_read_as_people_type_them(read, typed, value):
    assert read(typed) == value


@pytest.mark.parametrize(
    ("read", "typed", "message"),
    [
        (read_number, "1,000", "ambiguous; write 1000 or 1$"),
        (read_whole, "2.000", "ambiguous"),
        (read_number, "NaN", "not a number"),
        (read_number, "1e999", "too large"),
        (read_length, "2em", 'unit "em"; use px'),
        (read_flag, "maybe", "neither"),
        (read_color, "oragne", 'did you mean "orange"'),
        (read_number, "1" * 3000, "limit"),
    ],
)
def test_a_bad_value_names_its_cause(read, typed, message):
    with pytest.raises(PyfieldError, match=message):
        read(typed)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_float_survives_being_written(number):
    assert read_number(repr(number)) == number


@given(st.text() | st.text("0123456789.,e+-_' pxdeg%#()rgbhsl"))
def test_any_text_gives_a_value_or_our_error(text):
    for read in (read_number, read_whole, read_length, read_angle, read_flag, read_color):
        try:
            value = read(text)
        except PyfieldError:
            continue
        assert all(map(math.isfinite, value if isinstance(value, tuple) else [value]))
