def sample(random, size, words):
    return {
        "values": [round(random.lognormvariate(3, 0.7), 1) for _ in range(size)],
        "method": random.choice(("iqr", "z-score")),
    }
