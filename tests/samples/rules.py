from tests.samples import categories


def sample(random, size, words):
    data = categories(random, size, words)
    return {"data": data, "queries": [row[:-1] for row in random.sample(data["rows"], 2)]}
