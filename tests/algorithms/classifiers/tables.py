"""Small, crowded tables, full of ties and duplicates, for the oracles of the classifiers that learn a boundary."""

import numpy as np


def crowded(random, size, features, classes=2, reach=3, step=1):
    """The table, its features and its labels. Every class appears, in the order a, b, c."""
    gap = random.choice((0, 1, reach + 1))
    codes = [row if row < classes else random.randrange(classes) for row in range(size)]
    x = [[round((random.randint(0, reach) + gap * code) * step, 6) for _ in range(features)] for code in codes]
    y = ["abcdef"[code] for code in codes]
    columns = [f"x{place}" for place in range(features)]
    table = {"columns": [*columns, "y"], "rows": [[*point, label] for point, label in zip(x, y, strict=True)]}
    return {"data": table, "features": columns}, np.array(x, dtype=float), np.array(y)


def rescaled(x, scale, *queries):
    centre, spread = {"none": (0, 1), "z-score": (x.mean(0), x.std(0)), "min-max": (x.min(0), np.ptp(x, 0))}[scale]
    spread = np.where(spread > 1e-12, spread, 1)
    return [(np.array(each) - centre) / spread for each in (x, *queries)]


def exact(record):
    return [exact(each) for each in record] if isinstance(record, list) else record["exact"]
