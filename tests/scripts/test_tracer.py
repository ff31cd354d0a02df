import json
import subprocess
import sys
from textwrap import dedent

import pytest
from click.testing import CliRunner

import steptrace
from steptrace.render.formats import render
from steptrace.stored import stored_record
from steptrace.trace.records import every_step
from steptrace_api.cli import main


@pytest.fixture
def traced(tmp_path):
    def trace(source, *arguments, **options):
        (tmp_path / "lesson.py").write_text(dedent(source).lstrip(), encoding="utf-8")
        found = steptrace.trace_script(tmp_path / "lesson.py", arguments, **options)
        record = stored_record(found.model_dump_json().encode())
        return record, " ".join(f"{step['title']} {step['text']}" for step in every_step(record["steps"]))

    return trace


def test_the_lessons_are_made_plain(traced):
    trace, said = traced("""
        def add(item, bag=[]):
            bag.append(item)
            return bag
        a = add(1)
        b = add(2)
        first, *rest = range(3)
        def f(x, *args, **kwargs):
            return x
        f(*rest, tag="<b>")
        n = 0
        while n < 9:
            n += 1
            if n == 2:
                break
        grid = [[0]] * 2
    """)
    for words in (
        "when the function was defined: [1]. It is not made afresh",
        "b now refers to the same list as a and add's default bag",
        "the star makes rest collect whatever is left over",
        "as the tuple (2,)",
        "as the dict {'tag': '<b>'}",
        "With n = 1, the test n < 9 is true",
        "2 passes, until the break on line 14",
        "grid[0] and grid[1] are one object",
    ):
        assert words in said
    assert trace["result"]["variables"].items() >= {"a": "[1, 2]", "rest": "[1, 2]", "n": "2"}.items()
    assert trace["steps"][2]["facts"]["shared"] == [["a", "b", "add's default bag"]]
    for format in ("text", "markdown", "latex", "svg"):
        assert render(trace, format).text
    assert "<b>" not in render(trace, "html").text


def test_it_runs_as_python_would(traced, tmp_path):
    (tmp_path / "beside.py").write_text("WORD = 'é'")
    source = """
        import sys, beside
        class Loud:
            def __repr__(self):
                print("repr ran")
                return "Loud"
        def squares():
            yield from (n * n
                        for n in range(3))
        loud = Loud()
        try:
            {}["key"]
        except KeyError:
            print(__name__, sys.argv[1:], beside.WORD, sorted(squares(), key=lambda n: -n))
        sys.exit(3)
    """
    trace, said = traced(source, "-x")
    plain = subprocess.run([sys.executable, "-Xutf8", tmp_path / "lesson.py", "-x"], capture_output=True, check=False)
    assert trace["result"]["stdout"] == plain.stdout.decode() == "__main__ ['-x'] é [4, 1, 0]\n"
    assert "so it is caught" in said and "it yields 4" in said and "exit at line 14, with 3" in said
    assert str(tmp_path) not in json.dumps(trace)


@pytest.mark.parametrize(
    ("source", "outcome", "words"),
    [
        ("def f(n):\n    return 1 / n\nf(0)\nprint('no')", "raised", "division by zero. It is raised at line 2"),
        ("print('no')\nif True print(1)", "raised", "at line 2 while reading"),
        ("def f():\n    f()\nf()", "raised", "RecursionError"),
        ("while True:\n    try:\n        n = 1\n    except BaseException:\n        pass", "line-limit", "2,000 lines"),
        ("while True: pass", "line-limit", "at line 1"),
        ("import os\nos._exit(4)", "killed", "status 4"),
    ],
)
def test_the_last_step_says_how_it_ended(traced, source, outcome, words):
    trace, _ = traced(source, lines=2000)
    assert (trace["result"]["outcome"], trace["result"]["stdout"]) == (outcome, "")
    assert words in trace["steps"][-1]["text"]


def test_a_script_that_waits_is_stopped(traced):
    trace, said = traced("import time\ntime.sleep(60)", seconds=0.2)
    assert trace["result"]["outcome"] == "time-limit" and "limit of 0.2 s" in said


def test_a_long_run_is_folded_and_its_result_is_whole(traced):
    trace, said = traced("total = 0\nfor n in range(8000):\n    total += n\nprint(total)")
    assert trace["result"]["stdout"] == "31996000\n"
    assert len(every_step(trace["steps"])) < 30 and "Only the first 10,000 lines" in said


def test_the_command_takes_the_shared_options(tmp_path):
    (tmp_path / "sum.py").write_text("import sys\nprint(sys.argv[1:])")
    done = CliRunner().invoke(main, ["python", str(tmp_path / "sum.py"), "-o", str(tmp_path / "out.json"), "--", "-v"])
    assert done.exit_code == 0
    assert steptrace.load(tmp_path / "out.json").result["stdout"] == "['-v']\n"
    missing = CliRunner().invoke(main, ["python", str(tmp_path / "none.py")])
    assert missing.exit_code == 1 and "cannot read" in missing.output


def test_what_shares_a_line_with_its_heading_is_told_truly(traced):
    _, said = traced("""
        def double(n): return 2 * n
        def sign(n):
            if n < 0: return -1
            return 1
        def pair(): yield 1; yield 2
        sign(double(-2)), list(pair())
    """)
    assert said.count("This makes the function double") == 1
    assert "It returns -4 to the caller" in said
    assert "With n = -4, the test n < 0 is true" in said
    assert said.count("Call pair") == 1


def test_a_generator_that_is_left_early_is_closed_and_yields_no_more(traced):
    _, said = traced("""
        def numbers():
            yield 1
            yield 2
        for n in numbers():
            break
    """)
    assert "Close numbers" in said
    assert "yields None" not in said


def test_a_long_comprehension_is_one_step_and_leaves_room_for_the_rest(traced):
    _, said = traced("""
        squares = {i: [j for j in range(2)] for i in range(20_000)}
        for n in (1, 2): twice = [n for _ in range(5)]
        last = len(squares)
    """)
    assert "The loop makes 2 passes" in said and "last is set to 20000" in said


def test_scopes_that_python_makes_for_itself_are_not_calls(traced):
    trace, said = traced("""
        from dataclasses import dataclass
        type Pair[T] = tuple[T, T]
        def first[T](items: list[T]) -> T:
            return items[0]
        @dataclass
        class Box[T]:
            size: int = 1
    """)
    assert "generic parameters" not in said and "__annotate__" not in said
    assert [step["title"] for step in trace["steps"][3]["steps"][0]["steps"]] == ["Line 7: size: int = 1"]


def test_lazy_imports_frozen_dicts_and_templates_are_shown(traced):
    trace, said = traced("""
        lazy import colorsys
        items = [2]
        fixed = frozendict(a=items)
        greeting = t"hello {items}"
    """)
    assert "colorsys is not imported yet" in said and "fixed['a']" in json.dumps(trace["steps"][2]["facts"]["shared"])
    assert trace["result"]["variables"] == {
        "colorsys": "<lazy import>",
        "items": "[2]",
        "fixed": "frozendict({'a': [2]})",
        "greeting": "Template('hello ', Interpolation([2], 'items'))",
    }
