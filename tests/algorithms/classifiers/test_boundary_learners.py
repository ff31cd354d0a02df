import pytest

from steptrace.algorithms.common.examples import table_of
from steptrace.trace import registry
from steptrace.trace.flow import answer
from steptrace.trace.solve import problem_of

TWO = "p, q, y; 1, 200, a; 2, 100, a; 2, 300, a; 6, 300, b; 7, 100, b; 8, 200, b"
SCALED = {"scale": "z-score"}


@pytest.mark.parametrize(
    ("id", "settings", "more"),
    [
        *[(id, SCALED, "") for id in ("lda", "svm", "perceptron", "logistic-regression")],
        *[(id, SCALED, "; 4, 900, c; 5, 800, c") for id in ("lda", "svm", "logistic-regression")],
        ("svm", SCALED | {"kernel": "rbf"}, ""),
        ("rules", {}, ""),
    ],
)
def test_a_fitted_model_knows_well_parted_classes(id, settings, more):
    algorithm = registry.algorithm(id)
    data = problem_of(algorithm, {"data": table_of(TWO + more)}).dataset
    model = answer(algorithm.learner.fit(algorithm.learner.settings.model_validate(settings), data))
    for row, label in enumerate(data.labels):
        assert model.predict(data.row(row)) == label
        assert max(data.classes, key=lambda each, row=row: model.score(data.row(row), each)) == label
