from types import SimpleNamespace

import pytest

from liftlab.io.delimited import decode_text, detect_delimiter
from liftlab.validation.errors import InputError
from tests.io.builders import CLEAN_CSV, EXPECTED_COLUMNS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["", "town\r\nZürich €\r\n"])
def test_decode_text_detects_the_encoding(text, encoding):
    warnings = []
    assert decode_text(text.encode(encoding), on_warning=warnings.append) == text
    expects_warning = encoding == "cp1252" and text != ""
    assert len(warnings) == int(expects_warning)


@pytest.mark.parametrize("encoding", ["ascii", "no-such-codec"])
def test_wrong_explicit_encoding_is_rejected(encoding):
    with pytest.raises(InputError, match=encoding) as raised:
        decode_text("é".encode(), encoding)
    assert raised.value.error_code == "encoding"


def test_explicit_encoding_is_used(read_content):
    table = read_content("a;b\nŁódź;1\n".encode("cp1250"), encoding="cp1250")
    assert table["a"][0] == "Łódź"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "towns", [["’s-Hertogenbosch", "Ö", "€x", "Ã"], ["Ã", "Ã", "Ã"], ["É", "½"]]
)
def test_non_ascii_characters_in_a_short_file(read_content, towns, encoding):
    text = "town,n\n" + "".join(f"{town},1\n" for town in towns)
    assert read_content(text.encode(encoding))["town"].tolist() == towns


def test_installed_charset_detector_does_not_affect_the_result(read_content, monkeypatch):
    detector = SimpleNamespace(detect=lambda _: {"encoding": "koi8-r"})  # decodes any bytes
    monkeypatch.setattr("bs4.dammit.chardet_module", detector)
    for encoding in ("utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"):
        byte_order_mark = "\ufeff" if "16" in encoding else ""
        data = (byte_order_mark + CLEAN_CSV).encode(encoding)
        assert read_content(data).to_dict("list") == EXPECTED_COLUMNS
    with pytest.raises(InputError, match="not text in"):
        read_content("a,b\nŤ,1\n".encode("cp1250"))


@pytest.mark.parametrize(
    ("text", "expected_names"),
    [
        ("id,tags\n" + "0,a|b|c|d\n" * 20, ["id", "tags"]),
        ("Customers, spring\nid;score\n1;0,5\n2;0,7\n", ["id", "score"]),
        ("id;score\n1;0,5;\n2;0,7;\n", ["id", "score"]),
        ("sep=;\nScore, model;Umsatz, EUR\n0,5;12,50\n", ["Score, model", "Umsatz, EUR"]),
    ],
)
def test_delimiter_is_detected(read_content, text, expected_names):
    assert list(read_content(text)) == expected_names


def test_tied_delimiters_are_an_error(read_content):
    with pytest.raises(InputError, match="by commas or by semicolons"):
        read_content("Score, model;Umsatz, EUR\n0,5;12,50\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "|"),
        ("id\nab1\n", "|"),
        ("name number\nAnn 1\n", "|"),
        ("a,b;c\n1,2;3\n", ";"),
        ("a,b,c;d\n1,2,3;4\n", ","),
        ("a\tb\n1\t2\n", "\t"),
        ("id;name;grade\ns0;Lee, Al;3\ns1;Lee, Bo\ns2;Lee, Cy;3\n", ";"),
    ],
)
def test_detection_with_a_fallback_never_raises(text, expected):
    assert detect_delimiter(text, fallback="|") == expected
