"""Bayes' rule: from priors and likelihoods to posteriors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Annotated, TypeAlias

from pydantic import Field

from steptrace.algorithms.common.normalise import Normalise, normalised, share
from steptrace.algorithms.common.winners import leaders, verdict
from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import Label, Probability
from steptrace.inputs.labels import require
from steptrace.inputs.problem import Conventions
from steptrace.inputs.problem import Problem as Base
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, product, total
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named, terms
from steptrace.maths.words import labels, listed, sentences, spoken
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Record, Step, Working
from steptrace.trace.views import diagram, layouts, table
from steptrace.trace.views.picture import Frame

_MOST, _DRAWN = 50, 4
Observations: TypeAlias = Annotated[tuple[Probability, ...], Field(min_length=1, max_length=_MOST)]


class Problem(Base):
    priors: dict[Label, Probability] = Field(min_length=2, max_length=_MOST, description="P(H) for each hypothesis.")
    likelihoods: dict[Label, Probability | Observations] = Field(
        max_length=_MOST, description="P(E | H) for each hypothesis, or a list for several independent observations."
    )

    @cached_property
    def chances(self) -> dict[str, Vector]:
        """Each hypothesis's likelihoods, in the order of the priors."""
        known = list(self.priors)
        given = {
            require(name, known, "hypothesis", "likelihoods", name): each if isinstance(each, tuple) else (each,)
            for name, each in self.likelihoods.items()
        }
        if len(given) < len(self.likelihoods):
            raise InputError("likelihoods gives one hypothesis twice", "likelihoods")
        for name in known:
            if name not in given:
                raise InputError(f"likelihoods has nothing for {quoted(name)}", "likelihoods")
            if len(given[name]) != len(given[known[0]]):
                raise InputError(
                    f"each hypothesis needs a likelihood for every observation, but {quoted(name)} has"
                    f" {len(given[name])} and {quoted(known[0])} has {len(given[known[0]])}",
                    "likelihoods",
                    name,
                )
        return {name: given[name] for name in known}


class Result(Record):
    scores: dict[str, Number]
    evidence: Number
    posteriors: dict[str, Number] | None
    prediction: str | None
    tied: tuple[str, ...]


@formula
def joint(prior: V, likelihoods: Sequence[V]) -> V:
    return product([prior, *likelihoods])


def bayes_rule(problem: Problem) -> Steps[Result]:
    priors, chances, whole = problem.priors, problem.chances, total(problem.priors.values())
    if abs(whole.f - 1) > 0.010001:
        raise InputError(
            f"the priors add up to {whole}, not 1. List every hypothesis, with no two that can both hold", "priors"
        )
    scores = {name: joint(prior, chances[name]) for name, prior in priors.items()}
    for name, score in scores.items():
        if score.f < 1e-300 and priors[name] and all(chances[name]):
            raise InputError(
                f"the likelihoods of {quoted(name)} multiply to less than the limit of 10⁻³⁰⁰", "likelihoods", name
            )
    scene = Scene(problem, scores)
    yield StartFromPriors(scene)
    yield MultiplyAlong(scores, scene)
    normalise = normalised(scores, given="E")
    yield AddEvidence(normalise.total, scene)
    yield normalise
    if normalise.posteriors is None:
        return Result(scores, normalise.total, None, None, ())
    yield CompareBeliefs(normalise.posteriors, scene)
    return Result(scores, normalise.total, normalise.posteriors, *verdict(leaders(scores)))


@dataclass(frozen=True, eq=False)
class Scene:
    problem: Problem
    scores: dict[str, Number]

    @cached_property
    def overall(self) -> dict[str, Number]:
        """P(E | H), for all the observations together."""
        return {name: product(each) for name, each in self.problem.chances.items()}

    @property
    def observations(self) -> int:
        return len(next(iter(self.problem.chances.values())))

    @cached_property
    def picture(self) -> diagram.Diagram | table.Table:
        priors, said = self.problem.priors, "Each hypothesis with its prior, its likelihood and their product."
        if len(priors) > _DRAWN:
            lines = [
                table.row(f"seen:{i}", [name, prior, self.overall[name], self.scores[name]])
                for i, (name, prior) in enumerate(priors.items())
            ]
            return table.Table("tree", "The branches", said, ["H", "P(H)", "P(E | H)", "P(H and E)"], lines)
        nodes, edges = [diagram.node("root", "start")], []
        for i, (name, prior) in enumerate(priors.items()):
            chance = self.overall[name]
            nodes += [
                diagram.node(f"if:{i}", name, "box", group=name),
                diagram.node(f"seen:{i}", "E", since=1),
                diagram.node(f"unseen:{i}", "not E", since=1),
            ]
            edges += [
                diagram.edge(f"prior:{i}", "root", f"if:{i}", str(prior)),
                diagram.edge(f"to-seen:{i}", f"if:{i}", f"seen:{i}", str(chance), since=1),
                diagram.edge(f"to-unseen:{i}", f"if:{i}", f"unseen:{i}", str(1 - chance), since=1),
            ]
        return diagram.Diagram(
            "tree",
            "The probability tree",
            "A tree that branches by hypothesis, and then by whether the evidence is seen.",
            nodes,
            edges,
            layouts.tree,
            list(priors),
        )

    def paths(self, said: str, pruned: bool) -> Frame:
        places = range(len(self.scores))
        if isinstance(self.picture, table.Table):
            return self.picture.frame(said, current=[table.column(3)])
        return self.picture.frame(
            said,
            stage=1,
            chosen=[f"{part}:{i}" for i in places for part in ("seen", "to-seen")],
            muted=[f"{part}:{i}" for i in places for part in ("unseen", "to-unseen") if pruned],
            set={f"seen:{i}": {"note": str(score)} for i, score in enumerate(self.scores.values())},
        )


