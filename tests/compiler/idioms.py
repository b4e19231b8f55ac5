"""Ordinary Python in a law, as scripts that declare `law(p, body)`.

A script may define `between(step)`, which runs before each step, and `seen()`, which gives what
the law left behind. The body has the parameters `mode` (1) and `k` (0.1).
"""

import textwrap

PRELUDE = "import math\nimport numpy as np\nfrom pyfield import *\n"


def law(lines, before="", after=""):
    """A last line that is an expression is the push along x."""
    *statements, last = textwrap.dedent(lines).strip().split("\n")
    ending = last if last.lstrip().startswith("return") else f"return {last}, 0"
    body = textwrap.indent("\n".join([*statements, ending]), "    ")
    return (
        f"{PRELUDE}{textwrap.dedent(before)}\ndef law(p, body):\n{body}\n{textwrap.dedent(after)}"
    )


def switching(lines, before, assignment):
    """The assignment sets what the law reads to 1 for one step only, and to 0 otherwise."""
    return law(lines, before, f"def between(step):\n    v = float(step == 2)\n    {assignment}")


def leaving(lines, before, state):
    return law(lines, before, f"def seen(): return {state}")


SETTINGS = "class Settings:\n    gain = 0.0\n    def scaled(self, x): return self.gain * x\n"

