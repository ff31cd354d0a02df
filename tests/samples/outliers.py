def sample(random, size, words):
    return {
        "values": [round(random.lognormvariate(3, 0.7), 1) for _ in range(size)],
        "method": random.choice(("iqr", "z-score")),
    }


def peer(input):
    import numpy as np
    from scipy import stats

    values = np.array(input["values"])
    if input.get("method") == "z-score":
        return values[np.abs(stats.zscore(values)) > 3].tolist()
    (q1, q3), reach = np.percentile(values, [25, 75]), 1.5 * stats.iqr(values)
    return values[(values < q1 - reach) | (values > q3 + reach)].tolist()