class StartFromPriors(Step):
    kind = "start-from-priors"
    scene: Context[Scene]

    def title(self) -> str:
        return "Start from the priors"

    def text(self) -> str:
        priors = self.scene.problem.priors
        top = leaders(priors)
        return sentences(
            "Exactly one hypothesis is true, and the priors say how likely each is before the evidence E is seen. They"
            " are the first branches of the tree.",
            (
                "All start level, so the evidence alone will decide."
                if len(top) == len(priors)
                else f"The lead is with {labels(top)}, at {priors[top[0]]:%}."
            ),
        )

    def working(self) -> Working:
        for name, prior in self.scene.problem.priors.items():
            yield calc(("prior", name), Name("P({})", name), prior, prior)

    def frames(self) -> Frames:
        yield self.scene.picture.frame("A branch for each hypothesis, with its prior.")


class MultiplyAlong(Step):
    kind = "multiply-along"
    scores: dict[str, Number]
    scene: Context[Scene]

    def title(self) -> str:
        return "Multiply along each path to the evidence"

    def text(self) -> str:
        count, dead = self.scene.observations, [name for name, score in self.scores.items() if not score]
        return sentences(
            "For a hypothesis to be the explanation, it must be true and then produce the evidence. So its score is its"
            " prior times its likelihood P(E | H).",
            count > 1
            and f"The {count} observations are taken to be independent once the hypothesis is known, so their likelihoods multiply.",
            bool(dead) and f"A factor of 0 rules out {labels(dead)}, whatever else is seen.",
        )

    def working(self) -> Working:
        problem = self.scene.problem
        for name, score in self.scores.items():
            yield calc(
                ("score", name),
                Name("P({}, E)", name),
                joint(named("prior", problem.priors[name], ("prior", name)), terms(problem.chances[name])),
                score,
            )

    def frames(self) -> Frames:
        yield self.scene.paths(
            f"The paths that end in the evidence have probabilities {listed(self.scores.values())}.", False
        )


class AddEvidence(Step):
    kind = "add-evidence"
    evidence: Number
    scene: Context[Scene]

    def title(self) -> str:
        return "Add up the ways to see the evidence"

    def text(self) -> str:
        outcome = (
            f"All in all it turns up {self.evidence:%} of the time."
            if self.evidence
            else "Here no hypothesis can produce it, so what was seen contradicts the model."
        )
        return (
            "The evidence has been seen, so only the paths that end in it are still possible. Their sum is its total"
            f" probability. {outcome}"
        )

    def working(self) -> Working:
        yield calc(
            "evidence",
            "P(E)",
            total([named("score", score, ("score", name)) for name, score in self.scene.scores.items()]),
            self.evidence,
        )

    def frames(self) -> Frames:
        yield self.scene.paths(
            f"Only the paths that end in the evidence are left. They add up to {self.evidence}.", True
        )


class CompareBeliefs(Step):
    kind = "compare-beliefs"
    posteriors: dict[str, Number]
    scene: Context[Scene]

    def title(self) -> str:
        return "See what the evidence changed"

    def text(self) -> str:
        priors, overall, after = self.scene.problem.priors, self.scene.overall, self.posteriors
        top, fitting = leaders(after), leaders(overall)
        if len(fitting) == len(priors):
            return "The evidence is equally likely under every hypothesis, so it changes nothing."
        name = fitting[0]
        return sentences(
            f"The evidence fits {labels(fitting)} best, and takes {'it' if len(fitting) == 1 else spoken(name)} from"
            f" {priors[name]:%} to {after[name]:%}.",
            (
                f"Yet {spoken(top[0])} is still more probable, because of its higher prior. Reading P(E | H) as P(H |"
                " E), and so forgetting the base rate, is the classic slip."
                if set(top).isdisjoint(fitting)
                else len(top) == 1 and top[0] not in leaders(priors) and "That is enough to overturn the priors."
            ),
            len(top) == 1
            and after[top[0]] < 1
            and f"Picking {spoken(top[0])} is wrong {1 - after[top[0]]:%} of the time.",
        )

    def frames(self) -> Frames:
        problem, count = self.scene.problem, self.scene.observations
        beliefs, heads = [problem.priors], ["before"]
        for seen in range(1, min(count, table.MOST_COLUMNS - 2)):
            beliefs.append(
                normalised(
                    {name: joint(prior, problem.chances[name][:seen]) for name, prior in problem.priors.items()}
                ).posteriors
                or self.posteriors
            )
            heads.append(f"after {seen}")
        lines = [
            table.row(str(i), [name, *(f"{each[name]:%}" for each in (*beliefs, self.posteriors))])
            for i, name in enumerate(problem.priors)
        ]
        said = "The probability of each hypothesis, before the evidence and after it."
        yield table.Table(
            "beliefs", "Before and after", said, ["", *heads, "after" + f" {count}" * (count > 1)], lines
        ).frame(said, chosen=[str(list(problem.priors).index(name)) for name in leaders(self.posteriors)])


