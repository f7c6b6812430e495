import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slimrt.errors import Fail, InvalidArgument
from slimrt.tuning.table_file import add_records, read_records, read_table
from tests.support.tuning import rectifier, session_with
from tests.support.workloads import ROOT

TEXT = (
    "2\nConv 12 native/lowers/Convolution rows=24 winograd=1 1,8,9,9 threads:1 v1\nMatMul 7 default 4,4 v1\n"
)
CHOICES = {
    ("Conv", 12): ("native/lowers/Convolution", (("rows", 24), ("winograd", 1))),
    ("MatMul", 7): ("default", ()),
}


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\n", " \n\n").replace(" ", "\t ").encode(),
        TEXT.strip().encode(),
    ],
)
def test_reads_a_table_however_it_was_saved(table, content):
    table.write_bytes(content)
    assert read_table(str(table)) == CHOICES


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (TEXT[2:], 1, "number of records"),
        ("-2" + TEXT[1:], 1, "number of records"),
        ("3" + TEXT[1:], 1, "counts 3 records, but there are 2"),
        ("1" + TEXT[1:], 1, "counts 1 records, but there are 2"),
        (TEXT.replace(" 12 ", " twelve "), 2, "'twelve' is not a number"),
        (TEXT.replace("rows=24", "rows=many"), 2, "'rows=many'"),
        (TEXT.replace("rows=24", "rows=1=2"), 2, "'rows=1=2'"),
        (TEXT.replace("7 default 4,4 v1", "7"), 3, "OP HASH KERNEL"),
        (TEXT.replace("MatMul 7", "Conv 12"), 3, "another choice"),
        (TEXT.replace("default", "def\0\x1b[2J"), 3, "not plain text"),
        ("\n\n" + TEXT.replace("MatMul", "Mät"), 5, "not plain text"),
    ],
)
def test_a_damaged_table_fails_the_session_and_names_the_line(table, text, line, cause):
    table.write_text(text, encoding="utf-8")
    with pytest.raises(InvalidArgument, match=f"table.txt is damaged at line {line}: .*{cause}"):
        session_with(rectifier(), table)


def test_a_table_that_is_cut_anywhere_is_refused(table):
    for length in range(1, len(TEXT) - 1):
        table.write_text(TEXT[:length])
        with pytest.raises(InvalidArgument, match="line"):
            read_table(str(table))


@given(st.binary(max_size=40) | st.text("12 \nv=,a/", max_size=40).map(str.encode))
def test_any_content_is_read_or_refused(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzzed.txt"
    path.write_bytes(content)
    try:
        assert isinstance(read_table(str(path)), dict)
    except InvalidArgument as error:
        assert "at line" in str(error)


def test_a_folder_and_a_huge_file_are_refused(table):
    with pytest.raises(InvalidArgument, match="cannot read the dispatch table"):
        session_with(rectifier(), table.parent)
    with table.open("wb") as file:
        file.truncate(1 << 30)
    with pytest.raises(InvalidArgument, match="larger than the limit"):
        session_with(rectifier(), table)


def test_a_merge_keeps_other_writers_records(table):
    foreign, later = "InnerProduct 14124194128933833351 SparseLib 4,1024,384", "Conv 5 new tile=2x3 v2"
    table.write_text(f"3\n{foreign}\n{later}\nConv 12 default v1\n")
    add_records(str(table), {("Conv", 12): ["better", "v1"], ("Add", 1): ["default", "v1"]})
    assert table.read_text().splitlines() == ["4", "Add 1 default v1", later, "Conv 12 better v1", foreign]
    assert ("Conv", 5) not in read_table(str(table))


def test_processes_that_write_at_once_lose_nothing(table):
    program = """
import sys
from slimrt.tuning.table_file import add_records
for number in range(40):
    add_records(sys.argv[1], {(sys.argv[2], number): ["default", "v1"]})
"""
    writers = [subprocess.Popen([sys.executable, "-c", program, table, op]) for op in "ABCD"]
    while any(writer.poll() is None for writer in writers):
        read_records(str(table))  # is never half written
    assert len(read_records(str(table))) == 160
    assert os.listdir(table.parent) == [table.name]


def test_a_write_that_fails_changes_nothing(table, monkeypatch):
    def refuse(*paths):
        raise OSError(28, "No space left on device")

    table.write_text("3" + TEXT[1:])
    with pytest.raises(InvalidArgument):
        add_records(str(table), {("Add", 1): ["default"]})
    table.write_text(TEXT)
    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(Fail, match="No space"):
        add_records(str(table), {("Add", 1): ["default"]})
    assert (table.read_text(), os.listdir(table.parent)) == (TEXT, [table.name])


def test_a_link_is_written_through(table):
    link = table.with_name("link.txt")
    link.symlink_to(table)
    add_records(str(link), {("Add", 1): ["default"]})
    assert link.is_symlink()
    assert table.read_text() == "1\nAdd 1 default\n"


def test_version_1_opens_whole():
    path = ROOT / "tests/data/formats/table-v1.txt"
    choices = read_table(str(path))
    assert len(choices) == int(path.read_text().split()[0])
    assert {op for op, _ in choices} >= {"Conv", "Graph", "Pattern"}
