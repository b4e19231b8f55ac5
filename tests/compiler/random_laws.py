"""Seeded laws that mix aliases, writes in place, masks, integers and scalars.

Their numbers are short binary fractions, so that rounding cannot grow into a different answer.
"""

from random import Random
from types import SimpleNamespace

import numpy as np

from tests.compiler.idioms import law

START = """a, b = np.floor(p.dx / 40), np.rint(p.dy / 30) / 2
c, d, e = p.dx > p.dy, body.mode, np.where(p.dy > 0, 3, -2)"""
END = """a, b, c, d, e = (np.clip(1.0 * each, -1e5, 1e5) for each in (a, b, c, d, e))
return np.sin(a / 2 + b + 2 * c), np.sin(d / 2 + e)"""
NUMBERS = (
    "2",
    "-1",
    "0.5",
    "True",
    "np.float32(3)",
    "np.float64(1.5)",
    "np.uint8(200)",
    "np.int8(-3)",
)
TYPES = ("int", "bool", "float", "np.float32", "np.uint8", "np.int8")
VALUES = (
    *("{v} + {w}", "{v} - {w}", "{n} * {v}", "{v} * {w}", "{v} + {n}", "{n} - {v}", "-{v}", "~{v}"),
    *("{v} > {w}", "{v} == {n}", "{v} & {w}", "{v} | {w}", "{v} ^ {w}", "{v} // 2", "{v} % 3"),
    *("{v}", "{v}", "{v}.copy()", "abs({v})", "{v} ** 2", "{v}.astype({t})", "{v}.astype({t})"),
    *("np.where({v}, {w}, {n})", "np.maximum({v}, {w})", "np.clip({v}, -1, 2)", "np.sign({v})"),
    *("np.full_like({v}, {n})", "np.floor({v})", "np.round({v})", "np.logical_not({v})"),
)
STATEMENTS = (
    *["{u} = {value}"] * 6,
    *("{u} += {value}", "{u} *= {n}", "{u} -= {w}", "{u} |= {w}", "for x in ({v}, {w}): x *= {n}"),
    *("np.add({v}, {w}, out={u})", "np.negative({v}, out={u}, where={w} > 0)"),
    "{u} = {v} if np.isscalar({w}) else {w}",
    "{u} = {v} + ({w}.dtype.kind == 'f') + {w}.dtype.itemsize",
)


def random_statement(random):
    parts = {name: random.choice("abcde") for name in "uvw"}
    parts |= {"n": random.choice(NUMBERS), "t": random.choice(TYPES)}
    return random.choice(STATEMENTS).format(value=random.choice(VALUES).format(**parts), **parts)


def random_law(seed):
    random, ones = Random(seed), np.ones(2, np.float32)
    names = {
        "np": np,
        "p": SimpleNamespace(dx=ones, dy=ones),
        "body": SimpleNamespace(mode=ones[0]),
    }
    exec(START, names)
    lines = []
    while len(lines) < 5:
        line = random_statement(random)
        try:
            with np.errstate(all="ignore"):
                exec(line, names)
            lines.append(line)
        except (TypeError, ValueError, OverflowError):
            # Now and then, what numpy rejects must be rejected alike.
            if random.random() < 0.1:
                lines.append(f"try:\n    {line}\nexcept Exception:\n    a = a + 1")
    return law("\n".join([START, *lines, END]))
