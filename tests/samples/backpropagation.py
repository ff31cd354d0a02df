from tests.samples import forward_pass


def sample(random, size, words):
    network = forward_pass.sample(random, size, words)
    return {**network, "y": [random.randint(0, 1) for _ in network["layers"][-1]["biases"]], "learning_rate": 0.5}
