import pytest

from liftlab import InputError
from liftlab.grading.lms.roster import read_roster


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "007\nab2\n",
        "id\r\n007\r\n\r\nab2\r\nab2",
        "Class list\n\nName;Student ID\nNé, Zoë;007\nLee, Al;ab2\n",
        'name, id\n"Né, Zoë", 007\nAl, ab2\n',
    ],
)
def test_a_plain_roster_is_read(text, encoding, tmp_path):
    path = tmp_path / "list.csv"
    path.write_bytes(text.encode(encoding))
    roster = read_roster(path)
    assert [student.id for student in roster.students] == ["007", "ab2"]
    assert roster.find_students("7") == roster.students[:1]
    assert not roster.find_students("ab")


@pytest.mark.parametrize(("encoding", "name"), [("cp1250", "Šťastný"), ("shift_jis", "山田、太郎")])
def test_ids_are_read_from_a_legacy_encoding(encoding, name, tmp_path):
    path = tmp_path / "list.csv"
    path.write_bytes(f"id,name\nab1,{name}\n".encode(encoding))
    assert [student.id for student in read_roster(path).students] == ["ab1"]


def test_commas_in_names_are_not_the_delimiter_when_a_row_is_short(tmp_path):
    path = tmp_path / "list.csv"
    path.write_text("id;name;grade\ns0;Lee, Al;3\ns1;Lee, Bo\ns2;Lee, Cy;3\n")
    assert [student.id for student in read_roster(path).students] == ["s0", "s1", "s2"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("list.csv", b"", "lists no students"),
        ("list.csv", b"\0\1\2", "list.csv cannot be read"),
        ("list.xlsx", b"id\nab1\n", "list.xlsx cannot be read"),
        ("list.csv", b"a,b\n1,2\n", "no column of ids"),
        ("list.csv", b"id\n1.2E+11\n", "Row 2 of .* has rounded"),
        ("list.csv", b"id,name\n7,Al\n007,Bo\n", "Rows 2 and 3 of .* the same id"),
    ],
)
def test_an_unusable_roster_raises_with_the_cause(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_roster(tmp_path / name)
