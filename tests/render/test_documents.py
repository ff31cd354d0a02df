import json
import os
import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from markdown_it import MarkdownIt

from steptrace import InputError, Trace
from steptrace.render.formats import FORMATS, Rendered, render, save
from steptrace_api.cli import main
from tests.render.traces import AWKWARD, CODE, awkward, example, made, table


def soup(html):
    return BeautifulSoup(html, "html.parser")


def read_markdown(text):
    return soup(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))


def test_markdown_alone_has_tables_and_descriptions_but_no_images():
    rendered = render(example("knn"), "markdown")
    page = read_markdown(rendered.text)
    assert not rendered.files and not page.img
    assert [cell.text for cell in page("table")[1].tbody.tr("td")] == ["1", "(5, 6)", "1", "1", "pass"]
    assert example("knn")["steps"][0]["frames"][0]["description"] in page.text


def test_a_document_states_its_problem():
    page = read_markdown(render(example("naive-bayes"), "markdown").text)
    assert page.h2.text == "The problem" and "alpha = 1;" in page.p.text and "day: weekend" in page.p.text
    assert len(page.table.tbody("tr")) == 10


def test_saved_markdown_finds_its_images(tmp_path):
    save(render(example("knn"), "markdown", images=True), tmp_path / "notes" / "knn.md")
    images = read_markdown((tmp_path / "notes" / "knn.md").read_text())("img")
    assert len(images) == 5
    assert all((tmp_path / "notes" / image["src"]).read_text().startswith("<svg") and image["alt"] for image in images)


@pytest.mark.parametrize("text", [*AWKWARD, "# a", "1. a", "- a", "> a", "---", "&amp;", "<http://a.example>", "~~a~~"])
def test_text_comes_through_markdown_unchanged(text):
    page = read_markdown(render(made(table((text, "1")), text=text), "markdown").text)
    assert page.p.text == page.td.text == text
    assert not page.p.find(True) and not page.td.find(True)


def test_code_cannot_leave_its_fence():
    assert read_markdown(render(made(CODE), "markdown").text).pre.text.endswith("    print('```', x)\n")


def test_html_holds_the_trace_the_player_and_every_step():
    page = soup(render(awkward(), "html", "2").text)
    data, player = page("script")
    assert data.parent.name == "step-trace" and data.parent["step"] == "2"
    assert json.loads(data.string) == awkward()
    digest = b64encode(sha256(player.string.encode()).digest()).decode()
    assert f"script-src 'sha256-{digest}'" in page.find(attrs={"http-equiv": True})["content"]
    assert [each.p.text for each in page("section")[1:]] == [step["text"] for step in awkward()["steps"]]
    assert page.math and page.svg and page.table and not page.b
    assert page.title.text == awkward()["title"]


def test_substeps_nest_in_html():
    trace = made(frames=[{}] * 3)
    trace["steps"][0]["steps"] = [trace["steps"].pop(1)]
    page = soup(render(trace, "html").text)
    assert [each.parent.name for each in page("section")] == ["div", "section", "div"]


def test_a_notebook_gets_the_panel():
    shown = soup(Trace.of(example("knn"))._repr_html_())
    assert shown.find("step-trace").svg and not shown.html


def test_text_prints_a_table_once_and_then_what_changes():
    rows = [(name, "0") for name in "abcdefgh"]
    frames = [{}, {"roles": {"chosen": ["a"]}}, {"rows": ["a", "b"]}, {}, {"set": {"c/1": {"text": "25"}}}]
    steps = re.split(r"\n\d\. Look\n   Words.\n", render(made(table(*rows), frames), "text").text)[1:]
    assert [step.count("View") for step in steps] == [1, 0, 0, 0, 1]
    assert steps[4].splitlines()[:4] == [
        "   View (what has changed):",
        "     name   n",
        "     ────  ──",
        "     c     25",
    ]


def test_text_tables_line_up_wide_letters_and_hold_no_escapes():
    text = render(made(table(("中文字", "1"), ("\x1b[2J", "2"))), "text").text
    assert "     中文字   1\n     \\x1b[2J  2\n" in text


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "html"])
def test_a_checkpoint_comes_before_its_step_and_its_answer_is_given(format):
    key = {"answer": 3, "range": None, "explanation": "Because of this.", "mistakes": []}
    question = {"id": "q", "before_step": "2", "kind": "number", "prompt": "How many?", "options": [], "hint": ""}
    text = render({**made(frames=[{}, {}]), "questions": [{**question, "key": key}]}, format).text
    assert text.index("1. Look") < text.rindex("How many?") < text.index("2. Look")
    assert re.search(r"The answer is 3\. Because of this", text)


def test_one_step_is_a_trace_with_nothing_dangling():
    trace = json.loads(render(example("naive-bayes"), "json", "5").text)
    (step,) = trace["steps"]
    assert step["id"] == "5" and set(trace["views"]) == {frame["view"] for frame in step["frames"]}
    assert not any(each["uses"] for each in step["calculations"])


def test_an_unknown_step_or_format_is_named():
    with pytest.raises(InputError, match="no step “9”. The steps are 1, 2, 3, 4, 5"):  # noqa: RUF043
        render(example("knn"), "svg", "9")
    with pytest.raises(InputError, match="Did you mean “latex”"):
        render(example("knn"), "latx")


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full(path, data):
        path.write_text("half")
        raise OSError("no space")

    (path := tmp_path / "a.txt").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(OSError, match="no space"):
        save(Rendered("new", "text/plain"), path)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_saving_keeps_a_link_and_a_private_mode(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    save(Rendered("new", "text/plain"), link)
    assert link.is_symlink() and real.read_text() == "new" and real.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("format", FORMATS)
def test_the_command_redraws_a_stored_trace(format):
    result = CliRunner().invoke(main, ["render", "-", "--format", format], json.dumps(example("knn")))
    assert result.stdout == render(example("knn"), format).text


def test_the_command_refuses_what_is_no_trace():
    result = CliRunner().invoke(main, ["render", "-"], "{}")
    assert result.exit_code == 1 and "not a trace" in result.stderr
