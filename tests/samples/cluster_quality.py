from tests.algorithms.clustering.tables import pairwise_size, points


def sample(random, size, words):
    size = pairwise_size(size)
    labels = [words[row % 3] for row in range(size)]
    truth = [label if random.random() < 0.8 else words[0] for label in labels]
    return {"data": points(random, size, words), "labels": labels, "truth": truth}


def peer(input):
    from sklearn.metrics import rand_score, silhouette_samples

    labels = input["labels"]
    return [silhouette_samples(input["data"]["rows"], labels).tolist(), rand_score(input["truth"], labels)]
