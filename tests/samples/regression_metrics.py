from tests.samples import correlation


def sample(random, size, words):
    return dict(zip(("actual", "predicted"), correlation.sample(random, size, words).values(), strict=True))


def peer(input):
    from sklearn import metrics

    scores = (metrics.mean_squared_error, metrics.mean_absolute_error, metrics.r2_score)
    return [float(score(input["actual"], input["predicted"])) for score in scores]
