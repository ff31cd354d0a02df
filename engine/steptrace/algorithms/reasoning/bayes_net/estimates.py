"""From samples to an estimate, and how far that is from the exact answer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from steptrace.algorithms.common.normalise import share
from steptrace.algorithms.reasoning.bayes_net.draws import (
    Sample,
)
from steptrace.algorithms.reasoning.bayes_net.pictures import MOST_LINES, Scene, table_of, whole
from steptrace.maths.calculation import calc
from steptrace.maths.functions import total
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot


class Answer(NamedTuple):
    posterior: dict[str, Number] | None
    evidence: Number | None


class Estimate(Step):
    kind = "estimate"
    posterior: dict[str, Number] | None
    total: Number
    sums: dict[str, Number]
    evidence: Context[Number | None]
    samples: Context[Sequence[Sample]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Estimate from the samples"

    def text(self) -> str:
        method, count = self.scene.problem.method, len(self.samples)
        if not self.total:
            return (
                "No sample fits the evidence, so its probability is estimated as 0, and any posterior as 0/0, which is"
                " undefined. Unlikely evidence needs many more samples, or an exact method."
            )
        if method == "rejection":
            said = (
                f"The evidence holds in {self.total} of {plural(count, 'sample')}, so {1 - self.total / count:%} of the"
                " work was thrown away."
            )
            return said + " Among those kept, count how often the query takes each value." * bool(self.sums)
        if method == "gibbs":
            return "Every state of the chain fits the evidence, so count how often the query takes each value."
        weights = np.array([one.weight.f for one in self.samples])
        weights /= weights.max()
        effective = round(weights.sum() ** 2 / (weights**2).sum())
        return sentences(
            "The mean weight estimates the probability of the evidence.",
            bool(self.sums)
            and "For the query, add up the weights of the samples with each value, in place of counting them.",
            effective < 0.8 * count
            and f"The weights are uneven, so the {count:,} samples are worth only about {effective:,} of equal weight.",
        )

    def working(self) -> Working:
        problem, scene = self.scene.problem, self.scene
        query, sums = problem.asked, dict(list(self.sums.items())[:MOST_LINES])
        if query and problem.method == "likelihood-weighting" and len(self.samples) <= MOST_LINES:
            for value, part in sums.items():
                own = [
                    named("w", one.weight, ("weight", n))
                    for n, one in enumerate(self.samples, 1)
                    if one.world[query.name] == value
                ]
                yield calc(("sum", value), Name("W({})", value), total(own), part)
        if problem.method != "gibbs" and scene.evidence:
            yield calc("evidence", Name("P̂({})", scene.evidence), term(self.total) / len(self.samples), self.evidence)
        for value, part in sums.items() if self.posterior else ():
            working = share(named("W", part, ("sum", value)), term(self.total))
            yield calc(
                ("posterior", value),
                Name("P̂({})", scene.asking(value)),
                working,
                self.posterior and self.posterior[value],
            )


class Compare(Step):
    kind = "compare-with-exact"
    exact_posterior: dict[str, Number] | None
    exact_evidence_probability: Number
    found: Context[Answer]
    samples: Context[Sequence[Sample]]
    scene: Context[Scene]

    def _pairs(self) -> dict[str, tuple[Number, Number]]:
        """For each value, the estimate and the exact answer."""
        if self.found.posterior and self.exact_posterior:
            return {value: (self.found.posterior[value], exact) for value, exact in self.exact_posterior.items()}
        assert self.found.evidence is not None
        return {"": (self.found.evidence, self.exact_evidence_probability)}

    def title(self) -> str:
        return "Set it beside the exact answer"

    def text(self) -> str:
        value, (estimate, exact) = next(iter(self._pairs().items()))
        return sentences(
            f"Variable elimination gives P({self.scene.asking(value)}) {exact:=}.",
            (
                "The estimate happens to be just that."
                if estimate == exact
                else (
                    f"The estimate, {estimate:~}, is too {'high' if estimate > exact else 'low'} by"
                    f" {abs(estimate - exact):~}."
                )
            ),
            "If the chain can reach every state, the" if self.scene.problem.may_stick else "The",
            "typical error shrinks with the square root of the number of samples, so one more correct digit takes a"
            " hundred times as many.",
            self.scene.problem.method == "gibbs"
            and len(self.scene.problem.variables) - len(self.scene.problem.observed) > 1
            and "Neighbouring states of a chain are alike, so they are worth less than independent samples.",
        )

    def frames(self) -> Frames:
        pairs, query = self._pairs(), self.scene.problem.asked
        rows = ([f"P({self.scene.asking(value)})", f"{a:~}", f"{b:~}"] for value, (a, b) in pairs.items())
        yield whole(table_of("comparison", "Estimate and exact answer", ["", "estimate", "exact"], rows, len(pairs)))
        value, (_, exact) = next(iter(pairs.items()))
        weights, counts = np.array([one.weight.f for one in self.samples]), np.arange(1, len(self.samples) + 1)
        hits = weights * [one.world[query.name] == value for one in self.samples] if query else weights
        below = weights.cumsum() if query else counts
        known = np.flatnonzero(below)
        known = known[np.unique(np.linspace(0, len(known) - 1, 120).astype(int))]
        drawn = [
            marks.line("exact", (0, exact), (len(counts), exact), group="exact", dashed=True),
            marks.curve("estimate", counts[known], (hits.cumsum()[known] / below[known]).round(5), group="estimate"),
        ]
        said = f"The estimate of P({self.scene.asking(value)}) after each sample, against the exact {exact}."
        yield Plot(
            "running",
            "The estimate as samples come in",
            said,
            Axis("samples"),
            Axis("probability", low=0),
            drawn,
            ("estimate", "exact"),
            height=240,
        ).frame(said)
