from tests.samples._texts import texts


def sample(random, size, words):
    *documents, query = texts(random, size, words)
    return {"documents": documents, "query": query, "tf": "count", "idf": "smooth", "normalise": True}


def peer(input):
    from sklearn.feature_extraction.text import TfidfVectorizer

    model = TfidfVectorizer()
    weights = model.fit_transform(input["documents"])
    return (weights @ model.transform([input["query"]]).T).toarray().ravel().tolist()