COMPILED = {
    "np.interp": law("np.interp(p.dx, [-90, 0, 0, 40], [1, -2, body.k, 0.5], right=3)"),
    "np.interp in arrays": law("np.interp(p.d, xp, xp**2 / 1e4)", "xp = np.linspace(20, 150, 9)"),
    "np.select": law("np.select([p.d < 50, p.dx > 0, p.dy > 0], [1, p.w, body.k], -0.5)"),
    "np.select of integers": law("np.select([p.d < 50, p.dx > 0], [3, 2]) // 2"),
    "np.stack": law("return p.w * np.stack([p.ux, p.uy]) / 2 + body.k"),
    "np.stack across": law(
        "v = np.stack((p.dx, p.dy))\nx = v[0]\nv /= np.linalg.norm(v, axis=0)\n"
        "return np.where(p.dx > 0, v, x) * np.sum(v * v, axis=0) + v.max(axis=0)"
    ),
    "in place through a loop": law(
        "fx, fy = p.dx, p.dy\nfor c in (fx, fy): c *= 0.01\nreturn fx, fy"
    ),
    "in place in a helper": law("f = p.dx\nhalve(f)\nf / 100", "def halve(a): a /= 2"),
    "in place on a scalar": law("a = body.k\nb = a\nb *= 3\na + b"),
    "in place on no dimension": law("a = np.where(body.k > 0, 1.0, 2.0)\nb = a\nb *= 3\na"),
    "in place on a mask": law("m = p.dx > 0\nn = m\nn &= p.dy > 0\nm"),
    "a copy is apart": law("a = p.w\nb, c, d = a.copy(), +a, np.copy(a)\na *= 0\nb + c + d"),
    "a column read again": law("a = p.w\na *= 0\np.w"),
    "no copy in astype": law("a = p.w\nb = a.astype('f4', copy=False)\nb += 1\na"),
    "an accumulator": law("a, b = np.zeros_like(p.x), np.zeros_like(p.x)\na += p.w\na + b"),
    "out": law("a = p.dx\nnp.clip(a, -1, 1, out=a)\nnp.multiply(a, 2, a)\na"),
    "clip": law("p.ux.clip(0) + np.clip(p.uy, max=0) + np.clip(p.w, a_min=0.5, a_max=None)"),
    "out and where": law("np.divide(1, p.dx, out=np.ones_like(p.x), where=p.dx > 9)"),
    "isinstance": law(
        "isinstance(p.x, np.ndarray) + 2 * isinstance(body.k, np.floating)"
        " + 4 * isinstance(body.k, float) + isinstance(body.k, numbers.Real) / 2"
        " + isinstance(body.k, Iterable) / 4",
        "import numbers\nfrom collections.abc import Iterable",
    ),
    "isscalar and ndim": law("np.isscalar(body.k) + 2 * np.isscalar(p.x) + np.ndim(p.x) / 4"),
    "hasattr": law("hasattr(p.x, '__len__') + 2 * hasattr(body.k, '__len__') + hasattr(p.x, 'no')"),
    "a default for getattr": law("getattr(body, 'absent', 0.5) * p.w"),
    "a dtype": law("(p.x.dtype == np.float32) + 2 * ((p.x > 0).dtype.kind == 'b')"),
    "masks added": law("(p.dx > 0) + (p.dy > 0)"),
    "masks counted": law("(p.dx > 0).astype(int) + (p.dy > 0) + 1 * (p.vx > 0)"),
    "masks summed": law("sum([p.dx > 0, p.dy > 0]) - (p.vx > 0).astype(float)"),
    "a mask and a bool": law("(p.dx > 0) + True"),
    "masks like": law("np.full_like(p.dx > 0, 0.5) + np.ones_like(p.x, dtype=bool)"),
    "a whole number": law("(p.dx / 30).astype(int) % 3 - 1"),
    "no minus zero": law("np.copysign(1, (p.dx / 900).astype(int))"),
    "a fill that truncates": law("np.full_like(np.where(p.dx > 0, 1, 2), 2.7)"),
    "whole division": law("np.where(p.dx > 0, 7, -7) // 2 + divmod(p.dx, 70)[0]"),
    "promotion": law("np.sqrt(2) * p.w + np.where(p.dx > 0, 0.5, 0.25)"),
    "a weak float": law("(body.k == 0.1) + 2 * (body.k > 0.1)"),
    "a strong float": law(
        "c = np.float64(0.1)\n(body.k == c) + 2 * (body.k > c) + 4 * (c >= body.k)"
    ),
    "nan_to_num": law("np.nan_to_num(np.log(np.floor(p.dx / 99)), nan=1, neginf=2)"),
    "constants and helpers": law(
        "sum(a * wave(p.d, n) for a, n in TERMS) * TABLE['gain'] * math.pi * LEVELS[1]",
        """
        TERMS, TABLE, LEVELS = ((0.1, 1), (0.2, 2)), {"gain": 0.5}, np.array([1, 2], "f4")
        def wave(d, n, scale=40): return np.sin(n * d / scale)
        """,
    ),
    "imports inside": law("import numpy as xp\nfrom math import tau\nxp.sin(tau * p.random())"),
    "imported names": law("where(p.dx > 0, sin(p.d), pi)", "from numpy import pi, sin, where"),
    "a closure of its own": law(
        "total = 0\ndef add(a):\n    nonlocal total\n    total += a\nadd(p.w)\nadd(1)\ntotal"
    ),
    "containers of its own": law("a = {'w': [p.w]}\na['w'].append(p.ux)\nsum(a['w'])"),
    "classes": law(
        "Pair(p.w, 1).a * Tuning().gain * FROZEN.gain * Way.UP.value * (Way.UP in Way)",
        """
        import dataclasses, enum, typing
        class Pair(typing.NamedTuple):
            a: float
            b: float
        @dataclasses.dataclass(frozen=True)
        class Tuning:
            gain: float = 0.5
        class Way(enum.IntEnum):
            UP = -1
        FROZEN = Tuning(2)
        """,
    ),
    "functools": law(
        "functools.reduce(operator.add, map(half, (p.w, p.ux)))",
        "import functools, operator\nhalf = functools.partial(np.multiply, 0.5)",
    ),
    "other forces": law(
        "calm(p, body)[0] + (catalog()['repel'](p, body) is None)",
        "@force\ndef calm(p, body): return p.w, 0",
    ),
    "a field's width": law("other.width / 900", "other = Field(count=0)"),
    "errstate": law("with np.errstate(divide='ignore'):\n    a = 1 / p.d\na"),
    "an equal value assigned": law(
        "gain", after="def between(step):\n    global gain\n    gain = step * 0 + 0.5\nbetween(0)"
    ),
    "another attribute changes": switching(
        "s.gain", SETTINGS + "s = Settings()\ns.gain = 1", "s.other = v"
    ),
}

