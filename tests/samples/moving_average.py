def sample(random, size, words):
    return {"values": [period + random.randint(10, 30) for period in range(size)], "window": round(size**0.5)}


def peer(input):
    import pandas as pd

    return pd.Series(input["values"]).rolling(input["window"]).mean().dropna().tolist()
