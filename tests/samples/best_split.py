from tests.samples import categories


def sample(random, size, words):
    return {"data": categories(random, size, words), "criterion": random.choice(("entropy", "gini", "gain-ratio"))}
