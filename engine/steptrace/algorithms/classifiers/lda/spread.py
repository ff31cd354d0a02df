"""The steps from the table to S_W."""

from functools import cached_property
from itertools import combinations_with_replacement

from steptrace.algorithms.classifiers.lda.model import Classes
from steptrace.algorithms.classifiers.lda.pictures import WRITTEN, Scene
from steptrace.algorithms.common.residuals import cancels
from steptrace.inputs.dataset import Dataset
from steptrace.maths.calculation import calc
from steptrace.maths.functions import total
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, named, term, terms
from steptrace.maths.words import listed, rows, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working

_TERMS = 10


class FindMeans(Step):
    kind = "find-means"
    means: dict[str, Vector]
    parts: Context[dict[str, Dataset] | None]
    scene: Context[Scene]

    def title(self) -> str:
        return "Find each class's mean" if self.parts else "Start from the means"

    def text(self) -> str:
        classes = [
            f"class {place} is {spoken(label)}" + (f" ({rows(len(self.parts[label]))})" if self.parts else "")
            for place, label in enumerate(self.means, 1)
        ]
        return sentences(
            "LDA looks for a view of the data in which the classes' centres lie far apart, compared with the spread"
            " inside each class.",
            (
                f"The centre of a class is the mean of its {rows_word()}, taken feature by feature."
                if self.parts
                else "The centres and the spread S_W are given."
            ),
            f"Here {listed(classes)}.",
        )

    def working(self) -> Working:
        for label, mean in self.means.items():
            working = term(mean)
            if self.parts:
                part = self.parts[label]
                short = len(part) * self.scene.size <= 2 * _TERMS
                working = (
                    total([term(point) for point in part.points])
                    if short
                    else term([column.total for column in part.features])
                ) / len(part)
            yield calc(("mean", label), self.scene.symbol("μ", label), working, mean)

    def frames(self) -> Frames:
        scene = self.scene
        yield (
            scene.frame("A cross marks the mean of each class.")
            if scene.flat
            else scene.grid("means", "Means", "The mean of each class.", list(self.means.values()), scene.labels)
        )


class ClassScatter(Step):
    kind = "find-scatter"
    label: str
    scatter: Matrix
    part: Context[Dataset]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Find the scatter of {spoken(self.label)}"

    def text(self) -> str:
        if len(self.part) == 1:
            return (
                f"This class has one {rows_word(1)}, which is its own mean, so its scatter is 0 and it adds nothing to"
                " S_W."
            )
        matrix, names, remark = self.scatter, self.scene.features, ""
        if len(matrix) == 2:
            together = "rise together" if matrix[0][1] > 0 else "move in opposite ways"
            if not matrix[0][1]:
                together = "have no straight-line link"
            remark = (
                f"The entry off the diagonal is {matrix[0][1]}: in this class {names[0]} and {names[1]} {together}."
            )
        how = (
            f"Take the mean from each {rows_word(1)} to get its deviation d, and add up d dᵀ: squares on the diagonal,"
            " which measure spread, and products elsewhere."
            if len(matrix) > 1
            else f"Take the mean from each {rows_word(1)} to get its deviation, and add up the squares."
        )
        return sentences(
            (
                how
                if self.label == self.scene.labels[0]
                else f"Do the same for these {rows(len(self.part))}, around their own mean."
            ),
            remark,
        )

    @cached_property
    def _deviations(self) -> list[list[Number]]:
        mean = self.scene.model.means[self.label]
        return [
            [x - centre for x, centre in zip(self.part.point(row), mean, strict=True)] for row in range(len(self.part))
        ]

    def _subtractions(self, j: int) -> list[Term]:
        """The deviations of one feature. They come ready subtracted where a calculator would lose their digits."""
        centre, gaps = self.scene.model.means[self.label][j], [line[j] for line in self._deviations]
        if cancels(max(gaps), centre):
            return terms(gaps)
        mean = named("μ", centre, ("mean", self.label))
        return [term(x) - mean for x in self.part.features[j].numbers]

    def working(self) -> Working:
        scene, name = self.scene, self.scene.symbol("S", self.label)
        matrix = [terms(line) for line in self.scatter[:WRITTEN]]
        if 1 < len(self.part) <= _TERMS:
            columns = [self._subtractions(j) for j in range(min(scene.size, 3))]
            for i, j in combinations_with_replacement(range(len(columns)), 2):
                working = total([a**2 if i == j else a * b for a, b in zip(columns[i], columns[j], strict=True)])
                label = Name(name + "({}, {})", scene.features[i].text, scene.features[j].text)
                key = ("scatter", self.label, i + 1, j + 1)
                yield calc(key, label, working, self.scatter[i][j])
                matrix[i][j] = matrix[j][i] = named(label, self.scatter[i][j], key)
        if scene.size <= WRITTEN:
            yield calc(("scatter", self.label), name, matrix, self.scatter)

    def frames(self) -> Frames:
        scene, place = self.scene, self.scene.labels.index(self.label) + 1
        if scene.flat and scene.size == 2:
            yield scene.frame(
                f"An ellipse shows how {self.label} spreads around its mean.",
                scene.spread(self.label, self.scatter, len(self.part)),
            )
        if len(self.part) <= _TERMS:
            yield scene.grid(
                f"deviations-{place}",
                f"Deviations from {scene.symbol('μ', self.label)}",
                f"Each {rows_word(1)} of {self.label}, less the mean.",
                self._deviations,
                [f"{rows_word(1)} {name}" for name in self.part.names],
            )
        elif scene.size != 2:
            yield scene.grid(
                f"scatter-{place}",
                scene.symbol("S", self.label),
                f"The scatter matrix of {self.label}.",
                self.scatter,
                scene.features,
            )