# Each with a part of the reason that users are given.
IN_NUMPY = {
    "np.stack as a whole": (law("np.stack([p.ux, p.w]).sum() / 9"), "whole array"),
    "np.stack side by side": (law("np.stack([p.ux, p.w], axis=-1)[:, 0]"), "np.stack"),
    "np.interp round": (law("np.interp(p.d, [0, 9], [1, 2], period=20)"), "np.interp"),
    "a dict lookup": (law("{1: -1, 2: 1}.get(body.mode, 0)"), "dict"),
    "in a set": (law("body.mode in {1, 2}"), "set"),
    "in a tuple": (law("body.mode in (1, 2)"), "branches"),
    "match": (law("a = 0\nmatch body.mode:\n    case 1: a = 1\na"), "branches"),
    "a swallowed method": (law("try: m = p.w.mean()\nexcept Exception: m = 0\nm"), ".mean"),
    "a swallowed branch": (law("try: m = max(body.k, 0)\nexcept: m = 5\nm"), "branches"),
    "a swallowed keyword": (
        law("try: m = np.add(p.w, 1, dtype='f4')\nexcept TypeError: m = 0\nm"),
        "dtype",
    ),
    "a call that numpy rejects": (
        law("try: m = np.clip(p.w, 0, 1, nonesuch=0)\nexcept TypeError: m = 1\nm"),
        "np.clip",
    ),
    "a swallowed round": (
        law("try: m = round(body.mode)\nexcept TypeError: m = 0\nm"),
        "plain number",
    ),
    "a method that is there": (law("hasattr(p.x, 'mean')"), ".mean"),
    "a size": (law("getattr(p.x, 'size', 1) / 100"), ".size"),
    "type": (law("type(p.x) is np.ndarray"), "type"),
    "str": (law("str(body.mode) == '1.0'"), "text"),
    "format": (law("len(f'{body.k:.2f}')"), "text"),
    "print": (
        leaving("print('step', file=out)\n1", "import io\nout = io.StringIO()", "out.getvalue()"),
        "",
    ),
    "errors raised by numpy": (
        law(
            "try:\n    with np.errstate(all='raise'): a = np.sqrt(p.dx)\n"
            "except FloatingPointError: a = 1\na"
        ),
        "raise errors",
    ),
    "uint8": (law("abs(p.x).astype(np.uint8) / 255"), "uint8"),
    "wrapping around": (law("((p.dx > 0).astype(np.uint8) - 1) / 255"), "wrap"),
    "large integers": (law("(p.x.astype(int) * 1000003 + 1) % 2"), "outgrow"),
    "a builtin": (
        switching("GAIN", "import builtins; builtins.GAIN = 0", "builtins.GAIN = v"),
        "GAIN",
    ),
    "bits": (law("p.x.astype(int) & 1"), "integers"),
    "an integer divided by 0": (law("3 // (p.dx > 0).astype(int)"), "may be 0"),
    "float64": (law("(p.w.astype(np.float64) + 1e9) - 1e9"), "float64"),
    "float64 by promotion": (law("(p.w + np.float64(1e9)) - 1e9"), "float64"),
    "float16": (law("np.exp(p.dx > 0)"), "float16"),
    "complex": (law("abs(p.ux + 1j)"), "complex"),
    "a first time": (
        leaving("global t0\nif t0 is None: t0 = body.t\nbody.t - t0", "t0 = None", "t0"),
        'changes the global "t0"',
    ),
    "a phase": (
        leaving("global phase\nphase += 0.1 * body.strength\nphase", "phase = 0", "phase"),
        'changes the global "phase"',
    ),
    "a nonlocal": (
        law(
            "count()",
            """
            def counter(n=0):
                def count():
                    nonlocal n
                    n += 0.1
                    return n
                return count
            count = counter()""",
        ),
        'nonlocal "n"',
    ),
    "a list": (leaving("log.append(body.t)\nlen(log) / 9", "log = []", "log"), 'changes "log"'),
    "a nested dict": (
        leaving("s['a'].setdefault('t', body.k)", "s = {'a': {}}", "s"),
        'changes "s"',
    ),
    "an attribute": (
        leaving("s.gain += body.k\ns.gain", SETTINGS + "s = Settings()", "vars(s)"),
        "changes",
    ),
    "a class attribute": (
        leaving("Settings.gain += 0.1\nSettings.gain", SETTINGS, "Settings.gain"),
        "changes",
    ),
    "a slot": (
        leaving("s.t = body.t\n1", "class S: __slots__ = ('t',)\ns = S()", "getattr(s, 't', None)"),
        "changes",
    ),
    "a function's attribute": (
        leaving("f.n += 0.1\nf.n", "def f(): pass\nf.n = 0", "f.n"),
        "changes",
    ),
    "a default argument": (
        law("f()", "def f(calls=[]):\n    calls.append(1)\n    return len(calls) / 9"),
        '"calls"',
    ),
    "an array element": (leaving("a[0] += 0.1\na[0]", "a = np.zeros(2)", "a"), 'changes "a"'),
    "a write before a refusal": (leaving("log.append(1)\np.w.mean()", "log = []", "log"), ".mean"),
    "globals()": (leaving("globals()['n'] += 0.1\nn", "n = 0", "n"), "globals"),
    "an iterator": (law("next(n) / 9", "import itertools\nn = itertools.count()"), '"n"'),
    "a generator": (law("next(n)", "n = (i / 9 for i in range(99))"), '"n"'),
    "a cache": (
        law(
            "f()[0].append(1)\nlen(f()[0]) / 9",
            "import functools\nf = functools.cache(lambda: [[]])",
        ),
        '"f"',
    ),
    "random": (law("random.random()", "import random\nrandom.seed(1)"), "random.random"),
    "an imported random": (law("uniform(0, 1)", "from random import *\nseed(1)"), "uniform"),
    "numpy's random": (law("np.random.rand()", "np.random.seed(1)"), "np.random"),
    "numpy's generator": (law("rng.random()", "rng = np.random.default_rng(1)"), "rng"),
    "a clock": (law("time.time() > 0", "import time"), "time.time"),
    "a clock imported inside": (law("from time import monotonic as now\nnow() > 0"), "monotonic"),
    "a date": (law("datetime.now().year > 0", "from datetime import datetime"), "datetime"),
    "a field": (
        law(
            "other.count / 9",
            "other = Field(count=0)",
            "def between(step): other.add_particles(1, 1)",
        ),
        "other",
    ),
    "a field's particles": (law("len(other.particles.x) / 9", "other = Field(count=9)"), "other"),
    "a global": (switching("gain", "gain = 0.0", "global gain; gain = v"), '"gain", which changes'),
    "a helper's global": (
        switching("f()", "gain = 0.0\nf = lambda: gain", "global gain; gain = v"),
        '"gain"',
    ),
    "a helper replaced": (switching("f()", "f = lambda: 0", "global f; f = lambda: v"), '"f"'),
    "a dict's value": (switching("d['a'][0]", "d = {'a': [0.0]}", "d['a'][0] = v"), '"d"'),
    "an object's attribute": (
        switching("s.gain", SETTINGS + "s = Settings()", "s.gain = v"),
        '"s.gain"',
    ),
    "a method's class": (
        switching("s.scaled(p.w)", SETTINGS + "s = Settings()", "Settings.gain = v"),
        '"s"',
    ),
    "a property": (
        switching(
            "s.now",
            "g = [0.0]\nclass S:\n    now = property(lambda self: g[0])\ns = S()",
            "g[0] = v",
        ),
        '"g"',
    ),
    "a module's attribute": (
        switching("m.gain", "import types\nm = types.ModuleType('m')\nm.gain = 0.0", "m.gain = v"),
        '"m.gain"',
    ),
    "an array of no dimension": (switching("a * p.w", "a = np.array(0.0)", "a[...] = v"), '"a"'),
    "a view of an array": (switching("b[0]", "a = np.zeros(3)\nb = a[1:]", "a[1] = v"), '"b"'),
    "a force that it calls": (
        switching(
            "gusty(p, body)[0]", "g = [0.0]\n@force\ndef gusty(p, body): return g[0], 0", "g[0] = v"
        ),
        '"g"',
    ),
    "a force from the catalog": (
        switching(
            "catalog()['gusty'](p, body)[0]",
            "g = [0.0]\n@force\ndef gusty(p, body): return g[0], 0",
            "g[0] = v",
        ),
        '"gusty"',
    ),
}

