import json
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from steptrace import InputError
from steptrace.courses import build
from steptrace_api.cli import main

MARGIN = "algorithm: svm-margin\ninput: {w: [6, 8]}\n"


@pytest.fixture
def course(tmp_path):
    (folder := tmp_path / "course").mkdir()
    (folder / "margin.yaml").write_text(MARGIN)
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "site"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def links(page):
    return BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")("a")


def test_the_index_links_every_page_in_order(course, out):
    (course / "week 1").mkdir()
    for name in ("week 1/10 #b.yml", "week 1/2.5 a.yaml", "_draft.yaml"):
        (course / name).write_text(MARGIN + f"title: '<i>{name}'")
    result = CliRunner().invoke(main, ["build", str(course), "-o", str(out)])
    assert result.exit_code == 0 and "3 pages" in result.stdout
    found = links(out / "index.html")
    assert [link.text for link in found[2::2]] == ["<i>week 1/2.5 a.yaml", "<i>week 1/10 #b.yml"]
    assert all((out / unquote(link["href"])).is_file() and "#" not in link["href"] for link in found)
    assert links(out / "week 1" / "2.5 a.html")[0]["href"] == "../index.html"
    assert json.loads((out / "margin.json").read_bytes())["result"]["margin"]["exact"] == "1/5"


def test_every_bad_file_is_named_and_the_site_is_left_alone(course, out):
    build(course, out)
    before = contents(out)
    (course / "margin.yaml").write_text(MARGIN + "title: Changed")
    (course / "broken.json").write_text("{")
    (course / "wrong.yaml").write_text(MARGIN.replace("w:", "v:"))
    result = CliRunner().invoke(main, ["build", str(course), "-o", str(out)])
    assert result.exit_code == 1
    assert "broken.json: " in result.stderr and "wrong.yaml: w is missing" in result.stderr
    assert contents(out) == before


def test_a_rebuild_replaces_its_own_files_and_keeps_the_rest(course, out):
    (course / "gone.yaml").write_text(MARGIN)
    build(course, out)
    (out / "notes.txt").write_text("mine")
    (course / "gone.yaml").unlink()
    (course / "margin.yaml").write_text(MARGIN + "title: Changed")
    build(course, out)
    assert [link.text for link in links(out / "index.html")] == ["Changed", "JSON"]
    assert (out / "notes.txt").read_text() == "mine" and (out / "gone.html").exists()


@pytest.mark.parametrize(("built", "cause"), [(False, "was not made by"), (True, "has been edited")])
def test_somebodys_own_file_is_never_replaced(course, out, built, cause):
    build(course, out) if built else out.mkdir()
    (out / "index.html").write_text("mine")
    before = contents(out)
    with pytest.raises(InputError, match=f"index.html {cause}"):
        build(course, out)
    assert contents(out) == before


def test_a_site_inside_the_course_is_not_read_as_problems(course):
    assert build(course, course / "site") == build(course, course / "site") == build(course, course / "other")
    with pytest.raises(InputError, match="a folder of its own"):
        build(course, course)


def test_a_json_file_that_is_data_is_not_a_problem(course, out):
    (course / "a.json").write_text('[{"x": 1, "y": "a"}, {"x": 5, "y": "b"}]')
    (course / "near.yaml").write_text("algorithm: knn\ninput: {data: {file: a.json}, query: [2], k: 1}")
    assert [str(page.name) for page in build(course, out)] == ["margin", "near"]


@pytest.mark.parametrize("name", ["Margin.yml", "index.yaml"])
def test_two_pages_cannot_share_a_name(course, out, name):
    (course / name).write_text(MARGIN)
    with pytest.raises(InputError, match="the same name as"):
        build(course, out)


def test_a_problem_file_cannot_be_a_link_to_elsewhere(course, out, tmp_path):
    (tmp_path / "private.yaml").write_text(MARGIN)
    (course / "link.yaml").symlink_to(tmp_path / "private.yaml")
    with pytest.raises(InputError, match="leads outside"):
        build(course, out)


def test_an_empty_folder_is_refused(course, out):
    (course / "margin.yaml").unlink()
    with pytest.raises(InputError, match="holds no problem files"):
        build(course, out)
