import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyfield.browser.timing import STEP_MS, Clock, Quality, RecentMean


@given(st.floats(20, 360), st.randoms(use_true_random=False))
def test_any_display_gets_sixty_steps_a_second_and_time_never_runs_back(hertz, random):
    clock, steps, shown = Clock(), 0, 0.0
    for frame in range(round(2 * hertz)):
        now = frame * 1000 / hertz + random.uniform(0, 0.5)
        steps += clock.advance(now)
        assert 0 <= clock.blend <= 1
        assert steps - 1 + clock.blend >= shown
        shown = steps - 1 + clock.blend
        assert shown == pytest.approx(1 + now / STEP_MS, abs=0.15)


def test_a_jittery_sixty_hertz_display_takes_one_whole_step_per_frame():
    clock = Clock()
    for frame in range(600):
        assert (clock.advance(round(frame * STEP_MS)), clock.blend) == (1, 1)


def test_time_away_and_slow_steps_are_not_made_up():
    clock = Clock()
    assert [clock.advance(now) for now in (0, 50, 60_000)] == [1, 3, 1]
    assert clock.advance(60_050, step_cost_ms=30) == 1
    assert clock.advance(60_050 + STEP_MS) == 1


def test_the_recent_mean_weighs_by_steps_and_forgets():
    mean = RecentMean(batches=3)
    assert mean.value == 0
    mean.add(2, 2)
    mean.add(4, 1)
    assert mean.value == 2
    mean.add(50, 100)
    assert mean.value == 0.5


def levels_seen(quality, cost, device_ratio, frames):
    seen = []
    for _ in range(frames):
        quality.record(cost, device_ratio)
        seen.append((quality.pixel_ratio(device_ratio), quality.density))
    return list(dict.fromkeys(seen))


def test_a_slow_device_gives_up_pixels_then_particles_and_gets_them_back():
    quality = Quality()
    down = levels_seen(quality, 40, 2, 400)
    assert down == [(2, 1), (1.5, 1), (1, 1), (0.75, 1), (0.75, 0.6), (0.75, 0.35)]
    assert levels_seen(quality, 10, 2, 2000) == down[-1:]
    assert levels_seen(quality, 2, 2, 9000) == down[::-1]


def test_hiccups_cost_no_quality():
    quality = Quality()
    for frame in range(1000):
        quality.record(300 if frame % 20 == 0 else 3, 1)
    assert quality.level == 0
