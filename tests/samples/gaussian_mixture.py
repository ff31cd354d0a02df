from tests.algorithms.clustering.tables import points


def sample(random, size, words):
    data = points(random, size, words, classes=2)
    return {"data": data, "means": data["rows"][:2], "covariances": [4, 4], "iterations": 5, "regularise": 0.001}


def peer(input):
    import warnings

    import numpy as np
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    means = np.array(input["means"], dtype=float)
    model = GaussianMixture(
        len(means),
        tol=0,
        reg_covar=input["regularise"],
        max_iter=input["iterations"],
        init_params="random_from_data",
        weights_init=input.get("weights", [1 / len(means)] * len(means)),
        means_init=means,
        precisions_init=[np.eye(means.shape[1]) / variance for variance in input["covariances"]],
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(rows := input["data"]["rows"])
    return [model.means_.tolist(), model.covariances_.tolist(), model.weights_.tolist(), model.score(rows) * len(rows)]
