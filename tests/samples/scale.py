from tests.samples import clouds


def sample(random, size, words):
    data = clouds(random, size, words)
    method = random.choice(("z-score", "min-max", "robust"))
    return {"data": {"columns": data["columns"][:-1], "rows": [row[:-1] for row in data["rows"]]}, "method": method}


def peer(input):
    from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

    scaler = {"z-score": StandardScaler, "min-max": MinMaxScaler, "robust": RobustScaler}[
        input.get("method", "z-score")
    ]
    rows = input["data"]["rows"] if "data" in input else [[x] for x in input["values"]]
    return scaler().fit_transform(rows).tolist()
