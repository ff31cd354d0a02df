def sample(random, size, words):
    values = [round(random.gauss(50, 15), 1) for _ in range(size)]
    method, smooth = random.choice(("width", "frequency")), random.choice(("mean", "median", "boundary"))
    return {"values": values, "bins": round(size**0.5), "method": method, "smooth": smooth}
