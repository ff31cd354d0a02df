"""The playground searches summaries and terms, so they hold the names that people know."""

import pytest

from steptrace.trace.registry import algorithm

NAMES = {
    "backpropagation": ["MLP", "multilayer perceptron"],
    "bayes-rule": ["Bayes' theorem"],
    "cnn-shapes": ["CNN"],
    "convolution": ["CNN"],
    "cross-validation": ["LOOCV"],
    "data-split": ["SMOTE", "oversampling"],
    "decision-tree": ["ID3", "C4.5", "CART"],
    "encode": ["one-hot"],
    "forward-pass": ["MLP", "multilayer perceptron"],
    "gradient-descent": ["SGD"],
    "knn": ["k-NN", "KNN"],
    "lasso": ["elastic net"],
    "linear-regression": ["OLS", "least squares"],
    "roc": ["AUC"],
    "scale": ["normalisation", "standardisation"],
    "svm": ["SVM"],
}


@pytest.mark.parametrize("id", NAMES)
def test_an_algorithm_says_its_usual_names(id):
    found = algorithm(id)
    said = " ".join([found.summary, *found.terms, *found.terms.values()])
    assert [name for name in NAMES[id] if name not in said] == []
