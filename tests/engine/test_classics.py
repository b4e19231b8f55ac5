"""The classic models of the manual give their known answers."""

import runpy

import numpy as np
import pytest

from pyfield import Field
from tests.hosting import ROOT


def model(name, forces, width, height, count=0, edges="periodic", **attributes):
    names = runpy.run_path(str(ROOT / f"web/playground/stage/laws/{name}.py"))
    field = Field(width, height, count, formation="none", damping=1, edges=edges)
    field.add_body(forces, **attributes)
    return field, names


def order(vx, vy):
    return np.hypot(vx.mean(), vy.mean()) / np.hypot(vx, vy).mean()


@pytest.mark.usefixtures("each_path")
def test_two_bodies_keep_keplers_period_and_their_energy():
    (heavy, light), axis, eccentricity = (300, 100), 100, 0.5
    field, _ = model("n-body", "stars", 400, 400, edges="none", strength=1, soft=0)
    far, total = axis * (1 + eccentricity), heavy + light
    speed, shares = np.sqrt(total * (1 - eccentricity) / far), np.array([-light, heavy]) / total
    # A velocity is that of half a step ago.
    vx = shares * total / far**2 / 2
    field.add_particles(200 + far * shares, 200, vx, speed * shares, mass=[heavy, light])
    p, angles, energies = field.particles, [], []
    for _ in range(700):
        gap, before = complex(*np.diff([p.x, p.y]).ravel()), p.vx + 1j * p.vy
        field.step()
        velocity = (before + p.vx + 1j * p.vy) / 2
        energies.append(p.mass @ abs(velocity) ** 2 / 2 - heavy * light / abs(gap))
        angles.append(np.angle(gap))
    two_turns = np.interp(4 * np.pi, np.unwrap(angles), np.arange(700))
    assert two_turns / 2 == pytest.approx(2 * np.pi * np.sqrt(axis**3 / total), rel=1e-3)
    assert energies == pytest.approx([-heavy * light / (2 * axis)] * 700, rel=2e-3)


def plain_vicsek(noise, steps, count=400, side=10.0):
    """Vicsek and others, 1995: a radius of 1 and a speed of 0.03. It starts in order."""
    random, orders = np.random.default_rng(noise), []
    x, y = random.uniform(0, side, (2, count)).astype(np.float32)
    headings = np.tile(np.float32([1, 0]), (count, 1))
    for _ in range(steps):
        dx, dy = abs(x - x[:, None]), abs(y - y[:, None])
        near = np.minimum(dx, side - dx) ** 2 + np.minimum(dy, side - dy) ** 2 < 1
        across, down = (near @ headings).T
        angle = np.arctan2(down, across) + noise * (random.random(count, np.float32) - 0.5)
        headings = np.stack([np.cos(angle), np.sin(angle)], axis=1)
        x, y = (x + 0.03 * headings[:, 0]) % side, (y + 0.03 * headings[:, 1]) % side
        orders.append(order(*headings.T))
    return np.mean(orders[steps // 4 :])


@pytest.mark.long
@pytest.mark.parametrize(("noise", "known"), [(1, 0.95), (2, 0.78), (3, 0.5), (4, 0.16), (5, 0.06)])
def test_vicseks_order_falls_with_noise_as_in_a_plain_model(noise, known):
    field, _ = model("vicsek", "vicsek", 400, 400, 400, noise=noise)
    field.particles.vx, orders = 1.2, []
    field.step(300)
    for _ in range(150):
        field.step(10)
        orders.append(order(field.particles.vx, field.particles.vy))
    assert np.mean(orders) == pytest.approx(known, abs=0.06)
    assert np.mean(orders) == pytest.approx(plain_vicsek(noise, 600), abs=0.08)


def test_boids_line_up_and_keep_apart():
    field, _ = model("boids", "boids", 400, 300, 150)
    field.step(600)
    p = field.particles
    places = p.x + 1j * p.y
    assert order(p.vx, p.vy) > 0.9
    assert np.percentile(np.sort(abs(places - places[:, None]))[:, 1], 5) > 4


def test_water_runs_out_no_faster_than_ritters_front_and_comes_to_lie_level():
    field, names = model("dam-break", "water", 400, 200, edges="none")
    names["fill"](field)
    p = field.particles
    depth, dam = np.ptp(p.y), p.x.max()
    field.step(90)
    assert 0.3 < (p.x.max() - dam) / (90 * 2 * np.sqrt(0.02 * depth)) < 1
    field.step(2500)
    levels = [p.y[p.x // 100 == part].mean() for part in range(4)]
    assert np.ptp(levels) < 4
    assert (p.x.min(), p.x.max(), p.y.max()) == pytest.approx((8, 392, 192), abs=3)


def test_the_slime_gathers_on_a_trail_that_holds_what_was_laid():
    field, names = model("physarum", "slime", 300, 201, 3000)
    field.step(200)
    trail, p = field.grid(names["trail"]), field.particles
    assert trail.sum() == pytest.approx(300 * 201 / 20 * 0.92 / (1 - 0.92), rel=1e-4)
    assert field.sample(names["trail"], p.x, p.y).mean() > 1.5 * trail.mean()
