from tests.samples import TEXTBOOK, split


def sample(random, size, words):
    """One whole-number feature at textbook size, and else four to one decimal."""
    features, digits = (1, None) if size <= TEXTBOOK else (4, 1)
    slopes = [random.uniform(-3, 3) for _ in range(features)]
    rows = [[round(random.uniform(0, 12), digits) for _ in slopes] for _ in range(size)]
    for row in rows:
        row.append(round(random.gauss(5 + sum(a * x for a, x in zip(slopes, row, strict=True)), 2), digits))
    return {"data": {"columns": words[: features + 1], "rows": rows}, "query": [random.randint(1, 9) for _ in slopes]}


def answer_of(model, input):
    model.fit(*split(input["data"]))
    found = {"intercept": float(model.intercept_), "coefficients": model.coef_.tolist()}
    return {**found, "prediction": model.predict([input["query"]]).item()}


def peer(input):
    from sklearn.linear_model import LinearRegression

    return answer_of(LinearRegression(), input)
