def sample(random, size, words):
    names = [words[place] if place < len(words) else f"{words[place % len(words)]}{place}" for place in range(size)]
    vectors = {name: [round(random.uniform(-1, 1), 1) for _ in range(3 if size <= 10 else 10)] for name in names}
    return {"vectors": vectors, "add": names[:2], "subtract": names[2:3]}


def peer(input):
    import numpy as np
    from sklearn.metrics.pairwise import cosine_similarity

    vectors = input["vectors"]
    added, taken = (np.sum([vectors[word] for word in input[field]], axis=0) for field in ("add", "subtract"))
    return cosine_similarity([added - taken], list(vectors.values())).tolist()
