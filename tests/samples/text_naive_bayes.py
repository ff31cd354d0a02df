from tests.samples._texts import texts


def sample(random, size, words):
    *documents, query = texts(random, size, words)
    return {"documents": documents, "labels": [words[place % 2] for place in range(size - 1)], "query": query}


def peer(input):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB

    bags = CountVectorizer()
    model = MultinomialNB().fit(bags.fit_transform(input["documents"]), input["labels"])
    return model.predict_proba(bags.transform([input["query"]])).tolist()
