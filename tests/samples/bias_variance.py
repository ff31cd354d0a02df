def sample(random, size, words):
    truth = [random.randint(0, 20) for _ in range(max(size // 5, 1))]
    predictions = [[round(random.gauss(value + 1, 2), 1) for value in truth] for _ in range(5)]
    return {"predictions": predictions, "truth": truth, "noise": random.choice((0, 0.25))}
