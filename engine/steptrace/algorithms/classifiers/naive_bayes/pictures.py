from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial

from steptrace.algorithms.classifiers.naive_bayes.evidence import Counted, Evidence, Measured, density
from steptrace.maths.functions import Array
from steptrace.maths.number import Number
from steptrace.maths.words import column_name, listed, rows_word
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Json
from steptrace.trace.views.plot import Plot

MOST_CLASSES = 8
MOST_FEATURES = 10


@dataclass(frozen=True, eq=False)
class Scene:
    evidence: Evidence

    @cached_property
    def classes(self) -> list[str]:
        """Those whose working is shown."""
        return list(self.evidence.totals)[:MOST_CLASSES]

    @cached_property
    def features(self) -> list[Counted | Measured]:
        return list(self.evidence.features[:MOST_FEATURES])

    @cached_property
    def partial(self) -> str:
        """Says so if some working is not shown."""
        whole = len(self.evidence.totals) <= MOST_CLASSES and len(self.evidence.features) <= MOST_FEATURES
        return "" if whole else "Only the first classes and features are written out; the others go the same way."

    @cached_property
    def table(self) -> table.Table:
        totals = self.evidence.totals
        rows = [table.row("prior", [f"all {rows_word()}", *(totals[label] for label in self.classes)])]
        for each in self.features:
            cells = [each.counts[label] if isinstance(each, Counted) else "" for label in self.classes]
            rows.append(
                table.row(f"feature:{each.name}", [f"{column_name(each.name)} = {each.value}", *cells], since=1)
            )
        rows.append(table.row("score", ["score", *[""] * len(self.classes)], since=2))
        said = f"How many {rows_word()} of each class there are, and how many share each value of the query."
        return table.Table("counts", "By class", said, ["", *self.classes], rows)

    def filled(self, likelihoods: Mapping[str, Mapping[str, Number]]) -> dict[str, Json]:
        """The table with probabilities in place of counts."""
        cells = {}
        for each in self.features:
            if each.name in likelihoods[self.classes[0]]:
                texts = [str(likelihoods[label][each.name]) for label in self.classes]
                cells[f"feature:{each.name}"] = {"cells": [f"{column_name(each.name)} = {each.value}", *texts]}
        return cells

    def line(self, heading: str, values: Mapping[str, Number]) -> Json:
        return {"cells": [heading, *(str(values[label]) for label in self.classes)]}

    def zeros(self) -> list[str]:
        return [
            table.cell(f"feature:{each.name}", place)
            for each in self.features
            for place, label in enumerate(self.classes, 1)
            if isinstance(each, Counted) and not each.counts[label]
        ]

    @cached_property
    def curves(self) -> list[tuple[Measured, Plot]]:
        return [(each, self._curves(each)) for each in self.features if isinstance(each, Measured)][:4]

    def _curves(self, feature: Measured) -> Plot:
        bells = {label: (feature.bells[label].mean.f, feature.bells[label].variance.f) for label in self.classes}
        ends = [mean + side * 3 * variance**0.5 for mean, variance in bells.values() for side in (-1, 1)]
        low, high = min(*ends, feature.value.f), max(*ends, feature.value.f)
        drawn = [
            marks.graph_of(f"curve:{label}", partial(_height, *bell), group=label) for label, bell in bells.items()
        ]
        peak = max(0.4 / variance**0.5 for _, variance in bells.values())
        name, margin = column_name(feature.name), (high - low) / 20
        said = f"A normal curve of {name} for each class: " + listed(
            f"{c} centred on {feature.bells[c].mean}" for c in bells
        )
        x, y = Axis(name, low - margin, high + margin), Axis("density", 0, 1.1 * peak)
        return Plot("curves", f"Normal curves of {name}", said + ".", x, y, drawn, self.classes, height=220)


def _height(mean: float, variance: float, x: Array) -> Array:
    return density(x, x * 0 + mean, x * 0 + variance)
