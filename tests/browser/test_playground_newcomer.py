"""From the first screen to a page of one's own, on a host that offers no help."""

import json

import numpy as np
import pytest

from tests.browser.playground_support import DESKTOP, Stage, distances, plain_host, soon

HOOP = """@force(params={"radius": 90})
def hoop(p, body):
    pull = 0.02 * (p.d - body.radius)
    return pull * p.ux - 0.2 * p.vx, pull * p.uy - 0.2 * p.vy
"""


def assert_on_the_hoop(reaches):
    within_range = reaches[reaches < 200]
    assert len(within_range) > 50
    assert np.mean(abs(within_range - 90) < 10) > 0.8


@pytest.mark.slow
def test_a_newcomers_path(open_page, dist, tmp_path):
    (tmp_path / "host/some").mkdir(parents=True)
    (tmp_path / "host/some/path").symlink_to(dist)
    with plain_host(tmp_path / "host") as host:
        page = open_page(url=f"{host}some/path/", viewport=DESKTOP).page
        page.get_by_role("link", name="Open the stage").click()
        stage = Stage(page).booted()
        stage.press("Pause")

        stage.choose("New", "empty")
        stage.choose("Add element", "button")
        assert [body["forces"] for body in stage.snapshot()["bodies"]] == [["repel"]]

        strength = page.get_by_role("slider", name="strength")
        strength.press("Home")
        stage.press("Reset")
        assert np.sum(stage.distances_after(120) < 120) > 20
        strength.press("End")
        assert np.sum(stage.distances_after(120) < 120) < 5

        stage.press("Remove Button")
        stage.run(HOOP)
        stage.press("Add an element with hoop")
        assert_on_the_hoop(stage.distances_after(200))
        # This import is not in the source, and this host lets the frame fetch nothing itself.
        stage.run(f"{HOOP}float(np.median(getattr(np, 'f' + 'ft').fft([7, 0, 0]).real))")
        soon(stage.output).to_contain_text("7Finished")
        stage.write("Python", HOOP)

        link, markup = stage.share(), stage.read("HTML")
        bodies = stage.snapshot()["bodies"]
        page.close()

        visitor = Stage(open_page(url=link, viewport=DESKTOP).page).booted()
        visitor.press("Pause")
        assert (visitor.read("HTML"), visitor.read("Python")) == (markup, HOOP)
        visitor.run()
        assert visitor.snapshot()["bodies"] == bodies
        assert_on_the_hoop(visitor.distances_after(200))

        visitor.export(tmp_path / "export")
        visitor.page.close()

    folder = tmp_path / "export/pyfield"
    listed = json.loads((folder / "manifest.json").read_text())["files"]
    assert sorted(path.name for path in folder.iterdir()) == listed
    with plain_host(tmp_path / "export") as host:
        exported = open_page(url=host, viewport={"width": 600, "height": 500})
        exported.pause()
        exported.step(200)
        assert_on_the_hoop(distances(exported.snapshot()))
        assert exported.warnings == []
        assert all(url.startswith((host, "data:", "blob:")) for url in exported.requests)
