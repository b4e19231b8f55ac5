"""Whatever the worker reads without Python, Python reads alike and without a warning."""

import json
import random
import struct
from itertools import pairwise

import numpy as np
import pytest

from pyfield.browser.options import ENGINE_OPTIONS, OPTIONS, TAG_ONLY, PageOptions
from pyfield.distribution.precompile import Precompiler
from pyfield.field.attributes import GENERAL, read_settings
from pyfield.markup.attributes import as_keyword
from tests.host.node import in_node

WORDS = """0 1 -1 2 0.5 .5 1. 1,5 007 12 90px 45deg 1e3 250000 250001 99999999 50% -0 true false
none auto #f80 #ff8800 #ff88 rgb(1,2,3) rgb(300,0,0) red star Star A ❄ url(a.png) viridis trails
snow speed species follow bounce wells above page burst repel repell""".split()  # noqa: SIM905
READ = """return given.cases.map((one) => {
  try { return { value: READER }; } catch (error) {
    if (error.constructor.name !== "NeedsPython") throw error;
    return null;
  }
});"""


@pytest.fixture(scope="module")
def index():
    file = Precompiler().file()
    return json.loads(file[4 : 4 + struct.unpack_from("<I", file)[0]])


def values():
    chance = random.Random(1)
    return [
        "",
        *WORDS,
        *(" ".join(chance.choices(WORDS[:14] + WORDS[22:34], k=2)) for _ in range(80)),
    ]


def accepted(module, reader, cases, index):
    found = in_node(module, READ.replace("READER", reader), {"cases": cases, "index": index})
    return [(case, read["value"]) for case, read in zip(cases, found, strict=True) if read]


def test_options(index):
    cases = [
        [name, value] for name in index["options"] if name != "background" for value in values()
    ]
    found = accepted("precompiled/plain.js", "readOption(...one, given.index)", cases, index)
    assert len(found) > 200
    for (name, text), value in found:
        options = PageOptions()
        assert options.read_markup({name: text}) == [], (name, text)
        if name in ENGINE_OPTIONS and name != "count":
            expected = getattr(options.open_field(1, 1).options, as_keyword(name))
            assert np.array_equal(value, expected), (name, text)


def test_bodies(index):
    names = [*index["standard"], "when", "affects", "color", "hot", "feedback", "origin"]
    cases = [
        {"body": force, name.replace("_", "-"): value}
        for force, facts in index["forces"].items()
        if force[0] != "$"
        for name in (*facts["params"], *names * (force == "attract"))
        for value in ["", *WORDS[:24]]
    ]
    found = accepted("precompiled/body.js", "readSettings(one, given.index)", cases, index)
    assert len(found) > 500
    for markup, read in found:
        settings, problems = read_settings({as_keyword(k): v for k, v in markup.items()})
        if not read["hasUnknown"]:
            assert not problems, markup
            for name, value in read["stacks"][0][0]["values"].items():
                assert settings.stacks[0][0].values[name] == pytest.approx(value), markup


def misspellings(names):
    """Each name with one letter dropped, doubled, changed or swapped with the next."""
    return sorted(
        {
            name[:i] + letters + name[i + 2 :]
            for name in names
            for i, (a, b) in enumerate(pairwise(name))
            for letters in (a, b, a + a + b, "x" + b, b + a)
        }
    )


def test_a_bodys_attribute_is_misspelt_whenever_python_says_so(index):
    names = [*GENERAL, *index["standard"], *index["forces"]["sink"]["params"]]
    cases = [{"body": "sink", name.replace("_", "-"): "1"} for name in misspellings(names)]
    found = accepted("precompiled/body.js", "readSettings(one, given.index)", cases, index)
    warned = [
        (markup, read["isMisspelt"])
        for markup, read in found
        if read_settings({as_keyword(k): v for k, v in markup.items()})[1]
    ]
    assert len(warned) > 100
    assert [markup for markup, is_noticed in warned if not is_noticed] == []


def test_an_option_is_a_near_miss_whenever_python_says_so(index):
    known = [*index["options"], *index["tagOnly"]]
    names = [name for name in misspellings([*OPTIONS, *TAG_ONLY]) if name not in known]
    warned = [[name, known] for name in names if PageOptions().read_markup({name: "1"})]
    found = accepted("precompiled/plain.js", "isNearMiss(...one, 0.8)", warned, None)
    assert len(found) > 300
    assert [name for (name, _), is_noticed in found if not is_noticed] == []
