from tests.samples import linear_regression


def sample(random, size, words):
    return {**linear_regression.sample(random, size, words), "lambda": random.randint(1, 3 * size)}


def peer(input):
    from sklearn.linear_model import Lasso

    return linear_regression.answer_of(Lasso(input["lambda"] / 2 / len(input["data"]["rows"]), tol=1e-8), input)
