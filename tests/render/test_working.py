"""Lines of working, from a trace that somebody may have edited."""

import pytest

from steptrace.render.mathml import safe_mathml
from steptrace.render.tex.prose import prose
from steptrace.render.tex.working import for_handout, for_markdown
from steptrace.trace.records import every_step
from steptrace.trace.registry import families
from tests.render.traces import example, line


@pytest.mark.parametrize(
    "latex",
    [
        r"\input{notes}",
        r"\immediate\write18{ls}",
        r"\csname input\endcsname",
        r"\text{\input{notes}}",
        r"^^5cinput{notes}",
        r"x$ \par $",
        r"x} {",
        r"\frac{1",
        r"\left\input x\right)",
        r"\begin{filecontents}{x}\end{filecontents}",
        r"x % y",
        r"a & b \\ c",
        "x\x7f",
        "x\\",
        "{" * 500 + "}" * 500,
        "",
    ],
    ids=lambda latex: latex[:20],
)
def test_latex_off_the_list_gives_way_to_the_text(latex):
    assert for_handout(line("plain", latex=latex)) == "plain"
    assert for_markdown(line("plain", latex=latex)) is None


def test_words_inside_maths_are_escaped_again():
    written = for_handout(line(latex=r"\text{^^5cinput $ % \textbackslash{}x}"))
    assert written == r"\piece{\text{\textasciicircum{}\textasciicircum{}5cinput \$ \% \textbackslash{}x}}"


def test_a_line_may_break_at_its_signs_but_not_after_a_leading_minus():
    assert for_handout(line(latex=r"x = -1 + \frac{2 + 3}{4}")) == r"\piece{x}\stage{{}=-1}\piece{{}+\frac {2+3}{4}}"


def test_a_fraction_far_wider_than_the_page_is_written_as_text():
    assert for_handout(line("plain", latex=rf"\frac{{{'+'.join(['10.5'] * 40)}}}{{40}}")) == "plain"


def test_markdown_maths_has_no_sign_that_markdown_would_take():
    written = for_markdown(line(latex=r"{w}_{1}^{*} < \left[a\,b\right]"))
    assert written == r"{w} _ {1}^{\ast }\lt \left\lbrack a\thinspace b\right\rbrack"
    assert for_markdown(line(latex=r"\text{![x](y)}")) is None


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("50% of a_b", r"50\% of a\_b"),
        ("d² ≈ w₁₂", r"d\textsuperscript{2} \ensuremath{{\approx}} w\textsubscript{12}"),
        ("x̄ naïve", r"\ensuremath{{\bar{x}}} naïve"),
        ("a--b\nc-d", "a-{}-b c-d"),
        ("हि", r"\inscript{Devanagari}{हि}{\missing{09}{39}\missing{09}{3F}}"),
    ],
)
def test_prose(text, latex):
    assert prose(text) == latex


@pytest.mark.parametrize(
    "mathml",
    [
        "<math><script>alert(1)</script></math>",
        "<math><mtext><img src='x' onerror='alert(1)'/></mtext></math>",
        "<math><maction><mi>x</mi></maction></math>",
        "<!DOCTYPE a [<!ENTITY b 'c'>]><math><mi>&b;</mi></math>",
        "<div><mi>x</mi></div>",
        "<math><mi>x</math>",
        "<math>" + "<mrow>" * 2000 + "</mrow>" * 2000 + "</math>",
    ],
    ids=lambda mathml: mathml[:30],
)
def test_mathml_off_the_list_is_refused(mathml):
    assert safe_mathml(line(mathml=mathml)) is None


def test_mathml_keeps_only_known_attributes():
    mathml = """<math onclick="a"><mo href="javascript:a" stretchy="false" width='"x'>&lt;</mo></math>"""
    assert safe_mathml(line(mathml=mathml)) == '<math displaystyle="true"><mo stretchy="false">&lt;</mo></math>'


@pytest.mark.parametrize("id", families())
def test_what_the_engine_writes_is_on_the_lists(id):
    for step in every_step(example(id)["steps"]):
        for each in step["calculations"]:
            assert safe_mathml(each), each["mathml"]
            assert r"\piece" in for_handout(each) or len(each["text"]) > 100, each["latex"]
