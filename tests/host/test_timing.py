import random

import pytest

from tests.host.node import in_node

STEP_MS = 1000 / 60
TICKS = """return given.map(([times, how]) => {
  const clock = new Clock();
  return times.map((now) => [clock.advance(now, how), clock.blend]);
});"""


def ticks(*runs):
    return in_node("timing.js", TICKS, runs)


def test_any_display_gets_sixty_steps_a_second_and_time_never_runs_back():
    chance = random.Random(1)
    displays = [chance.uniform(20, 360) for _ in range(100)]
    runs = [
        [frame * 1000 / hertz + chance.uniform(0, 0.5) for frame in range(round(2 * hertz))]
        for hertz in displays
    ]
    for times, run in zip(runs, ticks(*([times, {}] for times in runs)), strict=True):
        steps, shown = 0, 0.0
        for now, (taken, blend) in zip(times, run, strict=True):
            steps += taken
            assert 0 <= blend <= 1
            assert steps - 1 + blend >= shown
            shown = steps - 1 + blend
            assert abs(shown - (1 + now / STEP_MS)) <= 0.15


def test_a_jittery_sixty_hertz_display_takes_one_whole_step_per_frame():
    assert ticks([[round(frame * STEP_MS) for frame in range(600)], {}]) == [[[1, 1]] * 600]


@pytest.mark.parametrize("speed", [0.25, 2])
def test_speed_scales_the_steps_of_a_second(speed):
    (run,) = ticks([[frame * STEP_MS for frame in range(61)], {"speed": speed}])
    assert sum(steps for steps, _ in run) == pytest.approx(60 * speed + 1, abs=1)


def test_time_away_and_slow_steps_are_not_made_up():
    away, slow = ticks([[0, 50, 60_000], {}], [[0, 50, 50 + STEP_MS], {"stepMs": 30}])
    assert [steps for steps, _ in away] == [1, 3, 1]
    assert [steps for steps, _ in slow] == [1, 1, 1]


def test_the_recent_mean_weighs_by_steps_and_forgets():
    script = """const mean = new RecentMean(3);
      return given.map(([total, samples]) => (mean.add(total, samples), mean.value));"""
    assert in_node("timing.js", script, [[0, 0], [2, 2], [4, 1], [50, 100]]) == [0, 1, 2, 0.5]


LEVELS = """const quality = new Quality();
  return given.map((costs) => [...new Set(costs.map((cost) => {
    quality.record(cost, 2);
    return `${quality.pixelRatio(2)} ${quality.light} ${quality.density}`;
  }))]);"""


def test_a_slow_device_gives_up_pixels_light_and_particles_and_gets_them_back():
    down, steady, up = in_node("timing.js", LEVELS, [[40] * 400, [10] * 2000, [2] * 17_000])
    assert down[:4] == ["2 1 1", "1.5 1 1", "1 1 1", "1 0.5 1"]
    assert down[4:] == ["0.75 0.25 1", "0.75 0.25 0.6", "0.75 0 0.35"]
    assert (steady, up) == (down[-1:], down[::-1])


def test_hiccups_cost_no_quality():
    costs = [300 if frame % 20 == 0 else 3 for frame in range(1000)]
    assert in_node("timing.js", LEVELS, [costs]) == [["2 1 1"]]


def test_only_changed_variables_are_written_and_a_crowd_takes_turns():
    script = "const variables = new Variables(); return given.map((one) => variables.changes(one));"
    crowd = {"names": ["--d"], "ids": list(range(120)), "values": [0.5] * 120}
    changed = crowd | {"values": [0.03649] + [0.5] * 119}
    gone = {"names": ["--d"], "ids": list(range(1, 120)), "values": [0.5] * 119}
    first, second, *later = in_node("variables.js", script, [crowd, crowd, crowd, changed, gone])
    assert (len(first), len(second)) == (100, 20)
    assert later == [[], [[0, {"--d": "0.036"}]], [[0, {"--d": ""}]]]


def test_a_vast_canvas_gets_fewer_pixels_instead_of_failing():
    script = """
      const answer = { settings: {}, report: {}, shapes: [], feedback: { names: [], ids: [] } };
      const player = new Player(1, async () => answer);
      return (await player.call("stats", [], { field: 1, size: given })).result.pixelRatio;"""
    assert 30_000 * in_node("player.js", script, [1400, 30_000, 2]) <= 8192
