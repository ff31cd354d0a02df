from tests.samples import IRIS, TEXTBOOK


def sample(random, size, words):
    blocks, depth = (2, 1) if size <= TEXTBOOK else (5, 3) if size <= IRIS else (5, 30)
    layers = []
    for block in range(blocks):
        conv = {"type": "conv", "filters": random.choice((8, 16)) * 2**block, "size": 3, "padding": 1}
        layers += [*[conv] * depth, {"type": "pool", "size": 2}]
    return {"shape": [224, 224, 3], "layers": [*layers, {"type": "dense", "units": random.randint(2, 10)}]}
