import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyfield.errors import PyfieldError
from pyfield.markup.shapes import read_shapes

FAMILY, THUMB, KEYCAP = "👩\u200d👩\u200d👧", "👍\U0001f3fd", "1\ufe0f\u20e3"
DATA = "data:image/svg+xml,<svg fill='rgb(1, 2, 3)'>" + "x" * 5000


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (" Star,CIRCLE ;\n strip\u00a0star", ["star", "circle", "strip", "star"]),
        (["star", "heart leaf", 7], ["star", "heart", "leaf", "7"]),
        ("""["star", 'A']""", ["star", "A"]),
        ("stars Hearts leaves snow", ["star", "heart", "leaf", "snowflake"]),
        (f"🎉{FAMILY}{THUMB}❤\ufe0f{KEYCAP}", ["🎉", FAMILY, THUMB, "❤\ufe0f", KEYCAP]),
        ("🇫🇷🇩🇪★☆", ["🇫🇷", "🇩🇪", "★", "☆"]),
        ("A a Hi e\u0301 C++ 福 ²", ["A", "a", "Hi", "é", "C++", "福", "²"]),
        ("'Thank you' “stare”", ['"Thank you"', '"stare"']),
        ("Love Start Hello", ["Love", "Start", "Hello"]),
        ("URL( 'A b.PNG' ),url(Logo (1).png)", ['url("A b.PNG")', 'url("Logo (1).png")']),
        ("/img/Logo.svg", ['url("/img/Logo.svg")']),
        (f'url("{DATA}") star', [f'url("{DATA}")', "star"]),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_shapes_as_people_type_them(typed, expected):
    assert read_shapes(typed) == tuple(expected)
    assert read_shapes(expected) == tuple(expected)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("star cirle", 'did you mean "circle"'),
        ("Sqaure", 'did you mean "square"'),
        ("strar", 'did you mean "star"'),
        (" , ", "no shape"),
        (None, "not a shape"),
        ("url()", "needs the address"),
        ("url(a.png", "closing bracket"),
        ("🎉" * 2000, "limit of 64"),
        ("star " * 400, "limit of 64"),
        ("x" * 2000, "limit of 32"),
        ("url(" * 40_000, "closing bracket"),
        ("x" * 300_000, "limit of 200,000"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_mistake_is_named(typed, message):
    with pytest.raises(PyfieldError, match=message):
        read_shapes(typed)


PIECES = [
    *"aB1 ,;\"'“”()[].\n\u200d\ufe0f\u0301\ud83d★🎉🇫",
    "url(",
    "star",
    "stra",
    ".png",
    "data:",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_reading_a_result_again_changes_nothing(typed):
    try:
        shapes = read_shapes(typed)
    except PyfieldError:
        return
    assert read_shapes(shapes) == shapes