# Each is true. `n` is 1 in a way that the compiler cannot know.
EXACT = """np.cos(0 * n) == 1; np.cos(np.pi * n) == -1; np.cos(2 * np.pi * n) == 1
np.sin(0 * n) == 0; np.sin(np.pi / 2 * n) == 1; np.tan(np.pi / 4 * n) == 1
np.exp(0 * n) == 1; np.log(n) == 0
np.log2(8192 * n) == 13; np.log10(1000 * n) == 3; np.log10(1e7 * n) == 7; np.exp2(13 * n) == 8192
10 ** (3 * n) == 1000; (3 * n) ** (4 * n) == 81; (-2 * n) ** (3 * n) == -8; (9 * n) ** 1.5 == 27
(10 * n) ** -2 == 0.01; (81 * n) ** 0.25 == 3; (2 * n) ** 20 == 1048576; np.cbrt(-125 * n) == -5
np.hypot(20 * n, 21) == 29; np.arccos(n) == 0; np.arcsin(n) == np.pi / 2
np.arctan2(n, n) == np.pi / 4; np.arctan2(0, -n) == np.pi; np.degrees(np.pi * n) == 180
np.radians(180 * n) == np.pi; np.cosh(0 * n) == 1; np.tanh(30 * n) == 1; n ** 1.4 == 1
abs(np.cos(p.dx * 1e-5)) <= 1; np.cosh(p.dx * 1e-6) >= 1""".replace("\n", "; ").split("; ")
COMPILED |= {fact: law(f"n = body.mode + 0 * p.x\nnp.where({fact}, 1, -1)") for fact in EXACT}
