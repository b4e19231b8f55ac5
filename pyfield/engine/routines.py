"""The driver: it runs a plan in WebAssembly, so that any number of steps is one call.

`compiler.scalar` translates these functions, and Python never calls them. `interpreter` does the
same in numpy. Every address and offset is in bytes, and a column has four for each particle.
"""

from __future__ import annotations

from ..compiler.emitter import HEADER_BYTES
from ..compiler.scalar import call, floats, floor, ints, sqrt
from ..core.store import BLOCK
from ..core.world import EVENT_WORDS, MOST_EVENTS
from .layout import DRIVER_NUMBERS
from .plan import ACTIONS

EACH, ONCE, PAIRS, CONTACTS, APPEND, REMOVE, RESET, RANK, SORT, LINKS, EVENT, TICK = range(
    len(ACTIONS)
)
# A record's header. SLOT is the kernel's `prepare` in the table; `run` and `finish` follow it.
ACTION, SLOT, WHEN, BOUNDS, MOVES, FIRST_ROW, END_ROW, ONLY, IS_OPEN, ARGUMENTS = range(0, 40, 4)
# The arguments of the actions that search for neighbours.
NEAR_X, NEAR_Y, NEAR, SEEKS, CELL_OF, ORDER, CELLS, EXTRA = range(ARGUMENTS, ARGUMENTS + 32, 4)
# The arguments of a kernel for the particles that have one key.
MARKS, KEY, STAMPS = range(ARGUMENTS, ARGUMENTS + 12, 4)
COUNT, FIRST_NEW, CAPACITY, STEPS, CREATED, PHASE, STEP, BEAT = (
    4 * DRIVER_NUMBERS.index(name)
    for name in ("count", "first_new", "capacity", "steps", "created", "phase", "step", "beat")
)
SORTED, WIDTH, HEIGHT, PERIODIC, ROUND_CELLS, BOX, RUNS = (
    4 * DRIVER_NUMBERS.index(name)
    for name in ("sorted", "width", "height", "periodic", "cells", "box0", "own")
)
# A row of the table of columns is an address, a first value and whether it is renewed.
ROW, SEEDS, XS, YS = 12, 12, 24, 36
# Golden-ratio steps give seeds that are evenly spread.
GOLDEN = 0x9E3779B9
# In a crowd, a particle meets at most this many others beside it, and as many below it.
EXACT_UP_TO, MOST_CONTACTS, MOST_LINKED = 130, 8, 400
# The number of links that were found follows a block's capacity.
FOUND = CAPACITY + 4
RANK_KEYS = 256
# For sums over pairs, a cell is cut into upright strips, so that runs end nearer the radius.
MOST_STRIPS = 8


def drive(first: int, last: int, field: int, table: int, steps: int) -> None:
    """Entries are the addresses of records. An odd one must not join the stage before it."""
    while steps > 0:
        entry = first
        while entry < last:
            record, end = ints[entry] & 0xFFFFFFFE, entry + 4
            if ints[record + ACTION] == EACH:
                while end < last:
                    following = ints[end]
                    if following & 1:
                        break
                    differs = ints[following + ACTION] != EACH
                    for word in range(FIRST_ROW, IS_OPEN, 4):
                        differs |= ints[following + word] != ints[record + word]
                    if differs:
                        break
                    end += 4
                run_stage(entry, end, field, table)
            elif floats[ints[record + WHEN]]:
                run_action(record, field, table)
            entry = end
        steps -= 1


