from tests.samples import TEXTBOOK


def sample(random, size, words):
    return {"counts": {word: random.randint(1, size) for word in words[: 2 if size <= TEXTBOOK else 5]}}


def peer(input):
    from scipy.stats import entropy

    return entropy(list(input["counts"].values()), base=2)
