"""Tables for the clustering tests."""

import numpy as np

from tests.samples import clouds


def points(random, size, words, classes=3):
    """Overlapping clouds with no target."""
    data = clouds(random, size, words, classes=classes)
    return {"columns": data["columns"][:-1], "rows": [row[:-1] for row in data["rows"]]}


def table(rows):
    return {"columns": [f"x{place}" for place in range(len(rows[0]))], "rows": rows}


def grid(random, size, features, top=4):
    """Tenths on a small grid: many ties and duplicates, and now and then a constant column."""
    rows = [[random.randint(0, top) / 10 for _ in range(features)] for _ in range(size)]
    return [[*row, 0.7] for row in rows] if random.random() < 0.2 else rows


def smooth(random, size, features):
    """No ties."""
    return [[round(random.gauss(3 * (row % 2), 2), 4) for _ in range(features)] for row in range(size)]


def places(clusters):
    return [[int(name) - 1 for name in cluster] for cluster in clusters]


def pairwise_size(size):
    """The work grows with the pairs of rows, so the large size has ten times the pairs of the middle one."""
    return min(size, 480)


def map_size(size):
    """The result of t-SNE or UMAP holds a number for every pair, so the size counts about a quarter of the pairs."""
    return max(min(size, 10), round(2 * size**0.5))


def slopes(function, places):
    """The gradient, by central differences."""
    nudges = 1e-6 * np.eye(places.size).reshape(-1, *places.shape)
    return np.reshape([(function(places + each) - function(places - each)) / 2e-6 for each in nudges], places.shape)
