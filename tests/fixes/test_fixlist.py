import pytest

from faultcast.mining.fixes.fixlist import FixList, read_fix_list
from faultcast.mining.fixes.verdict import Basis, Verdict
from faultcast.mining.git.records import Change, MergedCommit
from faultcast.mining.support.errors import FaultcastError

PLAIN = Change("abcd1" + "0" * 35, 1, "someone", "One")
MERGE = Change("f" * 40, 2, "someone", "Merge", (MergedCommit("abcd2" + "0" * 35, "Two"),))


@pytest.mark.parametrize(
    "content",
    [
        b"1a2b3c4\n!0123456\n",
        b"\xef\xbb\xbf# ours\r\n\r\n 1A2B3C4 \r\n! 0123456# no fix",
        b"1a2b3c4 added a caf\xe9\r!0123456 2024 was wrong\r",
        b"1a2b3c4, !0123456",
        b"1a2b3c4 !0123456 1a2b3c4",
        b'- `1a2b3c4`\n"!0123456";\n',
        b"https://git.example/a/b/commit/1a2b3c4\n!0123456",
    ],
)
def test_lists_as_people_type_them(tmp_path, content):
    (tmp_path / "fixes").write_bytes(content)
    assert read_fix_list(tmp_path / "fixes").entries == ("1a2b3c4", "!0123456")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"1a2b3c4\nmain\n", "line 2: 'main' is not a commit id"),
        (b"1.23E+07", "line 1: '1.23E\\+07' is not a commit id"),
        (b"1a2b3c4..5d6e7f8", "is not a commit id"),
        ("1a2b3c4".encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_bad_lists(tmp_path, content, message):
    (tmp_path / "fixes").write_bytes(content)
    with pytest.raises(FaultcastError, match=message):
        read_fix_list(tmp_path / "fixes")


def test_a_missing_or_huge_file(tmp_path):
    with pytest.raises(FaultcastError, match="No such file"):
        read_fix_list(tmp_path / "fixes")
    with (tmp_path / "fixes").open("wb") as file:
        file.truncate(2**28 + 1)
    with pytest.raises(FaultcastError, match="larger than 256 MiB"):
        read_fix_list(tmp_path / "fixes")


def test_an_id_inside_a_merge_stands_for_it_and_a_veto_wins():
    assert FixList(["abcd2"]).verdict(MERGE) == Verdict(True, Basis.LIST, "abcd2")
    assert FixList(["abcd2"]).verdict(PLAIN) is None
    assert FixList(["ffff", "!abcd2"]).verdict(MERGE) == Verdict(False, Basis.VETO, "abcd2")


def test_an_ambiguous_id_is_refused():
    with pytest.raises(FaultcastError, match=r"abcd in the list .* abcd10+ and abcd20+"):
        FixList(["abcd"]).check([PLAIN, MERGE])


def test_an_unknown_id_is_a_warning(caplog):
    FixList(["abcd1", "!abcd2"]).check([PLAIN, MERGE])
    assert not caplog.text
    FixList(["abcd1", "!9999"]).check([PLAIN, MERGE])
    assert "1 of the listed fixes match no commit" in caplog.text
    assert "!9999" in caplog.text
