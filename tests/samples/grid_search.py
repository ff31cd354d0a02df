from tests.samples import clouds, split


def sample(random, size, words):
    model = {"algorithm": "decision-tree"}
    return {"data": clouds(random, size, words), "model": model, "grid": {"max_depth": [1, 2]}, "folds": 3}


def peer(input):
    from sklearn.model_selection import GridSearchCV, KFold
    from sklearn.tree import DecisionTreeClassifier

    search = GridSearchCV(
        DecisionTreeClassifier(criterion="entropy"), input["grid"], cv=KFold(input["folds"]), refit=False
    )
    return search.fit(*split(input["data"])).best_params_
