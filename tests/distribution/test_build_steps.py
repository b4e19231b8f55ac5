from concurrent.futures import ThreadPoolExecutor

import pytest

from web.build.steps import KEPT_PER_STEP, digest, files_in, step


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setenv("PYFIELD_CACHE", str(tmp_path / "cache"))
    path = tmp_path / "source" / "a.txt"
    path.parent.mkdir()
    path.write_text("one")
    return path


def shout(source, made, meanwhile=lambda: None):
    root = source.parent

    def make(out):
        made.append(source.read_text())
        meanwhile()
        (out / "result").write_text(made[-1].upper())

    folder = step("shout", lambda: [digest(files_in(".", root=root), root)], make)
    return (folder / "result").read_text()


def test_a_step_runs_once_for_each_content(source):
    made = []
    for text in ("one", "one", "two", "one"):
        source.write_text(text)
        assert shout(source, made) == text.upper()
    assert made == ["one", "two"]


def test_builds_side_by_side_share_one_run(source):
    made = []
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: shout(source, made), range(4))) == {"ONE"}
    assert made == ["one"]


def test_a_step_that_fails_keeps_nothing(source):
    with pytest.raises(ZeroDivisionError):
        shout(source, [], lambda: 1 / 0)
    assert shout(source, []) == "ONE"


def test_a_file_saved_during_a_step_is_built_again(source):
    assert shout(source, [], lambda: source.write_text("two")) == "TWO"


def test_only_the_latest_results_are_kept(source, tmp_path):
    for number in range(KEPT_PER_STEP + 3):
        source.write_text(str(number))
        shout(source, [])
    assert len(list(tmp_path.glob("cache/steps/shout/*/result"))) == KEPT_PER_STEP
