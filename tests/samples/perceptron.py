from tests.samples import clouds, split


def sample(random, size, words):
    return {"data": clouds(random, size, words, spread=0.5), "rule": "sign", "epochs": 5}


def peer(input):
    from sklearn.linear_model import Perceptron

    model = Perceptron(eta0=input.get("learning_rate", 1), max_iter=input.get("epochs") or 50, tol=None, shuffle=False)
    return model.fit(*split(input["data"])).coef_.tolist()
