from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.common.effort import spend
from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.trees._drawing import Scene
from steptrace.algorithms.trees._growing import grow_tree
from steptrace.algorithms.trees._pruning import TreeSettings, prune
from steptrace.algorithms.trees._tree import Tree
from steptrace.algorithms.trees.random_forest.search import ForestSearch
from steptrace.algorithms.trees.random_forest.steps import DrawSamples, GrowTree, MoreTrees, OutOfBag, Vote
from steptrace.errors import InputError
from steptrace.inputs.column import Column
from steptrace.inputs.dataset import Dataset, Row
from steptrace.inputs.fields import Label, Seed, Size, between
from steptrace.inputs.reading import Needs
from steptrace.inputs.table import Table
from steptrace.inputs.tabular import Query, TableProblem
from steptrace.maths.formula import formula
from steptrace.maths.functions import mean
from steptrace.maths.number import Number, ratio
from steptrace.maths.words import plural
from steptrace.trace.algorithm import Model
from steptrace.trace.flow import Steps, fold, section
from steptrace.trace.step import Record

MOST_TREES = 200
MOST_DRAWS = 60_000
"""Trees times rows."""


class Settings(TreeSettings):
    trees: Annotated[int, between(1, MOST_TREES)] = Field(
        3,
        description=f"How many trees. Trees × rows is at most {MOST_DRAWS:,}, and less if the trees are slow to grow.",
    )
    max_features: Size | Literal["sqrt"] | None = Field(
        None, description="How many features a node may choose from. By default, all."
    )
    seed: Seed = Field(0, description="Fixes the samples and the features that are drawn.")


class Problem(Settings, TableProblem):
    data: Table
    samples: list[Annotated[list[Label], Field(min_length=1, max_length=limits.ROWS)]] | None = Field(
        None, min_length=1, max_length=MOST_TREES, description="The names of each tree's rows. It overrules trees."
    )
    query: Query | None = None

    def needs(self) -> Needs:
        return Needs(target="numbers" if self.regresses else "lenient")

    def given_samples(self) -> list[list[int]] | None:
        if self.samples is None:
            return None
        if self.trees not in (3, len(self.samples)):
            raise InputError(f"trees is {self.trees}, but samples has length {len(self.samples)}", "samples")
        data = self.dataset
        places = {name: place for place, name in enumerate(data.names)}
        return [
            [
                places[name] if name in places else data.index(name, "samples", tree, draw)
                for draw, name in enumerate(names)
            ]
            for tree, names in enumerate(self.samples)
        ]


class Result(Record):
    votes: dict[str, int] | None
    prediction: str | Number | None
    tied: tuple[str | Number, ...]
    oob_error: Number | None


@dataclass(frozen=True)
class Offers(Sequence[Sequence[Column]]):
    """The first `fewest` features in a random order, and then one more each time. Few nodes look past the first."""

    features: Sequence[Column]
    order: Sequence[int]
    fewest: int

    def __len__(self) -> int:
        return len(self.order) - self.fewest + 1

    def __getitem__(self, more: Any) -> Any:
        count = self.fewest + range(len(self))[more]
        return [self.features[place] for place in sorted(self.order[:count])]


@dataclass(frozen=True)
class Forest:
    trees: Sequence[Tree]
    samples: Sequence[Sequence[int]]

    def poll(self, row: Row, trees: Sequence[Tree]) -> Vote:
        spend(len(trees) * (5 + len(row) / 2))
        said, classes = [tree.predict(row) for tree in trees], trees[0].criterion.classes
        if not classes:
            return Vote(None, (mean([each for each in said if isinstance(each, Number)]),), said)
        counts = Counter(said)
        votes = {label: counts[label] for label in classes}
        return Vote(votes, leaders(votes), said)

    def predict(self, row: Row) -> str | Number:
        return self.poll(row, self.trees).answers[0]

    def score(self, row: Row, label: str) -> Number:
        return ratio((self.poll(row, self.trees).votes or {}).get(label, 0), len(self.trees))


def random_forest(problem: Problem) -> Steps[Result]:
    data, query = problem.dataset, None if problem.query is None else problem.asked(problem.query)
    forest = yield from plant(problem, data, problem.given_samples(), query)
    vote = None if query is None else forest.poll(query, forest.trees)
    if vote:
        yield vote
    test = out_of_bag(forest, data, problem.regresses)
    yield test
    answers = vote.answers if vote else ()
    return Result(
        vote.votes if vote else None,
        answers[0] if len(answers) == 1 else None,
        answers if len(answers) > 1 else (),
        test.error,
    )


def plant(
    settings: Settings, data: Dataset, given: list[list[int]] | None = None, query: Row | None = None
) -> Steps[Forest]:
    random, search, size = Random(settings.seed), ForestSearch(data, settings, settings.min_samples_leaf), len(data)
    if max(len(given or ()) * size, sum(map(len, given)) if given else settings.trees * size) > MOST_DRAWS:
        raise InputError(
            f"trees times rows is past the limit of {MOST_DRAWS:,}: {size:,} rows allow"
            f" {plural(MOST_DRAWS // size, 'tree')}",
            "trees",
        )
    width = len(data.features)
    allowed = int(width**0.5) if settings.max_features == "sqrt" else settings.max_features or width
    if allowed > width:
        raise InputError(
            f"max_features is {allowed}, but the table has only {plural(width, 'feature')}", "max_features"
        )
    samples = given or [sorted(random.choices(range(size), k=size)) for _ in range(settings.trees)]
    yield DrawSamples(samples, given is not None, data)

    def draw() -> Sequence[Sequence[Column]]:
        return Offers(data.features, random.sample(range(width), width), allowed)

    def one(number: int, sample: Sequence[int]) -> Steps[GrowTree]:
        scene = Scene(data, search.criterion, f"Tree {number}")
        tree = yield from grow_tree(
            search, settings, sample, scene, draw if allowed < width else None, 5 if size <= 30 else 1
        )
        tree = yield from prune(tree, settings, scene)
        return GrowTree(number, None if query is None else tree.predict(query), tree, scene, query)

    def every() -> Steps[Forest]:
        trees = []
        for number, sample in enumerate(samples, 1):
            trees.append((yield from section(one(number, sample), lambda heading: heading, f"tree-{number}")).tree)
            search.check(number, len(samples))
        return Forest(trees, samples)

    return (yield from fold(every(), MoreTrees, first=4 if size <= 30 else 2))


def fit(settings: Settings, data: Dataset) -> Steps[Model]:
    return (yield from plant(settings, data))


@formula
def judges(row: int, trees: Sequence[Tree], seen: Sequence[set[int]]) -> list[Tree]:
    return [tree for tree, sample in zip(trees, seen, strict=True) if row not in sample]


def out_of_bag(forest: Forest, data: Dataset, regresses: bool) -> OutOfBag:
    seen, verdicts, errors = [set(sample) for sample in forest.samples], {}, []
    for row in range(len(data)):
        if trees := judges(row, forest.trees, seen):
            answers = forest.poll(data.row(row), trees).answers
            verdicts[row] = len(trees), answers
            said = answers[0]
            errors.append(
                (said - data.target.number(row)) ** 2
                if isinstance(said, Number)
                else ratio(int(said != data.labels[row]))
            )
    return OutOfBag(mean(errors) if errors else None, verdicts, regresses, data)
