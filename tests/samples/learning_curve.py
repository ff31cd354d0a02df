from tests.samples import clouds, split


def sample(random, size, words):
    model = {"algorithm": "decision-tree", "max_depth": 2}
    return {"data": clouds(random, size, words), "model": model, "folds": 2, "sizes": [size // 5, size // 2]}


def peer(input):
    from sklearn.model_selection import KFold, learning_curve
    from sklearn.tree import DecisionTreeClassifier

    model = DecisionTreeClassifier(criterion="entropy", max_depth=input["model"]["max_depth"])
    found = learning_curve(model, *split(input["data"]), train_sizes=input["sizes"], cv=KFold(input["folds"]))
    return [each.mean(axis=1).tolist() for each in found[1:]]
