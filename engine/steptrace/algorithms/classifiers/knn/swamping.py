"""Noticing that one feature's units decide every distance."""

from steptrace.algorithms.classifiers.knn.problem import Settings
from steptrace.algorithms.classifiers.knn.steps import Poll
from steptrace.inputs.dataset import Dataset
from steptrace.maths.calculation import calc
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import column_name, listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working

_TIMES_WIDER = 10


def swamped(data: Dataset, settings: Settings) -> dict[str, Number]:
    """The range of the widest feature and then of those that it swamps, if there are any."""
    if settings.scale != "none" or settings.metric in ("cosine", "hamming"):
        return {}
    spans = {column: float(max(column.cells)) - float(min(column.cells)) for column in data.features if column.numeric}
    if not spans:
        return {}
    widest = max(spans, key=spans.__getitem__)
    narrow = [column for column, span in spans.items() if 0 < span * _TIMES_WIDER <= spans[widest]]
    return {column.name: column.extremes[1] - column.extremes[0] for column in (widest, *narrow) if narrow}


class FeatureSwamps(Step):
    kind = "feature-swamps"
    ranges: dict[str, Number]
    scaled_neighbours: tuple[str, ...]
    scaled_prediction: str | Number | None
    unscaled: Context[Poll]
    scaled: Context[Poll]

    def title(self) -> str:
        return f"Notice that {column_name(next(iter(self.ranges)))} can swamp the distance"

    def text(self) -> str:
        (wide, span), *narrow = [(column_name(name), span) for name, span in self.ranges.items()]
        before, after, data = self.unscaled, self.scaled, self.unscaled.scene.original
        if set(before.neighbours) == set(after.neighbours):
            effect = "the same neighbours are chosen"
        else:
            nearest = listed(data.called(each.row) for each in after.voters)
            effect = f"the nearest {'become' if after.k > 1 else 'becomes'} {nearest}"
        same = before.prediction == after.prediction
        return sentences(
            f"The values of {wide} span {span}, against {listed([f'{span} for {name}' for name, span in narrow], 4)}.",
            f"Distance works on raw differences, so {wide} can drown out {listed([name for name, _ in narrow], 4)},",
            "only because of the units.",
            f"With every feature scaled to run from 0 to 1, {effect}, and the answer",
            f"stays {after.answer}." if same else f"changes from {before.answer} to {after.answer}.",
            'Set "scale" to min-max or z-score to see that working.',
        )

    def working(self) -> Working:
        columns = {column.name: column for column in self.unscaled.scene.original.features}
        spans = []
        for name, span in list(self.ranges.items())[:2]:
            low, high = columns[name].extremes
            label = Name("range({})", column_name(name))
            yield calc(("range", name), label, term(high) - low, span)
            spans.append(named(label, span, ("range", name)))
        yield calc("range-ratio", "ratio of the ranges", spans[0] / spans[1], formula=True)

    def frames(self) -> Frames:
        scene = self.scaled.scene
        ids = scene.ids(scene.listed)[: self.scaled.k]
        said = (
            f"After scaling, the nearest are {listed(self.scaled_neighbours)}, and the answer is {self.scaled.answer}."
        )
        yield next(iter(self.scaled.frames()))
        yield scene.table.frame(said, chosen=ids)
