from tests.samples import decision_tree, split


def sample(random, size, words):
    return {**decision_tree.sample(random, size, words), "max_features": "sqrt"}


def peer(input):
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(3, criterion="entropy").fit(*split(input["data"])).predict([input["query"]]).tolist()
