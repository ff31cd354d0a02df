import math
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steptrace.practice.arithmetic import UnreadableError, readings

ROOT = math.sqrt(2)
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("value", "texts"),
    [
        (
            0.526,
            ["0.526", ".526", "0,526", ",526", "52.6%", "52,6 %", " +0.526 ", "5.26e-1", "5.26 × 10⁻¹", "5.26x10^-1"],
        ),
        (0.526, ["≈ 0.526", "P = 10/19 ≈ 0.526", "0.526 bits", "0.526.", "０．５２６", "०.५२६", "about 0.526"]),
        (10 / 19, ["10/19", "10 / 19", "10÷19", "(4+6)/(20-1)"]),
        (2 * ROOT, ["2*sqrt(2)", "2√2", "2 SQRT 2", "√8", "8^0.5", "8**(1/2)", "2·√(2)", "2^1,5"]),
        (1 / (2 * ROOT), ["1/2√2", "√2/4"]),
        (-0.5, ["-1/2", "−½", "–0,5", "-2^-1", "1/-2"]),
        (1.5, ["1½", "1 ½", "1 1/2", r"\frac{3}{2}", "3 out of 2", "3/2 (1.5)", "3/2 or 1.5", "150 per cent"]),
        (6 / math.sqrt(5), ["6/5 √5", r"6/\sqrt{5}"]),
        (0.5, ["-1/4 log2(1/4)", "-1/4log2(1/4)", "σ(0)"]),
        (4, ["four", "2 (2)", "8 (0.5)"]),
        (-4, ["-2^2", "-2²"]),
        (512, ["2^3^2"]),
        (1234567.5, ["1,234,567.5", "1.234.567,5", "1 234 567,5", "1'234'567.5"]),
        (math.log2(3), ["log2(3)", "log₂3".replace("3", "(3)"), "ln(3)/ln 2"]),
        (1 / (1 + math.exp(-2)), ["1/(1+e^-2)", "1/(1 + exp(-2))"]),
        (2 * math.pi, ["2π", "2*pi"]),
        (1e-150, ["1e-150"]),
        (-math.inf, ["-infinity", "−∞"]),
    ],
)
def test_numbers_are_read_as_people_type_them(value, texts):
    for text in texts:
        assert [each.f for each in readings(text)] == [pytest.approx(value, rel=1e-12, abs=0)], text


def test_a_comma_before_three_digits_can_mean_either():
    assert [each.f for each in readings("1,414")] == [1.414, 1414]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *(
            (text, "cannot be read")
            for text in ("banana", "1 2", "1.2.3", "1,2,3", "(1", "2+", "log(2)", "1 2 3/4", "x != 5", "1 or 2")
        ),
        ("__import__('os')", "cannot be read"),
        ("9^9^9^9", "too large"),
        ("1e999999999", "too large"),
        ("1e-999999999", "too small"),
        ("exp(exp(99))", "too large"),
        ("1/0", "divides by 0"),
        ("sqrt(-1)", "no real value"),
        ("(" * 5000, "limit of 200"),
    ],
)
def test_what_cannot_be_read_says_why(text, cause):
    with pytest.raises(UnreadableError, match=cause):
        readings(text)


TOKENS = [*"0129.,+-*/^()%√ eπ²½", "sqrt", "ln", "log2", "exp", "99", "1e99", "0.5", "^199"]


@quick
@given(st.text(max_size=20) | st.lists(st.sampled_from(TOKENS), max_size=12).map("".join))
def test_any_text_is_a_number_or_unreadable(text):
    with suppress(UnreadableError):
        assert all(isinstance(each.f, float) for each in readings(text))


def _joined(parts):
    (left, a), sign, (right, b) = parts
    return f"({left}){sign}({right})", {"+": a + b, "-": a - b, "*": a * b, "/": a / b if b else None}[sign]


EXPRESSIONS = st.recursive(
    st.fractions(-20, 20, max_denominator=9).map(lambda x: (str(x), x)),
    lambda inner: st.tuples(inner, st.sampled_from("+-*/"), inner).map(_joined).filter(lambda e: e[1] is not None),
    max_leaves=6,
)


@settings(quick, max_examples=50)
@given(EXPRESSIONS)
def test_arithmetic_agrees_with_fractions(expression):
    assert readings(expression[0])[0].fraction() == expression[1]
