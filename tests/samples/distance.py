def sample(random, size, words):
    metric = random.choice(("euclidean", "manhattan", "cosine", "hamming", "jaccard", "kl", "jensen-shannon"))
    choices = words if metric in ("hamming", "jaccard") else range(1, 10)
    return {"x": random.choices(choices, k=size), "y": random.choices(choices, k=size), "metric": metric}
