from tests.samples import TEXTBOOK


def sample(random, size, words):
    count, observations = (3, 1) if size <= TEXTBOOK else (min(size // 15, 30), size // 50)
    weights = {word: random.randint(1, 5) for word in words[:count]}
    return {
        "priors": {word: f"{weight}/{sum(weights.values())}" for word, weight in weights.items()},
        "likelihoods": {word: [random.randint(1, 9) / 10 for _ in range(observations)] for word in weights},
    }
