def sample(random, size, words):
    values = [round(random.gauss(50, 15), 1) for _ in range(size)]
    method, smooth = random.choice(("width", "frequency")), random.choice(("mean", "median", "boundary"))
    return {"values": values, "bins": round(size**0.5), "method": method, "smooth": smooth}


def peer(input):
    import pandas as pd

    values = pd.Series(input["values"])
    if input.get("method", "width") == "width":
        bins = pd.cut(values, input["bins"], right=False)
    else:
        bins = pd.qcut(values.rank(method="first"), input["bins"])
    return (
        values.groupby(bins, observed=True).transform("median" if input.get("smooth") == "median" else "mean").tolist()
    )
