def sample(random, size, words):
    return {"layers": [random.randint(1, size) for _ in range(3 + size // 50)]}
