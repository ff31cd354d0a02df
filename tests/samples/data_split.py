from tests.samples import clouds, split


def sample(random, size, words):
    return {"data": clouds(random, size, words), "method": "k-fold", "folds": random.choice((3, 5)), "stratify": True}


def peer(input):
    from sklearn.model_selection import StratifiedKFold

    return [test.tolist() for _, test in StratifiedKFold(input["folds"]).split(*split(input["data"]))]