def run_stage(first: int, last: int, field: int, table: int) -> None:
    """Take a block of particles through all these kernels while it is in the processor's cache."""
    opened = 0
    for entry in range(first, last, 4):
        record = ints[entry] & 0xFFFFFFFE
        ints[record + IS_OPEN] = floats[ints[record + WHEN]] != 0
        if ints[record + IS_OPEN]:
            call(ints[record + SLOT], record)
            opened = 1
    if not opened:
        return
    only, box = ints[record + ONLY], field + BOX
    # Only the particles' rows have places to test against bounds.
    is_placed = ints[record + END_ROW] == field + COUNT
    rows_end = 4 * int(floats[ints[record + END_ROW]])
    # Few rows are flagged, so those are taken one vector at a time.
    size = 4 * BLOCK - (4 * BLOCK - 16) * (only != 0)
    for start in range(4 * int(floats[ints[record + FIRST_ROW]]), rows_end, size):
        end, wanted, stale = min(start + size, rows_end), 1, 1
        # The two columns of keys that were last stamped for this block.
        stamped, earlier = 0, 0
        if only:
            at = only + start
            # The shift drops the sign, as a flag may be minus zero.
            wanted = (ints[at] | ints[at + 4] | ints[at + 8] | ints[at + 12]) << 1 != 0
        for entry in range(first, first + (last - first) * wanted, 4):
            record = ints[entry] & 0xFFFFFFFE
            meets, bounds = ints[record + IS_OPEN], ints[record + BOUNDS] * is_placed
            if bounds:
                if stale:
                    measure(ints[table + XS], ints[table + YS], start, end, box)
                    left, top, right, bottom = (
                        floats[box],
                        floats[box + 4],
                        floats[box + 8],
                        floats[box + 12],
                    )
                    stale = 0
                meets &= (right >= floats[bounds]) & (bottom >= floats[bounds + 4])
                meets &= (left <= floats[bounds + 8]) & (top <= floats[bounds + 12])
            marks = ints[record + MARKS] * is_placed * meets
            if marks:
                if (marks != stamped) & (marks != earlier):
                    stamp(marks, start, end, ints[record + STAMPS])
                    earlier, stamped = stamped, marks
                key = int(floats[ints[record + KEY]]) & (RANK_KEYS - 1)
                meets = ints[ints[record + STAMPS] + 4 * key] == end
            elif meets:
                # It may change the keys.
                stamped, earlier = 0, 0
            if meets:
                call(ints[record + SLOT] + 1, record, start, end)
                stale |= ints[record + MOVES]
    for entry in range(first, last, 4):
        record = ints[entry] & 0xFFFFFFFE
        if ints[record + IS_OPEN]:
            call(ints[record + SLOT] + 2, record)


def stamp(keys: int, start: int, end: int, stamps: int) -> None:
    """Note which keys these rows have. A key that shares a stamp only has a block run in vain."""
    last = -1
    for at in range(keys + start, keys + end, 4):
        if ints[at] != last:
            last = ints[at]
            ints[stamps + 4 * (int(floats[at]) & (RANK_KEYS - 1))] = end


def measure(x: int, y: int, start: int, end: int, box: int) -> None:
    """Store the rows' left, top, right and bottom. `driver` assembles this with SIMD."""


def run_action(record: int, field: int, table: int) -> None:
    action, slot, first = ints[record + ACTION], ints[record + SLOT], ints[record + ARGUMENTS]
    size = 4 * int(floats[ints[record + END_ROW]])
    if action <= CONTACTS:
        call(slot, record)
        if action != ONCE:
            search(record, field, size)
        call(slot + 2, record)
    elif action == LINKS:
        search(record, field, size)
    elif action == APPEND:
        append(first, field, table, size)
    elif action == REMOVE:
        remove(first, field, table, size)
        floats[ints[record + WHEN]] = 0.0
    elif action == RESET:
        reset(first, table, size)
    elif action == RANK:
        rank(first, ints[record + ARGUMENTS + 4], size)
    elif action == SORT:
        sort(record, field, table, size)
    elif action == EVENT:
        log_event(record, ints[record + END_ROW])
    elif action == TICK:
        ints[field + STEPS] += 1
        floats[field + STEP] = ints[field + STEPS]
        # It wraps while float32 still counts exactly.
        floats[field + BEAT] = ints[field + STEPS] & 0xFFFFFF


def append(amount: int, field: int, table: int, size: int) -> None:
    """Add particles, with each column's first value and an id and a seed of their own."""
    end = size + 4 * int(min(floats[amount], floats[field + CAPACITY] - floats[field + COUNT]))
    row = table
    while ints[row]:
        for at in range(ints[row] + size, ints[row] + end, 4):
            ints[at] = ints[row + 4]
        row += ROW
    phase = int(floats[field + PHASE] * 16777216.0) << 8
    for at in range(size, end, 4):
        ints[ints[table] + at] = ints[field + CREATED]
        floats[ints[table + SEEDS] + at] = (
            (phase + ints[field + CREATED] * GOLDEN) >> 8
        ) / 16777216
        ints[field + CREATED] += 1
    floats[field + FIRST_NEW], floats[field + COUNT] = size >> 2, end >> 2


