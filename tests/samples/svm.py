from tests.samples import clouds, split


def sample(random, size, words):
    data = clouds(random, size, words)
    return {"data": data, "c": 1, "query": [random.randint(3, 7) for _ in data["columns"][1:]]}


def peer(input):
    from sklearn.svm import SVC

    x, y = split(input["data"])
    kernel = {"polynomial": "poly"}.get(name := input.get("kernel", "linear"), name)
    settings = {"degree": input.get("degree", 2), "gamma": input.get("gamma", 1), "coef0": input.get("constant", 1)}
    model = SVC(C=input.get("c") or 1e6, kernel=kernel, **settings).fit(x, y)
    return model.predict([input.get("query") or x[0]]).tolist()
