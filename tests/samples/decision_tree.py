from tests.samples import clouds, split


def sample(random, size, words):
    data = clouds(random, size, words)
    return {"data": data, "query": [random.randint(3, 7) for _ in data["columns"][1:]]}


def peer(input):
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(criterion="entropy").fit(*split(input["data"])).predict([input["query"]]).tolist()