def remove(flags: int, field: int, table: int, size: int) -> None:
    """Drop the particles whose flag is not 0. The rest keep their order."""
    gap, kept, row = 0, size, table
    while (gap < size) & (ints[flags + gap] == 0):
        gap += 4
    while ints[row]:
        column, kept = ints[row], gap
        for at in range(gap, size, 4):
            ints[column + kept] = ints[column + at]
            kept += 4 * (ints[flags + at] == 0)
        row += ROW
    floats[field + COUNT] = kept >> 2


def reset(flags: int, table: int, size: int) -> None:
    """Where the flag is not 0, the columns that are renewed take their first values."""
    for at in range(0, size, 4):
        if ints[flags + at]:
            row = table
            while ints[row]:
                if ints[row + 8]:
                    ints[ints[row] + at] = ints[row + 4]
                row += ROW


def rank(keys: int, counts: int, size: int) -> None:
    """Number the rows whose key is above 0, from 1, in the order of their keys."""
    for at in range(counts, counts + 4 * RANK_KEYS, 4):
        ints[at] = 0
    for at in range(keys, keys + size, 4):
        ints[counts + 4 * min(max(int(floats[at]), 0), RANK_KEYS - 1)] += 1
    total = 0
    for at in range(counts + 4, counts + 4 * RANK_KEYS, 4):
        here = ints[at]
        ints[at] = total
        total += here
    for at in range(keys, keys + size, 4):
        key = 4 * min(max(int(floats[at]), 0), RANK_KEYS - 1)
        ints[counts + key] += 1
        floats[at] = ints[counts + key] * (key > 0)


def log_event(record: int, log: int) -> None:
    """The arguments are the log, the event's index, the force's key and the details."""
    logged = int(floats[log + COUNT])
    if logged < MOST_EVENTS:
        entry = ints[record + ARGUMENTS] + 4 * EVENT_WORDS * logged
        floats[entry] = ints[record + ARGUMENTS + 4]
        for word in range(4, 4 * EVENT_WORDS, 4):
            floats[entry + word] = floats[ints[record + ARGUMENTS + 4 + word]]
        floats[log + COUNT] = logged + 1


def count_sort(record: int, size: int, cells: int) -> None:
    """List the particles' offsets by cell, less those below cell 1. A cell then holds its end."""
    cell_of, order, ends = ints[record + CELL_OF], ints[record + ORDER], ints[record + CELLS]
    for at in range(ends, ends + 4 * cells, 4):
        ints[at] = 0
    for at in range(cell_of, cell_of + size, 4):
        ints[ends + max(ints[at], 0)] += 4
    ints[ends], total = 0, 0
    for at in range(ends, ends + 4 * cells, 4):
        here = ints[at]
        ints[at] = total
        total += here
    for at in range(0, size, 4):
        cell = ints[cell_of + at]
        if cell > 0:
            ints[order + ints[ends + cell]] = at
            ints[ends + cell] += 4


def gather(column: int, order: int, size: int, into: int) -> None:
    for at in range(0, size, 4):
        ints[into + at] = ints[column + ints[order + at]]


def sort(record: int, field: int, table: int, size: int) -> None:
    """Order the particles by the whole numbers in NEAR, which are less than twice the capacity."""
    keys, cell_of, highest, row = ints[record + NEAR], ints[record + CELL_OF], 0, table
    for at in range(0, size, 4):
        key = int(floats[keys + at]) + 1
        ints[cell_of + at], highest = 4 * key, max(highest, key)
    count_sort(record, size, highest + 1)
    while ints[row]:
        gather(ints[row], ints[record + ORDER], size, cell_of)
        copy(cell_of, size, ints[row])
        row += ROW
    floats[field + SORTED] += 1.0


