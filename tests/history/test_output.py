import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultcast.mining.support.output import cell, staged, write_table


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "\n=1"])
def test_a_formula_stays_text(text):
    assert cell(text) == f"'{text}"


def test_bytes_that_are_no_utf8_are_spelled_out():
    assert (cell("caf\udce9.java"), cell("café.java")) == ("caf\\xe9.java", "café.java")


@given(st.lists(st.text("=+-@\t\r\n\",' aé"), min_size=2, max_size=2))
def test_any_text_comes_back_as_one_harmless_cell(tmp_path_factory, texts):
    table = tmp_path_factory.mktemp("table") / "table.csv"
    write_table(table, ["a", "b"], [map(cell, texts)])
    with table.open(encoding="utf-8", newline="") as file:
        _, row = csv.reader(file)
    for text, read in zip(texts, row, strict=True):
        assert read in (text, f"'{text}")
        assert not read.startswith(tuple("=+-@\t\r\n"))


def test_a_failure_leaves_the_old_tables(tmp_path):
    (tmp_path / "a.csv").write_text("old")
    with pytest.raises(OSError, match="full"), staged(tmp_path) as stage:
        (stage / "a.csv").write_text("new")
        raise OSError("full")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a.csv": "old"}
