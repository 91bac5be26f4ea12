import io

import pytest

from riskmin.tables import Table


def test_text_is_aligned():
    table = Table("Title", ["term", "w"], [["a", -0.0], ["longer", 1 / 3]])
    assert table.text().splitlines() == [
        "Title",
        "term           w",
        "------  --------",
        "a              0",
        "longer  0.333333",
    ]


def test_names_stay_text():
    table = Table("<i>", ["<i>", "w"], [["<i>", "two\nlines"]])
    assert table.html().count("&lt;i&gt;") == 3
    assert len(table.text().splitlines()) == 4


def test_a_long_table_keeps_its_ends_and_counts_the_rest():
    lines = Table("Title", ["k"], [[k] for k in range(100)]).text().splitlines()
    assert lines[3:] == [*map(str, range(10)), "(80 more)", *map(str, range(90, 100))]


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_narrow_encoding_gets_aligned_text_that_it_can_hold(encoding, monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr("sys.stdout", pipe)
    print(Table("Ridge, λ = 1", ["λ", "‖w‖₂"], [["価格", 1]] * 50).text(), flush=True)
    title, header, rule, first, *_ = (
        pipe.buffer.getvalue().decode(encoding).splitlines()
    )
    assert (title, header.split()) == ("Ridge, lambda = 1", ["lambda", "||w||_2"])
    assert len(header) == len(rule) == len(first)