class ScatterOfEach(Step):
    kind = "find-scatters"
    scene: Context[Scene]

    def title(self) -> str:
        return "Find each class's scatter"

    def text(self) -> str:
        return (
            "A scatter matrix records how far, and in which directions, a class spreads around its own mean. There is"
            f" one for each of the {len(self.scene.labels)} classes."
        )


class PoolScatter(Step):
    kind = "pool-scatter"
    within_scatter: Matrix
    method: Context[str]
    classes: Context[Classes]
    scene: Context[Scene]

    def title(self) -> str:
        return "Add them into S_W"

    def text(self) -> str:
        spreads = [
            f"{line[i]} for {name}"
            for i, (line, name) in enumerate(zip(self.within_scatter, self.scene.features, strict=True))
        ]
        return sentences(
            "LDA takes every class to have the same shape, so their spreads are pooled into one within-class scatter.",
            self.method != "sum"
            and (
                "Each scatter is first divided by its class's"
                f" {'size' if self.method == 'population' else 'size less 1'}, which makes it a covariance matrix."
            ),
            f"Its diagonal holds each feature's pooled spread: {listed(spreads, 4)}.",
        )

    def working(self) -> Working:
        scene = self.scene
        if scene.size <= WRITTEN:
            parts: list[Term] = []
            for label, matrix, size in zip(
                scene.labels, self.classes.scatters, self.classes.divisors(self.method), strict=True
            ):
                part = named(scene.symbol("S", label), matrix, ("scatter", label))
                parts.append(part if self.method == "sum" else part / size)
            yield calc(
                "within-scatter",
                "S_W",
                total(parts) if len(parts) * scene.size**2 <= 100 else self.within_scatter,
                self.within_scatter,
                formula=True,
            )

    def frames(self) -> Frames:
        scene = self.scene
        if scene.flat and scene.size == 2:
            divisor = self.classes.spare if self.method == "sum" else len(scene.labels)
            drawn = [mark for label in scene.labels for mark in scene.spread(label, self.within_scatter, divisor)]
            yield scene.frame("The same pooled ellipse is drawn around every mean.", drawn)
        else:
            yield scene.grid("within", "S_W", "The within-class scatter.", self.within_scatter, scene.features)


class PoolForPriors(Step):
    kind = "pool-for-priors"
    summed: Matrix
    classes: Context[Classes]
    scene: Context[Scene]

    def title(self) -> str:
        return "Pool again, for the priors"

    def text(self) -> str:
        return (
            f"A prior has to be weighed against the covariance of all the {rows_word()}: the summed scatter over n −"
            f" classes = {self.classes.spare}. Adding covariances gave small classes as much say as large ones, so from"
            " here on S_W is the plain sum of the scatters."
        )

    def working(self) -> Working:
        if self.scene.size <= WRITTEN:
            yield calc("summed-scatter", "S_W", self.summed, self.summed)
