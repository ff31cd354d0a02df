def sample(random, size, words):
    return {"values": [period + random.randint(10, 30) for period in range(size)], "window": round(size**0.5)}
