from tests.samples import clouds


def sample(random, size, words):
    data = clouds(random, size, words)
    for row in random.sample(data["rows"], size // 5):
        row[1] = None
    return {
        "data": data,
        "column": data["columns"][1],
        "by": data["columns"][-1],
        "method": random.choice(("mean", "median")),
    }


def peer(input):
    import pandas as pd

    frame = pd.DataFrame(input["data"]["rows"], columns=input["data"]["columns"])
    column = frame[input["column"]]
    return column.fillna(column.groupby(frame[input["by"]]).transform(input.get("method", "mean"))).tolist()
