import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steptrace.maths.calculation import calc, record_of, statement
from steptrace.maths.functions import exp, sqrt, total
from steptrace.maths.mathjson import gives
from steptrace.maths.names import Name
from steptrace.maths.number import inexact, ratio
from steptrace.maths.parse import typed
from steptrace.maths.style import Style
from steptrace.maths.terms import combination, named, node, relation, term, unknown
from tests.conformance.calculator import fault_in

ALL = Style(3, True, True, True)
MATRIX = ((ratio(1), ratio(2)), (ratio(3), ratio(4)))


@pytest.mark.parametrize(
    ("line", "text"),
    [
        (calc("a", "p", (term(0) + 1) / (term(4) + 2)), "p = (0 + 1)/(4 + 2) = 1/6"),
        (calc("a", "s", term(5) + -3), "s = 5 − 3 = 2"),
        (calc("a", "s", term(5) - -3), "s = 5 − (−3) = 8"),
        (calc("a", "s", term(-3) ** 2), "s = (−3)² = 9"),
        (
            calc("a", "d", sqrt(total([term(2) ** 2, term(2) ** 2])), expand=True),
            "d = √(2² + 2²) = √(4 + 4) = 2√2 ≈ 2.828",
        ),
        (calc("a", "m", 2 / named("‖w‖", 10), formula=True), "m = 2/‖w‖ = 2/10 = 1/5"),
        (calc("a", "g", term(inexact(0.94029)) - inexact(0.89216)), "g ≈ 0.9403 − 0.8922 ≈ 0.0481"),
        (calc("a", "w", term(typed(0.15)) - inexact(0.00021928), unlike=typed(0.15)), "w ≈ 0.15 − 0.0002193 ≈ 0.1498"),
        (calc("a", "A⁻¹", node("Inverse", [MATRIX])), "A⁻¹ = [[1, 2], [3, 4]]⁻¹ = [[−2, 1], [3/2, −1/2]]"),
        (statement("a", "f′", unknown("y")), "f′ = y"),
        (calc("a", "check", relation(3, ">=", 1)), "check: 3 ≥ 1 is true"),
        (
            statement("a", "line", relation(combination([(-1, unknown("x")), (2, unknown("y")), (-3, None)]), "=", 0)),
            "line: −x + 2y − 3 = 0",
        ),
    ],
)
def test_lines(line, text):
    assert record_of(line, ALL)["text"] == text


def test_one_tree_gives_every_notation():
    record = record_of(calc("a", Name("P({} | c₁)", "50% <b>"), (term(0) + 1) / (term(4) + 2)), ALL)
    assert record["expression"] == ["Divide", ["Add", 0, 1], ["Add", 4, 2]]
    assert (
        record["latex"] == r"P(\text{50\% \textless{}b\textgreater{}} \mid {c}_{1}) = \frac{0 + 1}{4 + 2} = \frac{1}{6}"
    )
    assert "<mtext>50% &lt;b&gt;</mtext>" in record["mathml"]


numbers = st.one_of(
    st.builds(ratio, st.integers(-30, 30), st.integers(1, 12)),
    st.integers(-999, 999).map(lambda n: typed(n / 100)),
    st.integers(1, 99).map(lambda n: sqrt(ratio(n))),
    st.integers(-40, 40).map(lambda n: exp(ratio(n, 7))),
)
working = st.recursive(
    numbers.map(term),
    lambda inner: st.one_of(
        st.builds(node, st.sampled_from(["Add", "Subtract", "Multiply", "Divide"]), st.tuples(inner, inner)),
        inner.map(lambda x: -x),
        inner.map(lambda x: x**2),
        inner.map(lambda x: sqrt(x**2 + 1)),
    ),
    max_leaves=6,
)


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(working, st.booleans())
def test_any_printed_line_can_be_redone_on_a_calculator(term, expand):
    try:
        record = record_of(calc("a", "x", term, expand=expand), ALL)
    except ZeroDivisionError:
        return
    assert fault_in(record) is None, record["text"]
    assert gives(record["expression"], record["value"]["value"])


def test_the_checkers_catch_a_wrong_line():
    assert fault_in({"label": "x", "text": "x ≈ 0.94 − 0.89 ≈ 0.0481"})
    assert fault_in({"label": "x", "text": "x = 1/3 = 0.333"})
    assert not gives(["Add", 0.1, 0.2], 0.3001)


def test_a_line_that_ends_in_a_fraction_reaches_that_fraction():
    line = calc("b", "b", term(ratio(5, 3)) * ratio(1, 3, True) - ratio(11, 9), ratio(-2, 3))
    assert "0.3333 " in record_of(line, ALL)["text"]


def test_a_sound_line_on_timestamps_is_not_taken_for_a_wrong_one():
    gap = ["Subtract", 1700000004, ["Rational", 5100000004, 3]]
    assert gives(gap, 8 / 3) and gives(["Equal", gap, ["Rational", 8, 3]], True)
    assert not gives(gap, 2.667) and not gives(["Equal", gap, 2.667], True) and not gives(["Less", 1, 1], True)


def test_a_value_that_differs_only_in_its_last_digits_is_still_written():
    before = ratio(1, 3 * 10**15, True)
    after = before - ratio(1, 10**40)
    assert record_of(calc("w", "w", term(before) - ratio(1, 10**40), after, unlike=before), ALL)["text"]


def test_working_with_no_names_has_no_formula_to_show():
    line = calc("a", "x", term(inexact(0.12345)) * 1000, formula=True)
    assert record_of(line, ALL)["text"] == "x ≈ 0.12345 × 1000 ≈ 123.450"


def test_no_more_digits_are_written_than_a_float_holds():
    assert inexact(3464101.6151377545).figure(16).text == "3464101.615137754"
