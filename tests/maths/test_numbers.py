import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steptrace.maths.functions import log, sqrt
from steptrace.maths.linear import SingularError, determinant, identity, inverse, multiply, solve
from steptrace.maths.number import inexact, number, ratio
from steptrace.maths.parse import typed

quick = settings(max_examples=60, derandomize=True, database=None, deadline=None)
fractions = st.fractions(-1000, 1000, max_denominator=1000)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (ratio(6, 10), "3/5"),
        (typed(0.05), "0.05"),
        (typed(0.1) + typed(0.2), "0.3"),
        (typed(0.1) / 3, "0.0333"),
        (typed("1/3") * 3, "1"),
        (typed("85%"), "0.85"),
        (typed(1e-7), "1 × 10⁻⁷"),
        (typed(-0.0), "0"),
        (sqrt(ratio(8)), "2√2"),
        ((5 - sqrt(ratio(13))) / 2, "(5 − √13)/2"),
        (ratio(123456, 1000003), "0.123"),
        (inexact(-0.000438567), "−0.000439"),
        (inexact(0.1) + inexact(0.2) - inexact(0.3), "0"),
        (inexact(3e200) * inexact(3e200), "∞"),
    ],
)
def test_numbers_read_as_a_person_writes_them(value, text):
    assert str(value) == text


def test_formats_for_sentences():
    assert f"{ratio(243, 371):=} {ratio(1, 6):=} {inexact(0.9709):=}" == "= 243/371 ≈ 0.655 = 1/6 ≈ 0.971"
    assert f"{ratio(1, 8):%} {ratio(99999, 100000):%}" == "12.5% over 99.9%"


@quick
@given(fractions, fractions)
def test_rational_arithmetic_is_exact(a, b):
    x, y = number(a), number(b)
    assert [(x + y).fraction(), (x - y).fraction(), (x * y).fraction(), x < y] == [a + b, a - b, a * b, a < b]
    assert not b or (x / y).fraction() == a / b


@quick
@given(fractions, st.integers(2, 500))
def test_surds_stay_exact(a, radicand):
    x = number(a) + sqrt(ratio(radicand))
    assert float(x) == pytest.approx(a + math.sqrt(radicand))
    assert ((x - number(a)) ** 2).record()["exact"] == str(radicand)
    assert not x or (x / x).record()["exact"] == "1"


def test_a_long_fraction_becomes_a_float():
    assert (ratio(2, 3) ** 100).rational
    assert (ratio(2, 3) ** 200).record()["exact"] is None


def test_logarithms_are_exact_where_they_can_be():
    assert log(ratio(1, 8), 2).record()["exact"] == "-3"
    assert log(ratio(3), 2).record()["exact"] is None


@pytest.mark.parametrize("text", ["1e-999999999", "1e101", "9" * 41, "9^9^9^9", "1/0", "", "-", "sqrt()", "1/", "nan"])
def test_what_is_not_a_number_within_the_limits_is_refused(text):
    with pytest.raises(ValueError, match=r"limit|not a number|divides by 0"):
        typed(text)


@quick
@given(st.text("0123456789.eE+-−/%*() sqrt√", max_size=12) | st.floats())
def test_reading_gives_a_finite_number_or_a_value_error(value):
    try:
        found = typed(value)
    except ValueError:
        return
    assert found.finite
    assert isinstance(value, str) or not found.rational or found.fraction() == Fraction(repr(value))


def test_linear_algebra_is_exact_on_a_hilbert_matrix():
    hilbert = [[ratio(1, i + j + 1) for j in range(8)] for i in range(8)]
    assert multiply(hilbert, inverse(hilbert)) == identity(8)
    assert determinant([row[:3] for row in hilbert[:3]]).record()["exact"] == "1/2160"
    with pytest.raises(SingularError) as caught:
        solve([[ratio(1), ratio(2)], [ratio(2), ratio(4)]], [ratio(1), ratio(1)])
    assert caught.value.column == 1
