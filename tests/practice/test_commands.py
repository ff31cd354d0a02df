from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from click.testing import CliRunner

import steptrace
from steptrace_api.cli import main


def run(*arguments, typed=""):
    return CliRunner().invoke(main, arguments, input=typed)


def test_practise_shows_the_table_hints_asks_again_and_scores():
    fresh = steptrace.problem("naive-bayes", seed=7)
    answers = [each["key"]["text"] for each in fresh["questions"]]
    done = run("practise", "naive-bayes", "--seed", "7", typed="\n".join(["?", "\x1b[31mwhat", *answers]))
    assert done.exit_code == 0 and "\x1b" not in done.output
    assert fresh["questions"][0]["hint"] in done.output and "cannot be read" in done.output
    assert " ".join(fresh["given"][0]["rows"][-1]) in " ".join(done.output.split())
    assert done.output.endswith("You scored 5 out of 5.\n") and "Conventions" not in done.output


def test_practise_names_a_slip_and_then_shows_the_solution():
    slip = steptrace.problem("naive-bayes", seed=7)["questions"][0]["key"]["mistakes"][0]
    done = run("practise", "naive-bayes", "--seed", "7", typed=f"{slip['answer']}\n\n")
    assert slip["text"] in " ".join(done.output.split()) and "Conventions" in done.output
    assert done.exit_code == 0 and "You scored 0 out of 5." in done.output


def test_quiz_writes_each_format(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(fromstring(run("quiz", "knn", "--count", "3").stdout_bytes)) == 3
    assert run("quiz", "knn", "--count", "1", "-o", "mine.apkg").exit_code == 0
    assert "collection.anki2" in ZipFile("mine.apkg").namelist()
    assert run("quiz", "knn", "--count", "1", "--format", "qti").exit_code == 0
    assert "imsmanifest.xml" in ZipFile("knn.zip").namelist()


def test_quiz_refuses_clearly(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "knn.zip").write_text("mine")
    assert "cannot write knn.zip" in run("quiz", "knn", "--count", "1", "--format", "qti").output
    assert (tmp_path / "knn.zip").read_text() == "mine"
    assert "Did you mean “result/prediction”" in run("quiz", "knn", "--ask", "result/predict").output
