import pytest

from steptrace import InputError
from steptrace.inputs.files import document_from_bytes, read_document
from steptrace.inputs.json_text import read_json


def test_yaml_keeps_what_was_typed(tmp_path):
    path = tmp_path / "problem.yaml"
    text = "no: [no, Off, 0001, 2024-05-01, 1:30, 1_0, '7', 0.1, .5, 1e-3, +1, 0.12345678901234567890, true, ~, é]"
    path.write_bytes(text.encode("utf-8-sig"))
    words = ["no", "Off", "0001", "2024-05-01", "1:30", "1_0", "7"]
    assert read_document(path) == {"no": [*words, 0.1, 0.5, 0.001, 1, "0.12345678901234567890", True, None, "é"]}


def test_yaml_aliases_and_merges():
    assert document_from_bytes(b"a: &x {k: 1, m: 2}\nb: {<<: *x, k: 3}")["b"] == {"k": 3, "m": 2}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_json_in_any_usual_encoding(encoding):
    assert document_from_bytes('{"é": 1}'.encode(encoding)) == {"é": 1}


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
CHAIN = "a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(70))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\nb: c: d", "line 2"),
        ("a:\n\tb: 1", "line 2.*not tabs"),
        ("a: 1\na: 2", "line 2: “a” is given twice"),
        ("a: 1\n---\nb: 2", "second YAML document"),
        ("a: !!python/name:print x", "tag"),
        ("a: &x [*x]", "anchor"),
        ("a: 1\nb: \x07", "line 2"),
        pytest.param("a: " + "[" * 500, "nested", id="deep"),
        pytest.param(LAUGHS, "aliases", id="laughs"),
        pytest.param(CHAIN, "nested", id="chain"),
        ('{"a": 1,\n"b": }', "line 2"),
        ('{"a": 1, "a": 2}', "twice"),
        ('{"a": NaN}', "Write null"),
        ('["\\ud800"]', "Unicode"),
        pytest.param("[" * 70 + "]" * 70, "nested", id="deep json"),
        (" ", "empty"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        document_from_bytes(text.encode())


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot read “none\.json”"):
        read_document(tmp_path / "none.json")


def test_json_loses_no_digit():
    assert read_json("[0.1, 0.10000000000000000001, 1e-999]") == [0.1, "0.10000000000000000001", "1e-999"]


def test_brackets_in_a_json_string_are_not_nesting():
    assert read_json('["' + "[" * 99 + '"]') == ["[" * 99]
