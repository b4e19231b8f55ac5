import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyfield.formulas import Condition, FormulaError, formula

AT = {"t": 1.5, "x": 2.0, "y": -3.0, "z": 0.5, "vx": 4.0, "vy": 5.0, "vz": 6.0}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2*cos(t)", 2 * math.cos(1.5)),
        ("vx + vy*vz - z/x", 33.75),
        ("-x^2", -4),
        ("-x**2", -4),
        ("2^3^2", 512),
        ("2^-x", 0.25),
        ("x - -y", -1),
        ("8/2/2 - 1 - 1", 0),
        ("y % 2", 1),
        ("2t", 3),
        ("3(x+1)", 9),
        ("(x+1)(x-1)", 3),
        ("2x^2", 8),
        ("1/2 t^2", 1.125),
        ("2sin(t)cos(t)", math.sin(3)),
        ("1e-3", 0.001),
        ("1E3 + .5 + 2.", 1002.5),
        ("2e", 2 * math.e),
        ("2e-x", 2 * math.e - 2),
        ("2exp(z)", 2 * math.exp(0.5)),
        ("\u22122\u00d7x\u00b7π", -4 * math.pi),
        ("2πt", 3 * math.pi),
        ("x² + y³ ÷ 9", 1),
        ("10² + 2⁻¹ + x¹⁰", 1124.5),
        ("sin(30°) + cos(2*30°)", 1),
        ("\ufeff SIN( T )\u00a0+\r\n\tPi", math.sin(1.5) + math.pi),
        ("Math.sin(t) * np.cos(t) + Math.PI", math.sin(3) / 2 + math.pi),
        ("np.arctan2(y, x)", math.atan2(-3, 2)),
        ("log(e) + ln(e^2)", 3),
        ("min(x, y, z) + max(0,5)", 2),
        ("hypot(y, vx) + pow(x, 3)", 13),
        ("floor(-z) + ceil(z) + sign(y) + abs(y)", 2),
        ("round(2.5) + 10round(-z)", -7),
        ("0,5*x", 1),
        ("r^2 + v v", 13.25 + 77),
        (7, 7),
    ],
)
def test_value(text, expected):
    assert formula(text)(**AT) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    "name",
    ["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "sqrt", "exp", "log"],
)
def test_function(name):
    assert formula(f"{name}(z)")(z=0.5) == pytest.approx(getattr(math, name)(0.5))


def test_arrays_broadcast():
    x = np.arange(3)
    assert formula("x + t")(x=x, t=1).tolist() == [1, 2, 3]
    assert formula("4")(x=x).tolist() == [4, 4, 4]


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("", 1, "expected a number"),
        ("2 + * 3", 5, 'expected a number, a name or "(", found "*"'),
        ("2*(x+1", 7, "bracket at column 3"),
        ("x)", 2, "expected an operator"),
        ("2 3", 3, "expected an operator"),
        ("1.2.3", 4, "expected an operator"),
        ("sin t", 5, 'expected "(" after "sin"'),
        ("log(100,10)", 8, "log takes 1 argument"),
        ("cos(22,5°)", 7, "written as 22.5"),
        ("20cos45°", 3, '"cos(45°)"'),
        ("20 sin 22.5°", 8, "sin(22.5°)"),
        ("atan2(x)", 8, "atan2 takes 2"),
        ("1,000*x", 1, "ambiguous"),
        ("x + sqr(2)", 5, 'did you mean "sqrt"'),
        ("3sin(2πt/T)", 10, '"T" would be read as "t"'),
        ("E e^x", 1, '"E" would be read as "e"'),
        ("xy", 1, '"x*y"'),
        ("speed", 1, "not a known name"),
        ("x < 1", 3, "expected an operator"),
        ('__import__("os")', 1, '"__import__" is not a known name'),
        ("1 + x.__class__", 5, '"x.__class__" is attribute access'),
        ("np.load(x)", 1, '"np.load" is not a known name'),
        ("lambda: 1", 1, '"lambda"'),
        ("x[0]", 2, '"["'),
    ],
)
def test_mistake_names_its_column(text, column, words):
    with pytest.raises(FormulaError) as caught:
        formula(text)
    assert caught.value.column == column
    assert str(caught.value).startswith(f"column {column}: ")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("e^-2t", "e⁻²·t"),
        ("e^-t x", "(e^(-t))·x"),
        ("t/2π", "(t/2)·π"),
        ("t/(2π)", "t/(2·π)"),
        ("max(0,5t,1)", "max(0, 5·t, 1)"),
        ("0,5t", "0.5·t"),
        ("log(t)", "ln(t)"),
        ("-x^2 - (y - -z)", "-x² - (y - (-z))"),
        ("(-x)^2", "(-x)²"),
        ("-kx/m", "-k·x/m"),
        ("Asin(2πt/T) + asin(T)", "A·sin(2·π·t/T) + asin(T)"),
        ("kvx^2 + v₀ + ωt", "k·vx² + v0 + ω·t"),
    ],
)
def test_reading_leaves_no_doubt(text, reading):
    constants = dict.fromkeys(["k", "m", "A", "T", "v0", "ω"], 1)
    assert formula(text, constants).reading == reading.replace("-", "\N{MINUS SIGN}")


@pytest.mark.parametrize(
    ("text", "words"),
    [("2/T", "read as t"), ("log(t)", "natural"), ("cos(45)", "radians"), ("Asin(t)", "inverse")],
)
def test_likely_surprise_gets_a_note(text, words):
    assert words in formula(text).notes[0]


