def sample(random, size, words):
    scores = [round(random.gauss(0.6 - 0.2 * (row % 2), 0.2), 2) for row in range(size)]
    return {"actual": [words[row % 2] for row in range(size)], "scores": scores, "positive": words[0]}


def peer(input):
    from sklearn.metrics import auc, roc_curve

    return float(auc(*roc_curve(input["actual"], input["scores"], pos_label=input["positive"])[:2]))
