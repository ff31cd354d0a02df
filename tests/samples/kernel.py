from tests.samples import TEXTBOOK


def sample(random, size, words):
    x, z = ([random.randint(-4, 4) for _ in range(2 if size <= TEXTBOOK else size // 10)] for _ in range(2))
    return {"x": x, "z": z, "kernel": "polynomial", "degree": random.choice((2, 3))}


def peer(input):
    from sklearn.metrics.pairwise import pairwise_kernels

    settings = {"degree": input.get("degree", 2), "gamma": input.get("gamma", 1), "coef0": input.get("constant", 1)}
    metric = input.get("kernel", "linear")
    return pairwise_kernels([input["x"]], [input["z"]], metric, filter_params=True, **settings).item()
