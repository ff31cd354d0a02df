from tests.samples import TEXTBOOK


def sample(random, size, words):
    digits = None if size <= TEXTBOOK else 1
    x = [round(random.uniform(0, 20), digits) for _ in range(size)]
    return {"x": x, "y": [round(random.gauss(each, 4), digits) for each in x]}


def peer(input):
    from scipy.stats import pearsonr

    return float(pearsonr(input["x"], input["y"]).statistic)