def test_r_and_v_are_lengths_unless_a_constant_has_the_name():
    assert formula("-kv + r", {"k": 2})(x=3, y=4, vz=-1) == 3
    assert formula("-kv + r", {"k": 2, "r": 7, "v": 3})(x=3, y=4, vz=-1) == 1


def test_constants_keep_their_case():
    assert formula("3sin(2πt/T) - Mm", {"T": 6, "M": 5, "m": 2})(t=1.5) == pytest.approx(-7)


@pytest.mark.parametrize(
    ("text", "constant"),
    [
        ("-kx", "k"),
        ("mg", "g"),
        ("v0 t", "v0"),
        ("omega t", "omega"),
        ("t/T", "T"),
        ("sinn", None),
        ("x/R", "R"),
        ("-bv", "b"),
        ("5 lb", None),
    ],
)
def test_mistake_names_the_constant_that_would_mend_it(text, constant):
    with pytest.raises(FormulaError) as caught:
        formula(text, {"m": 1})
    assert caught.value.constant == constant


@pytest.mark.filterwarnings("ignore:the formula")
def test_reading_means_what_the_formula_means():
    pieces = "( ) + - - * / % ^ x t e π 2 0,5 sin( ² ⁻¹ °"
    choices, rng = pieces.split(), random.Random(1)
    checked = 0
    for _ in range(8000):
        try:
            parsed = formula(" ".join(rng.choices(choices, k=rng.randint(3, 7))))
        except FormulaError:
            continue
        checked += 1
        assert formula(parsed.reading).graph is parsed.graph, parsed
    assert checked > 300


def test_unknown_variable_is_refused():
    with pytest.raises(ValueError, match='no "tt"'):
        formula("t")(tt=1)


@pytest.mark.parametrize("text", ["1/x", "sqrt(x-1)", "9^9^9^9", "1e999", "(-8)^0.5", "1 % x"])
def test_not_finite_counts_as_zero_and_is_reported_once(text):
    parsed = formula(text)
    with pytest.warns(RuntimeWarning, match="counts as 0") as warned:
        assert [parsed(x=0), parsed(x=0)] == [0, 0]
    assert len(warned) == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(" * 10_000, "2,000 characters"),
        ("1+" * 500_000, "2,000 characters"),
        ("(" * 51 + "1" + ")" * 51, "50 levels"),
        ("sin(" * 400, "50 levels"),
        ("x^" * 900 + "x", "50 levels"),
    ],
    ids=range(5),
)
def test_limits(text, words):
    with pytest.raises(FormulaError, match=words):
        formula(text)


def test_longest_and_deepest_formulas_work():
    assert formula("+".join("x" * 1000))(x=1) == 1000
    assert formula("-" * 1999 + "x")(x=1) == -1
    assert formula("(" * 50 + "x" + ")" * 50)(x=1) == 1
    assert Condition("(" * 50 + "x > 0" + ")" * 50).relations == ["greater"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x", "expected a comparison"),
        ("x and y > 0", "expected a comparison"),
        ("x > 0 or", "expected a number"),
        ("(x > 0) + 1 > 2", "found a comparison"),
        ("sin((x > 0)) > 0", "found a comparison"),
    ],
)
def test_mistake_in_a_condition(text, words):
    with pytest.raises(FormulaError, match=words):
        Condition(text)


def test_and_binds_tighter_than_or():
    assert Condition("x > 0 or y > 0 and z > 0").holds([True, False, False])
    assert not Condition("(x > 0 || y > 0) && z > 0").holds([True, False, False])


def _join(left, symbol, right):
    apply = {"+": float.__add__, "-": float.__sub__, "*": float.__mul__}[symbol]
    return f"({left[0]} {symbol} {right[0]})", apply(left[1], right[1])


EXPRESSIONS = st.recursive(
    st.sampled_from(list(AT.items())) | st.floats(0, 100).map(lambda x: (repr(abs(x)), x)),
    lambda inner: (
        st.builds(_join, inner, st.sampled_from("+-*"), inner)
        | inner.map(lambda e: (f"-{e[0]}", -e[1]))
        | inner.map(lambda e: (f"abs({e[0]})", abs(e[1])))
    ),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(EXPRESSIONS)
def test_agrees_with_float_arithmetic(expression):
    text, expected = expression
    assert formula(text)(**AT) == expected


def _value_or_our_error(text):
    for parse in (Condition, lambda text: formula(text)(**AT)):
        try:
            result = parse(text)
        except FormulaError as error:
            sound = 1 <= error.column <= len(text) + 1
        else:
            sound = isinstance(result, Condition) or math.isfinite(result)
        assert sound, text


@pytest.mark.filterwarnings("ignore:the formula")
@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text(max_size=30))
def test_any_text_gives_a_value_or_our_error(text):
    _value_or_our_error(text)


@pytest.mark.filterwarnings("ignore:the formula")
def test_fuzzed_tokens_give_a_value_or_our_error():
    pieces = "( ( ) ) , . + - * / % ^ ** x t e pi 0 9 1e308 2,5 sin( max( round( np. < = and or ² π"
    choices, rng = [*pieces.split(), " "], random.Random(1)
    for _ in range(10_000):
        _value_or_our_error("".join(rng.choices(choices, k=rng.randint(1, 9))))
