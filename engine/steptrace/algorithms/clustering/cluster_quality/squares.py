"""The spread within the clusters, and between them."""

from steptrace.algorithms.clustering._coordinates import Coordinates
from steptrace.algorithms.clustering._measuring import TABLED
from steptrace.algorithms.clustering.cluster_quality.silhouettes import Clustering
from steptrace.algorithms.common.distance import squared_distance
from steptrace.maths.calculation import calc
from steptrace.maths.functions import total
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term, terms
from steptrace.maths.words import rows_word, sentences
from steptrace.trace.step import Context, Step, Working


class SumsOfSquares(Step):
    kind = "sums-of-squares"
    wss: Number
    bss: Number
    parts: Context[list[Number]]
    points: Context[Coordinates]
    clustering: Context[Clustering]

    def title(self) -> str:
        return "Split the spread, within and between"

    def text(self) -> str:
        whole = self.wss + self.bss
        return sentences(
            f"WSS adds up the squared distances from the {rows_word()} to their own cluster's mean, and BSS those from"
            " the clusters' means to the overall mean, once for each member.",
            f"Their sum, {whole:~}, is fixed by the data, so tighter clusters are also further apart.",
            bool(whole) and f"Here {self.bss / whole:%} of it lies between the clusters.",
        )

    def working(self) -> Working:
        points, groups = self.points, self.clustering.groups
        if len(groups) > TABLED:
            yield from (calc("wss", "WSS", self.wss), calc("bss", "BSS", self.bss))
            return
        means, middle = list(map(points.mean, groups)), points.mean(range(len(points.data)))
        labels = [Name("WSS({})", label) for label in self.clustering.labels]
        for place, members in enumerate(groups):
            if len(middle) <= 8:
                yield calc(
                    ("mean", place + 1),
                    Name("μ({})", self.clustering.labels[place]),
                    means[place] if len(middle) > 1 else means[place][0],
                )
            if len(members) <= TABLED:
                yield calc(
                    ("wss", place + 1),
                    labels[place],
                    total(terms(points.squares_from(means[place], members.tolist()))),
                    self.parts[place],
                )
        yield calc(
            "wss",
            "WSS",
            total([named(labels[place], part, ("wss", place + 1)) for place, part in enumerate(self.parts)]),
            self.wss,
        )
        gaps = [
            (
                squared_distance(terms(each), terms(middle))
                if len(middle) * len(means) <= 6
                else term(squared_distance(each, middle))
            )
            for each in means
        ]
        yield calc(
            "bss", "BSS", total([len(members) * gap for members, gap in zip(groups, gaps, strict=True)]), self.bss
        )
