from tests.samples import linear_regression


def sample(random, size, words):
    return {**linear_regression.sample(random, size, words), "lambda": random.randint(1, 3 * size)}


def peer(input):
    from sklearn.linear_model import Ridge

    return linear_regression.answer_of(Ridge(input["lambda"]), input)
