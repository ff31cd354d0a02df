import json
import sys

import pytest
from click.testing import CliRunner

import steptrace
from steptrace.trace import registry
from steptrace_api.cli import main
from steptrace_api.cli._output import write_table

KNN = registry.algorithm("knn").example()


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def call(line, *more, input=None, charset="utf-8"):
    return CliRunner(charset=charset).invoke(main, [*line.split(), *more], input=input, catch_exceptions=False)


def result(line, *more, **options):
    done = call(f"{line} --format json", *more, **options)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)["result"]


def test_with_no_input_it_prints_the_first_example():
    assert call("run knn").stdout == f"{steptrace.run('knn', KNN)}\n"
    assert "243/371 ≈ 0.655".encode() in call("run naive-bayes", charset="ascii").stdout_bytes


def test_sources_of_input(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(KNN | {"k": 3}), encoding="utf-8-sig")
    (tmp_path / "a.yaml").write_text("data: [[1, no], [5, yes]]\nquery: [2]\nk: 1\n")
    assert result("run knn a.json")["by_k"] == {"3": "fail"}
    assert result("run knn a.yaml")["prediction"] == "no"
    assert result("run knn -", input=json.dumps(KNN | {"k": 1}))["by_k"] == {"1": "pass"}
    assert result("run knn --example tied-vote")["tied"] == ["pass", "fail"]


def test_data_starts_afresh_and_set_changes_it(tmp_path):
    (tmp_path / "d.csv").write_text("size;kind\n1,5;a\n2,5;b\n9;b\n")
    assert result("run knn --data d.csv --set query=[1.9] --set k=1 --set metric=manhattan")["by_k"] == {"1": "a"}
    assert call("run knn --set", "wording.title=Week 3: k = 5").stdout.startswith("Week 3: k = 5\n")
    assert "wording" not in KNN


def test_set_needs_no_quotes_round_a_text_and_no_brackets_round_numbers():
    def given(line, *more):
        return json.loads(call(line, *more, "--format=json").stdout)["input"]

    assert given("run knn --set k=1,3")["k"] == [1, 3]
    assert given("run array-slice --set index=1")["index"] == "1"
    assert given("run array-slice --set", "index=[0, 2], [1, 3]")["index"] == "[0, 2], [1, 3]"
    assert given('run array-slice --set index="1"')["index"] == "1"


def test_a_trace_or_a_problem_file_in_place_of_an_input_is_recognised():
    assert "steptrace render" in call("run knn -", input=call("run knn --format json").stdout).stderr
    assert "steptrace build" in call("run knn -", input=json.dumps({"algorithm": "knn", "input": KNN})).stderr


def test_a_file_takes_its_format_from_its_name_and_holds_every_notation(tmp_path):
    assert call("run knn -o out/trace.json").stdout == ""
    assert {"latex", "mathml", "expression"} <= steptrace.load("out/trace.json").steps[0].calculations[0].keys()
    call("run knn --step 2 -o vote.svg")
    assert (tmp_path / "vote.svg").read_text(encoding="utf-8").startswith("<svg")
    assert "<math" in call("run knn --format html").stdout


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rnu knn", "Did you mean “run”?"),
        ("run kmm-", "no algorithm"),
        ("describe naive-byes", "Did you mean “naive-bayes”?"),
        ("run knn --set k=9", "k is 9, but there are only 8 rows"),
        ("run knn --set metirc=cosine", "Did you mean “metric”?"),
        ("run knn --set k", "NAME=VALUE"),
        ("run knn --set k=[1,3", "--set k: this is not JSON"),
        ("run knn --set k.x=1", "not an object"),
        ("run knn --set p=1e-999999999", "100"),
        ("run knn --set metric=\x1b[2J", "\\x1b[2J"),
        ("run knn --example wieghted", "Did you mean “weighted”?"),
        ("run knn gone.json", "gone.json"),
        ("run knn a.json --example weighted", "not both"),
        ("run knn marks.csv", "--data 'marks.csv'"),
        ("run knn -o notes.pdf", ".pdf is not a format"),
        ("quiz knn -o quiz.gift", "Use one of .xml, .zip, .apkg"),
        ("run knn --no-header", "--data"),
        ("run knn --decimals 99", "at most 12"),
        ("run knn --step 99", "no step"),
        ("verify .", "no .json file"),
    ],
)
def test_errors_go_to_stderr(line, words):
    done = call(line)
    assert done.exit_code != 0 and done.stdout == "" and words in done.stderr


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("STEPTRACE_HEAVY_WORKERS", "none")
    done = call("serve")
    assert done.exit_code == 1 and "STEPTRACE_HEAVY_WORKERS" in done.stderr


def test_list_and_describe():
    assert [line.split("\t")[0] for line in call("list").stdout.splitlines()] == list(registry.families())
    assert json.loads(call("list --json").stdout)[0].keys() == {"id", "title", "family", "summary"}
    described = call("describe knn").stdout
    assert "k\t3\tHow many neighbours" in described and "manhattan" in described and "tied-vote" in described


def test_a_terminal_gets_an_aligned_table_in_which_text_stays_text(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    write_table(["id", "note"], [["a", "[red]:smile:"], ["longer", "b"]])
    first, second = capsys.readouterr().out.splitlines()[-2:]
    assert first.index("[red]:smile:") == second.index("b")


def test_verify_reports_each_file(tmp_path):
    call("run naive-bayes -o good.json")
    assert call("verify good.json").exit_code == 0
    text = (tmp_path / "good.json").read_text(encoding="utf-8")
    (tmp_path / "bad.json").write_text(text.replace('"exact":"243/371"', '"exact":"244/371"'), encoding="utf-8")
    (tmp_path / "cut.json").write_text(text[:500], encoding="utf-8")
    done = call("verify .")
    assert done.exit_code == 1 and done.stdout.startswith("good.json: ok")
    for words in ("bad.json: /result/posteriors/crowded/exact", "cut.json: the file is damaged", "2 of 3 traces"):
        assert words in done.stderr
