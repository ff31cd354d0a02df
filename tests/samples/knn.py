from tests.samples import clouds, split


def sample(random, size, words):
    data = clouds(random, size, words)
    return {"data": data, "query": [random.randint(3, 7) for _ in data["columns"][1:]], "k": random.choice((3, 5))}


def peer(input):
    from sklearn.neighbors import KNeighborsClassifier

    x, y = split(input["data"])
    ks = input["k"] if isinstance(input["k"], list) else [input["k"]]
    return [KNeighborsClassifier(k).fit(x, y).predict([input["query"]]).tolist() for k in ks]
