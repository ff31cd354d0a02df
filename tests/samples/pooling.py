from tests.samples.convolution import image


def sample(random, size, words):
    return {"image": image(random, size), "mode": random.choice(("max", "average"))}
