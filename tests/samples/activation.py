from tests.samples import TEXTBOOK


def sample(random, size, words):
    x = [round(random.uniform(-4, 4), 1) for _ in range(4 if size <= TEXTBOOK else size)]
    return {"function": random.choice(("sigmoid", "tanh", "relu")), "x": x, "depth": random.randint(2, 10)}
