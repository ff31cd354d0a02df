def sample(random, size, words):
    array = [[random.choice(words[:16]) for _ in range(4)] for _ in range(size)]
    return {"array": array, "index": f"{random.randint(0, 3)}:-1:{random.randint(1, 3)}, ::-2"}
