from tests.samples import clouds


def sample(random, size, words):
    data = clouds(random, size, words)
    query = [random.randint(3, 7) for _ in data["columns"][1:]]
    return {"data": data, "query": query, "learning_rate": 0.05, "iterations": random.choice((1, 20))}
