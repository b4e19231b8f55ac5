"""The default picture of far more particles than a page usually has."""

import numpy as np
import pytest

from pyfield import Field

DARK, WHITE = (11, 13, 20), (255, 255, 255)
# As dense as a million in a window of 1440 by 900.
WIDTH, HEIGHT, GREAT = 480, 300, 110_000


def dots(field, background=DARK):
    return field.draw(background=background).points[-1]


@pytest.mark.parametrize("background", [DARK, WHITE])
def test_a_great_crowd_leaves_the_page_its_colour(background):
    field = Field(WIDTH, HEIGHT, GREAT)
    field.step(2)
    drawn = dots(field, background)
    covered = (drawn.alpha * np.pi * drawn.radius**2).sum() / (WIDTH * HEIGHT)
    assert 0.01 < covered < 0.08
    assert drawn.alpha.max() > 5 * np.median(drawn.alpha)


def test_a_given_opacity_and_size_are_kept_in_a_great_crowd():
    drawn = dots(Field(WIDTH, HEIGHT, GREAT, opacity=0.5, size=2))
    assert np.allclose(drawn.alpha, 0.5)
    assert np.allclose(drawn.radius, 2)
    assert np.allclose(dots(Field(WIDTH, HEIGHT, GREAT, opacity=0.5)).alpha, 0.5)


def test_a_map_of_density_counts_all_of_a_great_crowd():
    [drawn] = Field(WIDTH, HEIGHT, GREAT, render="heatmap").draw().density
    assert drawn.alpha.max() < 2 * np.median(drawn.alpha)


def test_the_light_has_no_step_where_a_crowd_begins():
    fewer, more = (dots(Field(1440, 900, count)).alpha.sum() for count in (19_900, 20_100))
    assert more == pytest.approx(fewer, rel=0.03)


def test_a_great_halo_clears_the_words_and_has_no_hard_edge():
    field = Field(1440, 900, GREAT)
    field.add_body("attract", (700, 430, 40, 40))
    field.step(20)
    distance = np.hypot(field.particles.x - 720, field.particles.y - 450)
    counts, edges = np.histogram(distance, np.arange(0, 441, 10))
    density = counts / np.diff(edges**2)
    assert distance.min() > 20
    assert np.diff(density).max() < 0.6 * density.max()
    # Nor is there a step where it stops taking particles in.
    assert (density[21:] / density[20:-1]).max() < 1.25
