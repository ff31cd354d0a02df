from tests.algorithms.clustering.tables import points


def sample(random, size, words):
    return {"data": points(random, size, words), "components": 2}


def peer(input):
    from sklearn.decomposition import PCA

    model = PCA(input.get("components"))
    projected = model.fit_transform(input["data"]["rows"])
    return [model.explained_variance_.tolist(), model.components_.tolist(), projected.tolist()]