def conclusion(problem: Problem, result: Result) -> str:
    if result.posteriors is None:
        return "No hypothesis can produce this evidence, so the posteriors are undefined."
    if result.prediction is None:
        return f"It is a tie between {labels(result.tied)}."
    return (
        f"The most probable hypothesis is {spoken(result.prediction)}, with probability"
        f" {result.posteriors[result.prediction]:=}.".replace("probability = ", "probability ")
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    yield "prediction", "The prediction has the highest posterior (MAP), which need not be the highest likelihood."
    if (whole := total(problem.priors.values())) != 1:
        yield "priors", f"The priors add up to {whole}, which is taken to be rounding. They are used as given."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    name = next(iter(problem.priors))
    yield Ask(
        ("score", name),
        f"What is the probability of {spoken(name)} and the evidence together?",
        "Follow its path through the tree.",
    )
    yield Ask("evidence", "What is the total probability of the evidence?", "Every hypothesis can lead to it.")
    if result.posteriors is not None:
        yield Ask(
            ("result", "posteriors", name),
            f"What is P({name} | E)?",
            "What share of the evidence comes by its path?",
            before="normalise",
        )
        yield Ask(
            ("result", "prediction"),
            "Which hypothesis is the most probable now?",
            "The priors count too.",
            list(problem.priors),
            before="multiply-along",
        )


_STORIES = [
    (
        "ill",
        "well",
        "{}% of patients are ill. A test is positive for {}% of the ill and {}% of the well. A patient tests positive.",
    ),
    (
        "spam",
        "genuine",
        "{}% of messages are spam. A link appears in {}% of spam and {}% of genuine messages. A message has a link.",
    ),
    (
        "faulty",
        "sound",
        "{}% of parts are faulty. An alarm rings for {}% of faulty parts and {}% of sound ones. It rings for a part.",
    ),
]


def draft(random: Random) -> Draft:
    one, other, story = random.choice(_STORIES)
    prior, hit, alarm = random.choice((2, 5, 10, 20)), random.choice((60, 75, 80, 90)), random.choice((5, 10, 20, 25))
    return Draft(
        f"{story.format(prior, hit, alarm)} Find the probability of each explanation.",
        {"priors": {one: prior / 100, other: (100 - prior) / 100}, "likelihoods": {one: hit / 100, other: alarm / 100}},
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "prior-left-out",
        "The prior was left out. Multiply each likelihood by how common its hypothesis is.",
        "multiply-along",
        swaps={joint: lambda _, likelihoods: product(likelihoods)},
    ),
    Mistake(
        "not-normalised",
        "That is the score. Divide it by the total probability of the evidence.",
        "normalise",
        swaps={share: lambda score, _: score},
    ),
    Mistake(
        "added-not-multiplied",
        "The probabilities along a path were added. Both must happen, so multiply.",
        "multiply-along",
        swaps={joint: lambda prior, likelihoods: total([prior, *likelihoods])},
    ),
]
_ILLNESS = {"ill": 0.01, "well": 0.99}

ALGORITHM = Algorithm(
    title="Bayes' rule",
    summary="Turns how likely the evidence is under each hypothesis into how likely each hypothesis is.",
    formula="P(H | E) = P(H) P(E | H)/P(E)",
    terms={
        "prior": "P(H): the probability of a hypothesis before the evidence.",
        "likelihood": "P(E | H): the probability of the evidence if the hypothesis is true.",
        "evidence": "P(E): the total probability of what was seen.",
        "posterior": "P(H | E): the probability of a hypothesis after the evidence.",
    },
    references=[
        "Bayes, An essay towards solving a problem in the doctrine of chances, Philosophical Transactions 53, 1763"
    ],
    examples={
        "three-machines": {
            "priors": {"old": "1/5", "middle": "3/10", "new": "1/2"},
            "likelihoods": {"old": "1/4", "middle": "1/10", "new": "1/25"},
        },
        "rare-illness": {"priors": _ILLNESS, "likelihoods": {"ill": 0.9, "well": 0.05}},
        "second-test": {"priors": _ILLNESS, "likelihoods": {"ill": [0.9, 0.9], "well": [0.05, 0.05]}},
    },
    problem=Problem,
    result=Result,
    work=bayes_rule,
    steps=[StartFromPriors, MultiplyAlong, AddEvidence, Normalise, CompareBeliefs],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: result.prediction is not None),
)
