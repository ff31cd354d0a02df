"""An answer that comes by right arithmetic from the student's own slip earns its mark, and another does not."""

import pytest

import steptrace
from steptrace.trace.registry import algorithm

PARABOLA = {"function": "(x - 3)^2", "start": {"x": 0}, "learning_rate": 0.25, "iterations": 3}
CASES = [
    ("confusion-matrix", "spam-filter", ("precision", "0.4"), ("f1", "0.48")),
    ("gradient-descent", PARABOLA, ("gradient/x", "-4"), ("result/point/x", "2.5")),
    ("gradient-descent", PARABOLA, ("update/x", "1"), ("final-value", "0.25")),
    ("lda", "two-classes", ("result/means/A/0", "3"), ("result/within_scatter/0/0", "7")),
    ("lda", "two-classes", ("result/within_scatter/0/0", "5"), ("result/direction/0", "-5/8")),
    ("lda", "two-classes", ("result/direction/0", "-1"), ("threshold", "-11/2")),
    ("lasso", "one-drops-out", ("threshold", "9"), ("beta/1", "1")),
    ("lasso", "elastic-net", ("threshold", "15"), ("beta/1", "1.875")),
    ("linear-regression", "four-points", ("beta/1", "2"), ("mse", "1.5")),
    ("linear-regression", "four-points", ("beta/1", "2"), ("r2", "4/7")),
    ("linear-regression", "four-points", ("beta/0", "4"), ("mse", "1.3")),
    ("svm", "hard-margin", ("result/w", "(3, 4)"), ("margin", "0.4")),
]


@pytest.mark.parametrize(("id", "input", "slip", "later"), CASES)
def test_a_later_answer_follows_from_a_slip(id, input, slip, later):
    input = algorithm(id).examples[input] if isinstance(input, str) else input
    for answer, verdict in ((later[1], "follows"), ("77", "wrong")):
        marks = steptrace.check(id, input, dict([slip, (later[0], answer)]))["marks"]
        assert (marks[slip[0]]["verdict"], marks[later[0]]["verdict"]) == ("wrong", verdict)
