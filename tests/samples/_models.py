"""Tables without near-ties, and the scikit-learn twins of the models that can be validated."""

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor

CLASSIFIERS = [
    ({"algorithm": "knn", "k": 3}, KNeighborsClassifier(3)),
    ({"algorithm": "naive-bayes", "variance": "population"}, GaussianNB(var_smoothing=0)),
    ({"algorithm": "lda"}, LinearDiscriminantAnalysis(priors=[0.5, 0.5])),
    ({"algorithm": "svm", "c": 1}, SVC(kernel="linear", tol=1e-8)),
]
REGRESSORS = [
    ({"algorithm": "linear-regression"}, LinearRegression()),
    ({"algorithm": "ridge", "lambda": 2}, Ridge(2)),
    ({"algorithm": "lasso", "alpha": 0.1}, Lasso(0.1, tol=1e-12)),
    ({"algorithm": "knn", "k": 2}, KNeighborsRegressor(2)),
    ({"algorithm": "decision-tree", "max_depth": 1}, DecisionTreeRegressor(max_depth=1)),
]


def measured(seed, classes, size=18, features=3):
    """The table, its features and its target. Classes are 0 and 1 in turn."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(size, features)) * np.arange(1, features + 1)
    y = np.arange(size) % 2 if classes else (x[:, 0] * 2 - x[:, 1] + random.normal(size=size)).round(2)
    x = (x + y[:, None] * 1.5 * classes).round(3)
    rows = [[*row, target] for row, target in zip(x.tolist(), y.tolist(), strict=True)]
    return {"columns": [*"abcdefgh"[:features], "y"], "rows": rows}, x, y
