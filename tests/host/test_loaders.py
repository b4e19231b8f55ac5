"""The worker's loader, in Node, gives what Python's gives in numpy."""

import base64
import json
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from pyfield import catalog, describe, force
from pyfield.browser.host import Host
from pyfield.field.options import OPTIONS
from pyfield.render.sketch import Mark, kind_of
from tests.hosting import program_files

SIZE = [400, 300, 1]
RECT = [150, 120, 100, 60]
DRAW = {"blend": 1, "unlessQuiet": False, "views": [[[None, None]]] * 2}
CATALOG = describe()


def job(method=None, *args, steps=0, draw=False, **update):
    found = {"update": {"field": 1, **update}, "steps": steps, "args": args}
    return found | ({"method": method} if method else {}) | ({"draw": DRAW} if draw else {})


def opening(**options):
    return job("open", {}, size=SIZE, options={"count": "150", **options})


def bodies(*markups):
    ids = list(range(1, len(markups) + 1))
    return {
        "order": ids,
        "markup": [[id, markup, False] for id, markup in zip(ids, markups, strict=True)],
        "boxes": [[id, [RECT[0] - 30 * (id - 1), *RECT[1:]], False, None, None] for id in ids],
    }


def in_worker(lists):
    counts = {kind.__name__.lower(): len(kind._field_defaults) for kind in Mark.__args__}
    command = ["node", Path(__file__).with_name("worker_double.js"), program_files()]
    text = json.dumps({"lists": lists, "settings": counts})
    ran = subprocess.run(command, input=text, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr[-2000:]
    return json.loads(ran.stdout)


def in_python(jobs, host=None):
    host, answers = host or Host(None), []
    for one in jobs:
        answers.append(host.work(json.dumps([{k: v for k, v in one.items() if k != "draw"}])))
        if "draw" in one:
            picture = host.fields[1].field.draw()
            marks = [[kind_of(m), *m] for m in picture.marks() if len(m[0])]
            answers[-1]["picture"] = {"marks": marks, "light": picture.light._asdict()}
    return answers


def told(answers, what):
    return [list(item) for answer in answers for item in answer["report"].get(what) or ()]


def assert_close(found, expected, tolerance, what, share=1.0):
    found, expected = np.array(found, float), np.array(expected, float)
    assert found.shape == expected.shape, what
    assert not found.size or (abs(found - expected) <= tolerance).mean() >= share, what


def assert_alike(worker, python):
    assert not worker[-1]["isIncomplete"]
    assert told(worker, "problems") == told(python, "problems")
    assert [e[:2] for e in told(worker, "events")] == [e[:2] for e in told(python, "events")]
    for ours, theirs in zip(worker, python, strict=True):
        assert ours["settings"] == theirs["settings"]
        assert ours["shapes"] == list(theirs["shapes"])
        assert_close(ours["feedback"]["values"], theirs["feedback"]["values"], 2e-3, "feedback")
        for name in ("x", "y", "vx", "vy") if "x" in (ours.get("result") or ()) else ():
            # A particle on the very edge of a range may fall on either side of it.
            assert_close(ours["result"][name], theirs["result"][name], 0.02, name, 0.98)
        if "picture" in theirs:
            assert_same_picture(ours["picture"], theirs["picture"])


def assert_same_picture(ours, theirs):
    assert [mark[0] for mark in ours["marks"]] == [mark[0] for mark in theirs["marks"]]
    for name in ("trail", "bloom", "adds", "step"):
        assert ours["light"][name] == pytest.approx(theirs["light"][name])
    names = {kind.__name__.lower(): kind._fields for kind in Mark.__args__}
    for (kind, *found), (_, *expected) in zip(ours["marks"], theirs["marks"], strict=True):
        for name, a, b in zip(names[kind], found, expected, strict=True):
            if name == "color":
                a, b = (np.array(c, int)[:, None] >> [0, 8, 16] & 255 for c in (a, b))
            # The two find links in different orders, and may sort a large crowd differently.
            if np.ndim(a) and (kind == "segments" or len(a) > 2000):
                a, b = np.sort(a, axis=0), np.sort(b, axis=0)
            is_end = kind == "segments" and name in ("x0", "y0", "x1", "y1", "color")
            tolerance = 150 if is_end else 3 if name == "color" else 0.05
            assert_close(a, b, tolerance, f"{kind}.{name}", 0.97)
        if kind == "segments":
            middles = (np.sort(np.add(m[0], m[2]) + np.add(m[1], m[3])) for m in (found, expected))
            assert_close(*middles, 0.5, "middles", 0.97)


def flag():
    pixels = np.zeros((20, 40, 4), np.uint8)
    pixels[:, :12], pixels[5:15, 20:] = (220, 0, 0, 255), (0, 0, 220, 255)
    return [1, 40, base64.b64encode(pixels.tobytes()).decode(), [0, 0, 1, 1], True]


def run(*jobs, steps=12, **options):
    return [opening(**options), *jobs, job(steps=steps, draw=True), job("snapshot")]


def example(force):
    markups = [{k.removeprefix("data-"): v for k, v in one.items()} for one in force["example"]]
    markups = [one for one in markups if "formula" not in one["body"]] or [{"body": force["name"]}]
    return job(**bodies(*({**one, "feedback": ""} for one in markups)))


SCENES = {
    **{f"force {f['name']}": run(example(f)) for f in CATALOG["forces"] if f["name"] != "formula"},
    **{
        f"bare {name}": run(job(**bodies({"body": name})), formation="none", steps=4)
        for name in ("align", "cohesion", "pressure", "link", "hunt")
    },
    **{
        f"crowd {name}": run(job(**bodies({"body": name})), formation="none", count="3000", steps=1)
        for name in ("align", "cohesion", "hunt")
    },
    **{
        f"preset {one['name']}": run(job(**bodies({"preset": one["name"]})))
        for one in CATALOG["presets"]
    },
    **{f"scenery {one['name']}": run(scenery=one["name"]) for one in CATALOG["sceneries"]},
    **{f"formation {one['name']}": run(formation=one["name"]) for one in CATALOG["formations"]},
    **{
        f"look {one['name']}": run(job(**bodies({"body": "swirl"})), render=one["name"])
        for one in CATALOG["looks"]
    },
    "periodic": run(
        job(**bodies({"body": "cohesion collide diffuse", "range": "400"})),
        edges="periodic",
        formation="none",
        steps=4,
    ),
    "words": run(job(**bodies({"body": "morph"}), shapes=[flag()]), steps=30),
    "mark": run(job(**bodies({"body": "morph", "target": "Heart"}))),
    "modifier beside a preset": run(
        job(**bodies({"body": "resonate spawn", "active": "", "preset": "fountain"}))
    ),
    "sink": run(job(**bodies({"body": "attract sink", "max": "5", "feedback": ""})), steps=40),
    "chapter": run(
        job(steps=5),
        job(chapter=[[-1, {"color": "gold", "count": "60", "shape": "star", "size": "4"}]]),
        job(steps=30, draw=True),
        job(chapter=[[-1, {"count": "200", "seed": "1"}]]),
        steps=80,
    ),
    "confetti": run(job("confetti", {"particleCount": 21, "shapes": "star 🎉"})),
    "cleared": run(job("burst", 200, 150, {"count": 30}), job(steps=2), job("clearBursts")),
    "pointer": run(job(pointer=[200, 150, True], steps=5), pointer="Attract, swirl", parallax="1"),
    "colour by state": run(**{"color-by": "size", "colormap": "Viridis_r", "glow": "off"}),
    "resized": run(job(size=[500, 200, 1], scrolled=[0, 40]), count="auto", anchor="page"),
    "mistakes": run(
        job(**bodies({"body": "atract repel", "strenght": "1", "range": "1,000"})),
        **{"fromation": "wells", "size": "1 2 3"},
    ),
}


@pytest.fixture(scope="module")
def by_the_worker():
    return dict(zip(SCENES, in_worker(list(SCENES.values())), strict=True))


@pytest.mark.parametrize("name", SCENES)
def test_both_loaders_run_a_scene_alike(by_the_worker, name):
    assert_alike(by_the_worker[name], in_python(SCENES[name]))


def test_only_what_python_must_run_waits_for_it():
    waiting = [run(job(**bodies({"body": "formula"}))), run(inspect=""), run(kernels="false")]
    assert [answers[-1]["isIncomplete"] for answers in in_worker(waiting)] == [True] * 3
    assert len(SCENES) > len(catalog())


HANDED_OVER = ["sink", "words", "chapter", "confetti", "force diffuse", "scenery fireworks"]


def taking_over(answer):
    host, markup, state = Host(None), answer["markup"], answer["state"]
    arrays = {name: np.array(bits, np.uint32) for name, bits in state.pop("arrays").items()}
    handover = [job("open", {}, size=SIZE, options=markup["options"]), job("adopt", markup, state)]
    host.work(json.dumps(handover), True, arrays)
    return host


def test_a_built_in_leaves_nothing_behind_when_a_users_force_takes_its_name():
    names = ("spiral", "sink")
    markup = bodies(*({"body": name, "absorb": "200"} for name in names))
    (answers,) = in_worker([[opening(), job(**markup), job(steps=5) | {"handOver": True}]])
    assert len(answers[-1]["state"]["arrays"]["field/id"]) > 150
    assert any(answers[-1]["state"]["arrays"]["field/holder"])
    for name in names:
        force(name=name)(lambda p, body: (0, 0))
    field = taking_over(answers[-1]).fields[1].field
    field.step()
    assert (field.count, field.particles.held.sum()) == (150, 0)


def test_python_goes_on_from_the_workers_state():
    more = [job(steps=10, draw=True), job("snapshot")]
    lists = [
        [*SCENES[name][:-2], job(steps=20) | {"handOver": True}, *more] for name in HANDED_OVER
    ]
    for jobs, answers in zip(lists, in_worker(lists), strict=True):
        ours, theirs = answers[-2:], in_python(jobs[-2:], taking_over(answers[-3]))
        theirs[0]["report"].pop("problems", None)
        assert_alike(ours, theirs)


WORDS = """0 1 -1 −2 0.5 .5 1. 1,5 1,000 1.000 007 90px 90PX 45deg 0.25turn 1e3 1e999 5e6 50% 10²
１２ 20_000 1-3 1..3 [1,3] true off none auto yes #f80 #ff88 rgb(1,2,3) hsl(200,50%,40%) red rde
star Star stra A ❄ 👩‍👩‍👧 🇫🇷 "a url(a.png) a.svg viridis magma_r trails Snow speed size follow
bounce above burst repel repell 2s 500ms 30fps \ud800""".split()  # noqa: SIM905
texts = st.lists(st.sampled_from(WORDS), max_size=2).map(" ".join)


def compare_readings(options, markups):
    jobs = [opening(count="0"), *(job(options=one) for one in options)]
    jobs += [job("set", one) for one in options] + [job(**bodies(one)) for one in markups]
    jobs = [one for one in jobs if "5e6" in str(one) or "count" not in str(one["args"])]
    (worker,), python = in_worker([jobs]), in_python(jobs)
    for one, ours, theirs in zip(jobs, worker, python, strict=True):
        assert ours.get("error", {}).get("message") == theirs.get("error", {}).get("message"), one
        for what in ("problems", "needs"):
            assert told([ours], what) == told([theirs], what), one
        assert (ours["settings"], ours["shapes"]) == (theirs["settings"], theirs["shapes"]), one


def test_every_option_and_attribute_is_read_alike():
    names = [name for name in OPTIONS if not name.startswith("count")]
    attributes = ["range", "angle", "max", "when", "affects", "color", "hot", "origin", "preset"]
    compare_readings(
        [{name: word} for name in names for word in ["", *WORDS]],
        [{"body": "sink", name: word} for name in attributes for word in ["", *WORDS]],
    )


@settings(max_examples=3, phases=[Phase.generate])
@given(st.lists(st.tuples(st.sampled_from(["size", "shape", "color", "fps"]), texts), min_size=60))
def test_pairs_of_words_are_read_alike(written):
    compare_readings([{name: text} for name, text in written], [])


def test_near_misses_are_noticed_alike():
    def misspelt(names):
        return [n[:i] + b + a + n[i + 2 :] for n in names for i, (a, b) in enumerate(pairwise(n))]

    markups = [
        {"body": "sink", name: "1"} for name in misspelt(["strength", "patience", "feedback"])
    ]
    compare_readings(
        [{name: "1"} for name in misspelt(["formation", "layer", "link-width"])], markups
    )
