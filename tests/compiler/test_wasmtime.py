"""The memory and the machine that run kernels in CPython."""

import gc
import multiprocessing
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyfield import Effect, Field, Table, force
from pyfield.engine import native
from pyfield.engine.heap import Heap


def swirled(seed):
    field = Field(count=5000, seed=seed)
    field.add_body("swirl", strength=1 + seed)
    field.step(40)
    assert field.kernel_report()["swirl"]["path"] == "kernel"
    return field.particles.x


@given(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 9)), max_size=60))
def test_arrays_start_as_zeros_never_overlap_and_give_their_room_back(turns):
    memory = np.zeros(2**16, np.float32)
    heap, held = Heap(memory.ctypes.data, lambda size: None), {}
    for length, name in turns:
        held[name] = heap.zeros(length)[::-1]
        assert (len(held[name]), held[name].any()) == (length, False)
        held[name][:] = name + 1
        assert all((array == other + 1).all() for other, array in held.items())
    held.clear()
    assert heap.zeros(max(heap.end // 4 - 17, 0)).ctypes.data == heap.base + 64


def test_an_array_outlives_growth_and_its_field_and_then_the_memory_goes():
    field = Field(count=0)
    field.add_particles([1, 2, 3], 0)
    x, heap = field.particles.x[1:], weakref.ref(field.world.store.machine.heap)
    field.add_particles(np.arange(100_000), 0)
    field.step()
    del field
    gc.collect()
    assert x.tolist() == [2, 3]
    del x
    assert heap() is None


def test_bodies_that_come_and_go_use_no_more_memory():
    field, ends = Field(count=100), []
    for _ in range(8):
        body = field.add_body("morph diffuse")
        field.step()
        field.remove_body(body)
        field.step()
        gc.collect()
        ends.append(field.world.store.machine.heap.end)
    assert ends[-1] < 1.2 * ends[2]


def test_a_field_that_outgrows_the_memory_goes_on_in_numpy(monkeypatch):
    monkeypatch.setattr(native, "MOST_BYTES", 2**21)
    field = Field(count=0, formation="none", damping=1)
    field.add_body("stream", range=0, strength=2)
    for count in (1, 100_000):
        field.add_particles(np.zeros(count), 0)
        field.step(2)
    assert field.particles.vx[[0, -1]].tolist() == [4, 2]
    assert field.kernel_report()["stream"]["path"] == "numpy"
    assert "needs more" in field.kernel_report()["stream"]["reason"]


def test_without_wasmtime_the_report_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "wasmtime", None)
    field = Field(count=10)
    field.add_body("swirl")
    field.step()
    assert field.kernel_report()["swirl"]["path"] == "numpy"
    assert '"fast"' in field.kernel_report()["swirl"]["reason"]


def test_every_field_follows_a_table_however_it_is_written_to():
    table = Table([1, 0])

    @force(params={"range": 0})
    def paced(p, body):
        return Effect(velocity=(table[p.species], 0))

    fields = [Field(count=3, formation="none", damping=1) for _ in "ab"]

    def speeds():
        for field in fields:
            field.step()
            assert field.kernel_report()["paced"]["path"] == "kernel"
        return [field.particles.vx[0] for field in fields]

    for field in fields:
        field.add_body("paced")
    assert speeds() == [1, 1]
    table[0] = 2
    assert speeds() == [2, 2]
    values = table.values
    for values[0] in (3, 4):
        assert speeds() == [values[0]] * 2


def test_threads_give_the_same_runs():
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(swirled, range(4))), [*map(swirled, range(4))])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_compiles_and_steps_a_copy():
    field = Field(count=50)
    field.step()
    before = field.particles.x.copy()

    def go_on():
        force(name="forked")(lambda p, body: (p.w * 0.123, 0))
        field.add_body("forked")
        field.step(5)
        sys.exit(field.kernel_report()["forked"]["path"] != "kernel")

    child = multiprocessing.get_context("fork").Process(target=go_on)
    child.start()
    child.join(60)
    assert child.exitcode == 0
    assert np.array_equal(field.particles.x, before)