def copy(start: int, size: int, into: int) -> None:
    """`driver` assembles this as one instruction."""


def search(record: int, field: int, size: int) -> None:
    """Sort the particles whose NEAR is above 0 into cells as wide as the largest, and pair them."""
    xs, ys, near = ints[record + NEAR_X], ints[record + NEAR_Y], ints[record + NEAR]
    left, top, right, bottom, radius, members = 1e9, 1e9, -1e9, -1e9, 0.0, 0
    for at in range(0, size, 4):
        if floats[near + at] > 0:
            left, top = min(left, floats[xs + at]), min(top, floats[ys + at])
            right, bottom = max(right, floats[xs + at]), max(bottom, floats[ys + at])
            radius, members = max(radius, floats[near + at]), members + 1
    # Strays far outside the field share its outermost cells.
    width, height = floats[field + WIDTH], floats[field + HEIGHT]
    # A link is drawn, so none crosses an edge.
    wraps = (floats[field + PERIODIC] > 0) & (ints[record + ACTION] != LINKS)
    if wraps:
        left, top, right, bottom = 0.0, 0.0, width, height
    left, top = max(left, -width), max(top, -height)
    width, height = max(0.0, min(right, 2 * width) - left), max(0.0, min(bottom, 2 * height) - top)
    room = min(2 * floats[ints[record + END_ROW] + CAPACITY], 8.0 * members + 8)
    side = max(
        max(radius, 1e-3) * 1.001, max(sqrt(width * height / room), max(width, height) * 8 / room)
    )
    limit = 4 * MOST_LINKED
    if ints[record + ACTION] == CONTACTS:
        limit = 4 * MOST_CONTACTS
        if size <= 4 * EXACT_UP_TO:
            side, limit = 1e30, size
    rows, strips = int(height / side) + 3, 1
    if ints[record + ACTION] == PAIRS:
        strips = min(max(int(room / (rows * (width / side + 3))), 1), MOST_STRIPS)
    across, down = strips / side, 1 / side
    last = int(width * across)
    if wraps:
        # A whole number of cells goes round.
        last, rows = max(last, strips) - 1, max(rows - 1, 3)
        across, down = (last + 1) / width, (rows - 2) / height
    columns = last + 1 + 2 * strips
    ints[field + ROUND_CELLS] = 4 * (rows - 2) * columns * wraps
    for at in range(0, size, 4):
        x, y = floats[xs + at] - left, floats[ys + at] - top
        if wraps:
            x, y = x - width * floor(x / width), y - height * floor(y / height)
        column, row = int(x * across), int(y * down)
        column, row = min(max(column, 0), last) + strips, min(max(row, 0), rows - 3) + 1
        # One that only seeks has its cell as a negative number, which is not sorted.
        sign = 2 * (floats[near + at] > 0) - 1
        ints[ints[record + CELL_OF] + at] = 4 * (row * columns + column) * sign
    count_sort(record, size, rows * columns)
    floats[field + BOX] = radius * radius
    if ints[record + ACTION] == PAIRS:
        sum_pairs(record, field + RUNS, size, 4 * members, 4 * columns, 4 * strips)
    else:
        visit_pairs(record, field, 4 * members, 4 * columns, limit)


def sum_pairs(record: int, runs: int, size: int, members: int, width: int, reach: int) -> None:
    """Those that can be met go in cell order, which keeps their runs in the cache."""
    order, names, cell_of = ints[record + ORDER], record + HEADER_BYTES, ints[record + CELL_OF]
    for name in range(names, names + 8 * ints[record + EXTRA], 8):
        gather(ints[name], order, members, ints[name + 4])
    for place in range(0, members, 4):
        ints[runs], at = place, ints[order + place]
        seek(record, runs, at, ints[cell_of + at], width, reach)
    ints[runs] = -4
    for at in range(0, size * (members < size), 4):
        if ints[cell_of + at] < 0:
            seek(record, runs, at, -ints[cell_of + at], width, reach)


