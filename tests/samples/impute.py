from tests.samples import clouds


def sample(random, size, words):
    data = clouds(random, size, words)
    for row in random.sample(data["rows"], size // 5):
        row[1] = None
    return {
        "data": data,
        "column": data["columns"][1],
        "by": data["columns"][-1],
        "method": random.choice(("mean", "median")),
    }
