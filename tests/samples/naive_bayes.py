from tests.samples import categories, split


def sample(random, size, words):
    data = categories(random, size, words)
    query = [random.choice(data["rows"])[place] for place in range(len(data["columns"]) - 1)]
    return {"data": data, "query": query, "alpha": 1}


def peer(input):
    from sklearn.naive_bayes import CategoricalNB
    from sklearn.preprocessing import OrdinalEncoder

    x, y = split(input["data"])
    encoder = OrdinalEncoder()
    model = CategoricalNB(alpha=input["alpha"]).fit(encoder.fit_transform(x), y)
    return model.predict_proba(encoder.transform([input["query"]])).tolist()
