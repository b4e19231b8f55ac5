import pytest

from tests.engine.peer_scenes import scenes
from tests.engine.reference import load, replay

pytestmark = pytest.mark.usefixtures("each_path")


@pytest.mark.parametrize("name", [scene["name"] for scene in scenes()])
def test_a_scene_ends_as_it_does_in_fundamental(name):
    reference = load()
    (case,) = (case for case in reference["cases"] if case["name"] == name)
    assert replay(reference, case)[1] == {}
    for left_out in case["bodies"]:
        others = [body for body in case["bodies"] if body is not left_out]
        assert replay(reference, case | {"bodies": others})[1], "a body has no part in the scene"
