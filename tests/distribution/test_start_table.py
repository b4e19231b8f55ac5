from tests.distribution.start_table import PATH, table


def test_the_manual_says_what_starts_at_once():
    assert table() in PATH.read_text(), "Run python -m tests.distribution.start_table"
