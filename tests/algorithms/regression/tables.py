"""Small awkward tables, and the design matrix that a model's options should give."""

from fractions import Fraction
from itertools import combinations

import numpy as np

import steptrace


def table(rows):
    return {"columns": [*(f"f{k}" for k in range(len(rows[0]) - 1)), "y"], "rows": rows}


def awkward(random):
    """An input with ties and duplicates, and at times a constant or a copied column."""
    size, count = random.choice((1, 2, 3, 5, 8, 12, 40)), random.choice((1, 1, 2, 3))
    scale = random.choice((1, 1, 10))
    rows = [[random.randint(-4, 6) / scale for _ in range(count + 1)] for _ in range(size)]
    trick, place = random.random(), random.randrange(count + 1)
    for row in rows if trick < 0.2 else ():
        row[place] = 2 if trick < 0.1 else row[0]
    return {
        "data": table(rows),
        "features": table(rows)["columns"][:-1],
        "query": [random.randint(-5, 7) for _ in range(count)],
        "degree": random.choice((1, 1, 1, 2, 3)),
        "interactions": random.random() < 0.25,
        "fit_intercept": random.random() < 0.75,
        "scale": random.choice(("none", "none", "z-score", "min-max")),
    }


def design(input):
    """X without its ones, y, and the query's row of X."""
    rows = np.array(input["data"]["rows"], dtype=float)
    x = np.vstack([rows[:, :-1], input["query"]])
    if input["scale"] != "none":
        known = x[:-1]
        centre, spread = (
            (known.mean(0), known.std(0)) if input["scale"] == "z-score" else (known.min(0), np.ptp(known, 0))
        )
        x = (x - centre).round(14) / np.where(spread > 1e-12, spread, 1)
    pairs = [a * b for a, b in combinations(x.T, 2)] if input["interactions"] else []
    x = np.column_stack([*(x**power for power in range(1, input["degree"] + 1)), *pairs])
    return x[:-1], rows[:, -1], x[-1]


def exact(id, input):
    """The intercept and the coefficients, as fractions."""
    result = steptrace.run(id, input, detail="answer").result
    return [Fraction(each["exact"]) for each in (result["intercept"], *result["coefficients"])]
