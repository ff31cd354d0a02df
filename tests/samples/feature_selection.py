from tests.samples import clouds, split


def sample(random, size, words):
    model = {"algorithm": "decision-tree", "max_depth": 1}
    return {"data": clouds(random, size, words, features=3), "method": "forward", "keep": 2, "model": model, "folds": 2}


def peer(input):
    from sklearn.feature_selection import SequentialFeatureSelector
    from sklearn.model_selection import KFold
    from sklearn.tree import DecisionTreeClassifier

    model = DecisionTreeClassifier(criterion="entropy", max_depth=1)
    search = SequentialFeatureSelector(model, n_features_to_select=input["keep"], cv=KFold(input["folds"]))
    return search.fit(*split(input["data"])).get_support().tolist()
