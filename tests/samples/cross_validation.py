from tests.samples import clouds, split


def sample(random, size, words):
    return {"data": clouds(random, size, words), "model": {"algorithm": "knn", "k": 3}, "folds": 5}


def peer(input):
    from sklearn.model_selection import KFold, cross_val_score
    from sklearn.neighbors import KNeighborsClassifier

    model = KNeighborsClassifier(input["model"]["k"])
    return cross_val_score(model, *split(input["data"]), cv=KFold(input["folds"])).tolist()
