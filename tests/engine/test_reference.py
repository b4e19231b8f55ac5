import pytest

from tests.engine.reference import ABSENT, load, replay

REFERENCE = load()


@pytest.mark.skipif(REFERENCE is None, reason=ABSENT)
@pytest.mark.parametrize(
    "case", REFERENCE["cases"] if REFERENCE else [{}], ids=lambda c: c.get("name")
)
def test_a_recorded_scene_is_matched(case):
    _, errors = replay(REFERENCE, case)
    assert errors == {}
