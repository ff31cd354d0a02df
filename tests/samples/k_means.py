from tests.algorithms.clustering.tables import points


def sample(random, size, words):
    data = points(random, size, words)
    return {"data": data, "centres": [list(row) for row in dict.fromkeys(map(tuple, data["rows"]))][:3]}


def peer(input):
    from sklearn.cluster import KMeans

    fitted = KMeans(len(input["centres"]), init=input["centres"], n_init=1, tol=0).fit(input["data"]["rows"])
    return [fitted.cluster_centers_.tolist(), fitted.labels_.tolist(), fitted.inertia_]
