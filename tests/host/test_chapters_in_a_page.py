from tests.host.page_double import PageDouble


def test_under_reduced_motion_a_chapter_applies_at_once():
    page = PageDouble(count=50)
    page.frame(still=True)
    page.frame(now=0)
    page.frame(chapter=[[-1, {"count": "20"}]])
    assert page.field.count == 20


def test_a_chapter_sets_the_pointer_and_each_mistake_names_its_section():
    page = PageDouble(count=50)
    outer, inner = {"pointer": "attract", "seed": "3"}, {"size": "huge", "aos": "fade"}
    answer = page.answer(chapter=[[-1, outer], [-2, inner]])
    assert answer["settings"]["pointer"]
    assert [(n, text.split("=")[0]) for n, text in answer["report"]["problems"]] == [
        (-1, "data-seed"),
        (-2, "data-size"),
    ]
    assert not page.answer(chapter=[])["settings"]["pointer"]