def seek(record: int, runs: int, at: int, cell: int, width: int, reach: int) -> None:
    """EXTRA is followed by the most that a run may have, or 0."""
    if floats[ints[record + SEEKS] + at]:
        list_runs(ints[record + CELLS], runs, cell, width, reach)
        most = 4 * ints[record + EXTRA + 4]
        for run in range(runs + 8, ints[runs + 4] * (most > 0), 8):
            if ints[run + 4] - ints[run] > most:
                ints[run] += at % (ints[run + 4] - ints[run] - most + 4)
                ints[run + 4] = ints[run] + most
        call(ints[record + SLOT] + 1, record, at, runs)


def list_runs(ends: int, runs: int, cell: int, width: int, reach: int) -> None:
    """In cell order, the strips within reach in each of three rows are one run.

    A periodic edge cuts a run in two.
    """
    run, cells = runs + 8, ints[runs - RUNS + ROUND_CELLS]
    if cells:
        inner, column = width - 2 * reach, cell % width
        first = (column - 2 * reach + inner) % inner
        end = first + min(2 * reach + 4, inner)
        above = cell - column - 2 * width + cells
        for row in range(above, above + min(3 * width, cells), width):
            before = ends + row % cells + width + reach - 4
            ints[run], ints[run + 4] = ints[before + first], ints[before + min(end, inner)]
            ints[run + 8], ints[run + 12] = ints[before], ints[before + max(end - inner, 0)]
            run += 8 + 8 * (end > inner)
    else:
        for row in range(ends + cell - width, ends + cell + 2 * width, width):
            ints[run], ints[run + 4] = ints[max(row - reach - 4, ends)], ints[row + reach]
            run += 8
    ints[runs + 4] = run


def visit_pairs(record: int, field: int, size: int, width: int, limit: int) -> None:
    """Each pair once: the rest of a particle's cell with the next, and the three cells below."""
    order, ends = ints[record + ORDER], ints[record + CELLS]
    if ints[record + ACTION] == LINKS:
        links = ints[record + EXTRA + 4]
        floats[links + COUNT], floats[links + FOUND] = 0.0, 0.0
    for place in range(0, size, 4):
        at = ints[order + place]
        cell = ends + ints[ints[record + CELL_OF] + at]
        if ints[field + ROUND_CELLS]:
            list_runs(ends, field + RUNS, cell - ends, width, 4)
            for run in range(field + RUNS + 8, ints[field + RUNS + 4], 8):
                start = max(ints[run], place + 4)
                start += place % (max(ints[run + 4] - start - limit, 0) + 4)
                meet(record, field, at, start, min(ints[run + 4], start + limit))
        else:
            meet(record, field, at, place + 4, min(ints[cell + 4], place + 4 + limit))
            start, end = ints[cell + width - 8], ints[cell + width + 4]
            start += place % (max(end - start - limit, 0) + 4)
            meet(record, field, at, start, min(end, start + limit))


def meet(record: int, field: int, at: int, start: int, end: int) -> None:
    """For links, EXTRA is followed by their block, the lists of both ends, and the degrees."""
    xs, ys = ints[record + NEAR_X], ints[record + NEAR_Y]
    for place in range(start, end, 4):
        other = ints[ints[record + ORDER] + place]
        dx, dy = floats[xs + other] - floats[xs + at], floats[ys + other] - floats[ys + at]
        if ints[field + ROUND_CELLS]:
            dx -= floats[field + WIDTH] * floor(dx / floats[field + WIDTH] + 0.5)
            dy -= floats[field + HEIGHT] * floor(dy / floats[field + HEIGHT] + 0.5)
        if dx * dx + dy * dy < floats[field + BOX]:
            if ints[record + ACTION] == CONTACTS:
                call(ints[record + SLOT] + 1, record, at, other)
            else:
                links = ints[record + EXTRA + 4]
                floats[links + FOUND] += 1.0
                if floats[links + COUNT] < floats[links + CAPACITY]:
                    link = 4 * int(floats[links + COUNT])
                    floats[ints[record + EXTRA + 8] + link] = at >> 2
                    floats[ints[record + EXTRA + 12] + link] = other >> 2
                    floats[ints[record + EXTRA + 16] + at] += 1.0
                    floats[ints[record + EXTRA + 16] + other] += 1.0
                    floats[links + COUNT] += 1.0
