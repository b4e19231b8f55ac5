"""The cell list of particle-life.js, in Numba on one thread."""

import numpy as np
from numba import njit

F = np.float32


@njit(fastmath=True, error_model="numpy")
def step(x, y, vx, vy, species, likes, width, height, radius):
    count, columns, rows = len(x), int(width / radius) + 1, int(height / radius) + 1
    cell_of, order = np.empty(count, np.int32), np.empty(count, np.int32)
    starts = np.zeros(columns * rows + 1, np.int32)
    for i in range(count):
        cell_of[i] = int(y[i] / radius) * columns + int(x[i] / radius)
        starts[cell_of[i]] += 1
    for cell in range(1, len(starts)):
        starts[cell] += starts[cell - 1]
    for i in range(count):
        starts[cell_of[i]] -= 1
        order[starts[cell_of[i]]] = i
    sorted_x, sorted_y, sorted_species, inverse = x[order], y[order], species[order], F(1) / radius
    for i in order:
        row, column = divmod(cell_of[i], columns)
        push_x, push_y, liked, own_x, own_y = F(0), F(0), likes[species[i]], x[i], y[i]
        for near in range(max(row - 1, 0), min(row + 2, rows)):
            start = starts[near * columns + max(column - 1, 0)]
            for other in range(start, starts[near * columns + min(column + 2, columns)]):
                dx, dy = sorted_x[other] - own_x, sorted_y[other] - own_y
                squared = dx * dx + dy * dy
                if 0 < squared < radius * radius:
                    d = np.sqrt(squared)
                    r = d * inverse
                    far = liked[sorted_species[other]] * (F(1) - abs(r + r - F(1.3)) * F(1 / 0.7))
                    share = F(0.1) * (F(10) * r - F(3) if r < F(0.3) else far) / d
                    push_x += share * dx
                    push_y += share * dy
        vx[i] += push_x
        vy[i] += push_y
    for i in range(count):
        slowed = F(12) / max(np.sqrt(vx[i] * vx[i] + vy[i] * vy[i]), F(12))
        x[i] = (x[i] + slowed * vx[i] + width) % width
        y[i] = (y[i] + slowed * vy[i] + height) % height
        vx[i] *= F(0.8) * slowed
        vy[i] *= F(0.8) * slowed


def stepper(width, height, count, radius, likes):
    random = np.random.default_rng(0)
    x, y = (side * random.random(count, F) for side in (width, height))
    (vx, vy), species = np.zeros((2, count), F), random.integers(0, len(likes), count, np.uint8)

    def take(steps):
        for _ in range(steps):
            step(x, y, vx, vy, species, likes, F(width), F(height), F(radius))

    return take
