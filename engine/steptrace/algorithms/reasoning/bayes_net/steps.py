"""The steps that every method shares."""

from collections.abc import Mapping

from steptrace.algorithms.common.normalise import Normalise, share
from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.reasoning.bayes_net.network import Variable
from steptrace.algorithms.reasoning.bayes_net.pictures import MOST_LINES, Scene, own_table
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, abridged, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, labels, listed, plural, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working

_TABLES = 8


@formula
def free(rows: V, values: V) -> V:
    return rows * (values - 1)


def parameters(variable: Variable) -> Number:
    return free(ratio(len(variable.table)), ratio(len(variable.values)))


class ReadNetwork(Step):
    kind = "read-network"
    parameters: int
    scene: Context[Scene]

    def title(self) -> str:
        return "Read the network"

    def text(self) -> str:
        variables, joint = list(self.scene.problem.variables.values()), 1
        for each in variables:
            joint *= len(each.values)
        product = " ".join(f"P({each.term()})" for each in variables[:_TABLES]) + " …" * (len(variables) > _TABLES)
        return sentences(
            "Each variable depends directly only on its parents, so the probability of a complete set of values is a"
            " product of one entry from each table" + (f": {product}." if len(product) < 500 else "."),
            "Every row adds up to 1, so its last entry is not free. That leaves"
            f" {plural(self.parameters, 'free parameter')}",
        ) + (
            "."
            if joint - 1 <= self.parameters
            else f", where one table of all the combinations would need {ratio(joint - 1)}."
        )

    def working(self) -> Working:
        variables = list(self.scene.problem.variables.values())
        parts = [free(term(len(each.table)), term(len(each.values))) for each in variables[:_TABLES]]
        count = ratio(self.parameters)
        yield calc("parameters", "free parameters", abridged(parts, count, len(variables) - len(parts)), count)

    def frames(self) -> Frames:
        yield self.scene.frame(self.scene.network.diagram.description)
        yield from map(own_table, list(self.scene.problem.variables.values())[:_TABLES])


class Plan(Step):
    kind = "plan"
    hidden: tuple[str, ...]
    dropped: tuple[str, ...]
    scene: Context[Scene]

    def title(self) -> str:
        return "Decide what to sum over"

    def text(self) -> str:
        scene, query, count = self.scene, self.scene.problem.asked, len(self.dropped)
        if query and query.name in scene.problem.observed:
            want = f"{query.name} is itself observed, so only the probability of the evidence is left to find."
        elif query and scene.evidence:
            want = (
                f"We want P({scene.asking()}). It is proportional to P({scene.asking(sign=', ')}), so find that for"
                f" each value of {query.name}, and normalise at the end."
            )
        else:
            want = f"We want P({scene.asking()})."
        return sentences(
            want,
            count > 0
            and f"{listed(self.dropped)} can be left out: nothing asked or observed lies at or below "
            f"{agree(count, 'it', 'them')}, so {agree(count, 'its table sums', 'their tables sum')} to 1.",
            (
                f"{listed(self.hidden)} {agree(len(self.hidden), 'is', 'are')} hidden, neither asked about nor"
                " observed, so every value has to be allowed for by summing."
                if self.hidden
                else "No hidden variable is left, so there is nothing to sum over."
            ),
        )

    def frames(self) -> Frames:
        yield self.scene.frame(
            f"Hidden: {listed(self.hidden)}. Left out: {listed(self.dropped)}.", self.hidden, self.dropped
        )


class Posterior(Normalise):
    """Its `given` is the evidence."""

    scene: Context[Scene]
    prior: Context[Mapping[str, Number] | None]

    def text(self) -> str:
        assert self.posteriors and self.scene.problem.asked
        top, name = leaders(self.posteriors), self.scene.problem.asked.name
        best = self.posteriors[top[0]]
        outcome = (
            f"The likeliest value of {name} is {spoken(top[0])}, at {best:%}."
            if len(top) == 1
            else f"The values {labels(top)} are equally likely."
        )
        if not self.given:
            return f"With no evidence these add up to 1 already, so they are the answer. {outcome}"
        moved = ""
        if self.prior:
            after, before = self.posteriors, self.prior
            value = max(after, key=lambda value: after[value] - before[value])
            moved = (
                "The evidence has changed nothing: this is also the prior."
                if after[value] == before[value]
                else (
                    f"The evidence has raised the probability of {name}={value} from {before[value]} to {after[value]}."
                )
            )
        return sentences(
            "Adding over the query's values gives the probability of the evidence. Dividing by that keeps only the"
            " cases in which the evidence holds.",
            outcome,
            moved,
        )

    def working(self) -> Working:
        assert self.posteriors
        scores = {value: named("P", score, ("joint", value)) for value, score in self.scores.items()}
        yield calc("evidence", Name("P({})", self.given) if self.given else "sum", total(scores.values()), self.total)
        for value in list(scores)[:MOST_LINES]:
            working = share(scores[value], named("P(e)", self.total, "evidence"))
            yield calc(("posterior", value), Name("P({})", self.scene.asking(value)), working, self.posteriors[value])
