from tests.samples import linear_regression, split


def sample(random, size, words):
    """One round of single rows."""
    data = linear_regression.sample(random, size, words)["data"]
    return {"data": data, "loss": "half-squared", "batch_size": 1, "learning_rate": 0.002, "iterations": size}


def peer(input):
    from sklearn.linear_model import SGDRegressor

    model = SGDRegressor(penalty=None, learning_rate="constant", eta0=input["learning_rate"], shuffle=False)
    model.partial_fit(*split(input["data"]))
    return [*model.intercept_.tolist(), *model.coef_.tolist()]
