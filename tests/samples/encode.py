def sample(random, size, words):
    return {"values": [random.choice(words[:5]) for _ in range(size)]}


def peer(input):
    from sklearn.preprocessing import OneHotEncoder

    return OneHotEncoder(sparse_output=False).fit_transform([[value] for value in input["values"]]).tolist()
