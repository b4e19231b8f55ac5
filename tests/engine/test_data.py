"""Grids and particles as a user's arrays."""

import numpy as np
import pytest

from pyfield import Effect, Field, Grid, PyfieldError, force

pytestmark = pytest.mark.usefixtures("each_path")


def with_grid(grid, width=200, height=100, **options):
    @force(grids=[grid], params={"range": 0}, state={"found": 0, "slope": 0})
    def reader(p, body):
        state = {"found": p.sample(grid, p.x + 10, p.y), "slope": p.gradient(grid)[0]}
        return Effect(state=state, deposit={grid: p.charge})

    field = Field(width, height, count=0, formation="none", **options)
    field.add_body("reader")
    return field


def test_a_grid_is_seeded_and_sampled_anywhere():
    grid = Grid(cell=10)
    field = with_grid(grid)
    row, column = np.indices((11, 21))
    field.grid(grid)[:] = column + 100 * row
    assert field.sample(grid, [15, 200], 25) == pytest.approx([251.5, 270])
    field.add_particles(33, 50, charge=7)
    field.step()
    assert [*field.particles.found, *field.particles.slope] == pytest.approx([504.3, 0.1])
    assert field.grid(grid)[5, 3] == 510
    with pytest.raises(PyfieldError, match="no body in this field uses"):
        field.grid(Grid())


def test_a_wave_of_heat_decays_at_its_rate_round_a_periodic_field():
    grid = Grid(lambda nodes: (nodes.values + 0.2 * nodes.laplacian) * (1 - nodes.outside), cell=10)
    field = with_grid(grid, 195, 77, edges="periodic")
    row, column = np.indices((8, 20))
    wave = field.grid(grid)[:] = np.sin(2 * np.pi * (column / 20 + row / 8) + 1)
    field.step(10)
    rate = 1 - 0.8 * (np.sin(np.pi / 20) ** 2 + np.sin(np.pi / 8) ** 2)
    assert field.grid(grid) == pytest.approx(wave * rate**10, abs=1e-5)
    seam = field.sample(grid, np.array([-0.5, 19.5, 39.5]) * 9.75, 77)
    assert seam == pytest.approx([field.grid(grid)[0, [0, -1]].mean()] * 3, abs=1e-5)


def test_no_deposit_is_lost_at_a_periodic_edge():
    grid = Grid(cell=10)
    field = with_grid(grid, 195, 77, edges="periodic")
    field.add_particles(*np.mgrid[0:195:40j, 0:77:30j].reshape(2, -1), charge=1)
    field.step()
    assert field.grid(grid).sum() == 1200


def test_a_grid_is_drawn_in_its_colormap():
    grid = Grid(cell=10, colormap="#000000 #ff0000 #ffffff", color_range=(0, 20))
    field = with_grid(grid)
    field.grid(grid)[:] = np.arange(21)
    pixels = np.array(field.to_image())[50]
    for x, color in ((50, (128, 0, 0)), (150, (255, 128, 128))):
        assert pixels[x].tolist() == pytest.approx(color, abs=3)


def test_particles_go_by_mask_or_by_id_also_once_they_are_sorted():
    field = Field(count=5000)
    field.step(3)
    before = field.particles.to_dict()
    assert field.remove_particles(before["x"] < 700) == (before["x"] < 700).sum()
    kept = np.flatnonzero(before["x"] >= 700)
    gone = before["id"][before["x"] < 700][0]
    assert field.remove_particles([*before["id"][kept[:2]], gone]) == 2
    assert field.remove_particles([]) == 0
    after = field.particles.to_dict()
    assert all(np.array_equal(after[name], before[name][kept[2:]]) for name in before)
    field.step(70)
    assert field.count == len(kept) - 2
    field.set(count=3000)
    assert field.count == 3000


@pytest.mark.parametrize("which", [[True], True, [0.5], "all", None, [-1]])
def test_a_wrong_choice_removes_nothing(which):
    field = Field(count=3)
    with pytest.raises(PyfieldError, match="mask"):
        field.remove_particles(which)
    assert field.count == 3


def test_to_dict_has_flat_copies_with_state_and_colours():
    field = with_grid(Grid())
    field.add_particles([1, 2], 3, found=[4, 5], species=1, color=[(9, 8, 7), [np.nan] * 3])
    columns = field.particles.to_dict()
    field.particles.x = 0
    assert {column.shape for column in columns.values()} == {(2,)}
    found = [columns[name].tolist() for name in ("id", "x", "found", "species", "mass")]
    assert found == [[0, 1], [1, 2], [4, 5], [1, 1], [1, 1]]
    assert np.array_equal(columns["green"], [8, np.nan], equal_nan=True)
