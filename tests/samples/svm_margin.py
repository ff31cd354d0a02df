from tests.samples import clouds


def sample(random, size, words):
    data = clouds(random, size, words)
    w = [random.choice((-2, -1, 0.5, 1, 3)) for _ in data["columns"][1:]]
    return {"w": w, "b": round(-5 * sum(w)), "data": data, "query": [random.randint(3, 7) for _ in w]}
