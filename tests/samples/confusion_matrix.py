def sample(random, size, words):
    actual = [words[row % 3] for row in range(size)]
    return {
        "actual": actual,
        "predicted": [each if random.random() < 0.7 else random.choice(words[:3]) for each in actual],
    }


def peer(input):
    from sklearn.metrics import precision_recall_fscore_support

    return [
        each.tolist()
        for each in precision_recall_fscore_support(input["actual"], input["predicted"], average=None, zero_division=0)
    ]
