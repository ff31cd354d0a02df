from tests.algorithms.clustering.tables import pairwise_size, points


def sample(random, size, words):
    return {"data": points(random, pairwise_size(size), words), "eps": 2 if size < 100 else 1.5, "min_points": 3}


def peer(input):
    from sklearn.cluster import DBSCAN

    return DBSCAN(input["eps"], min_samples=input["min_points"]).fit_predict(input["data"]["rows"]).tolist()
