from tests.samples import clouds, split


def sample(random, size, words):
    data = clouds(random, size, words)
    return {"data": data, "query": [random.randint(3, 7) for _ in data["columns"][1:]]}


def peer(input):
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    x, y = split(input["data"])
    priors = None if input.get("priors") == "data" else [1 / len(set(y))] * len(set(y))
    return LinearDiscriminantAnalysis(priors=priors).fit(x, y).predict([input["query"]]).tolist()
