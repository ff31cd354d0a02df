from collections import Counter
from collections.abc import Sequence

from steptrace.algorithms.common.scatter import row_id
from steptrace.algorithms.trees._drawing import Scene
from steptrace.algorithms.trees._tree import Tree
from steptrace.inputs.dataset import Dataset, Row
from steptrace.maths.calculation import calc
from steptrace.maths.functions import abridged
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term, terms
from steptrace.maths.words import agree, column_name, labels, listed, plural, rows, rows_word, sentences, spoken
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

_SHOWN_TREES = 8


class DrawSamples(Step):
    kind = "draw-samples"
    samples: Context[Sequence[Sequence[int]]]
    given: Context[bool]
    data: Context[Dataset]

    def title(self) -> str:
        return "Give each tree its own sample"

    def text(self) -> str:
        size = len(self.data)
        missed = size - len(set(self.samples[0]))
        return sentences(
            "Trees grown on the same data would all make the same mistakes.",
            (
                "So each has its own sample, as given."
                if self.given
                else f"So each draws {rows(size)} at random, with replacement."
            ),
            (
                f"The first sample misses {rows(missed)}: {agree(missed, 'it is', 'they are')} out of bag, and can test"
                " that tree."
                if missed
                else f"The first sample happens to hold every {rows_word(1)}."
            ),
        )

    def frames(self) -> Frames:
        data, counts = self.data, [Counter(sample) for sample in self.samples[:_SHOWN_TREES]]
        shown = range(min(len(data), table.MOST_ROWS))
        lines = [table.row(row_id(data, row), [data.names[row], *(drawn[row] for drawn in counts)]) for row in shown]
        out = [
            table.cell(row_id(data, row), tree)
            for row in shown
            for tree, drawn in enumerate(counts, 1)
            if not drawn[row]
        ]
        columns = [rows_word(1), *(f"tree {tree}" for tree in range(1, len(counts) + 1))]
        said = f"How often each tree drew each {rows_word(1)}. A 0 is out of bag."
        note = "" if len(shown) == len(data) and len(counts) == len(self.samples) else "The first rows and trees."
        yield table.Table("samples", "Times drawn", said, columns, lines, note=note).frame(said, muted=out)


class GrowTree(Step):
    kind = "grow-tree"
    number: int
    prediction: str | Number | None
    tree: Context[Tree]
    scene: Context[Scene]
    query: Context[Row | None]

    def title(self) -> str:
        return f"Grow tree {self.number}"

    def text(self) -> str:
        tree, root = self.tree, self.tree.root
        shape = (
            f"It tests {column_name(root.split.feature)} first, and has {plural(len(tree.leaves()), 'leaf', 'leaves')}."
            if root.split and tree.below(root)
            else "It is a single leaf."
        )
        return sentences(
            f"Its sample has {tree.criterion.mix(root.place.tally)}, counting repeats.",
            shape,
            self.prediction is not None and f"For the query it says {spoken(self.prediction)}.",
        )

    def frames(self) -> Frames:
        path = [] if self.query is None else [node.place for node in self.tree.path(self.query)]
        yield self.scene.finished(
            self.tree, f"Tree {self.number}{', with the path of the query' * bool(path)}.", path=path
        )


class MoreTrees(Step):
    kind = "more-trees"
    skipped: Context[Skipped]

    def title(self) -> str:
        return f"Grow trees {self.skipped.first.number} to {self.skipped.last.number}"

    def text(self) -> str:
        return f"These {self.skipped.size} trees grow in the same way, each on its own sample."


class Vote(Step):
    kind = "vote"
    votes: dict[str, int] | None
    answers: tuple[str | Number, ...]
    said: Context[Sequence[str | Number]]

    def title(self) -> str:
        return "Let the trees vote" if self.votes else "Average the trees"

    def text(self) -> str:
        start = f"The {plural(len(self.said), 'tree')} {agree(len(self.said), 'says', 'say')} {labels(self.said)}."
        if len(self.said) == 1:
            return f"{start} With only one tree, that is the answer."
        if len(set(self.said)) == 1:
            return f"{start} No tree disagrees."
        if not self.votes:
            return f"{start} Their separate errors tend to cancel, so take the mean: {self.answers[0]}."
        if len(self.answers) > 1:
            return f"{start} It is a tie between {labels(self.answers)}, so there is no winner."
        if 2 * (most := max(self.votes.values())) <= len(self.said):
            return (
                f"{start} No class has a majority, so the commonest wins: {spoken(self.answers[0])}, with {most} of the"
                f" {len(self.said)} votes."
            )
        return (
            f"{start} One tree can be misled by its sample, but seldom most of them, so the majority wins:"
            f" {spoken(self.answers[0])}."
        )

    def working(self) -> Working:
        for label, count in list((self.votes or {}).items())[:_SHOWN_TREES]:
            yield calc(("votes", label), Name("votes({})", label), count)
        if isinstance(average := self.answers[0], Number):
            first, count = terms(each for each in self.said[:_SHOWN_TREES] if isinstance(each, Number)), len(self.said)
            yield calc("average", "ŷ", abridged(first, average * count, count - len(first)) / count, average)

    def frames(self) -> Frames:
        lines = [
            table.row(f"tree:{tree}", [f"tree {tree}", said])
            for tree, said in enumerate(self.said[: table.MOST_ROWS], 1)
        ]
        winners = [
            f"tree:{tree}"
            for tree, said in enumerate(self.said[: table.MOST_ROWS], 1)
            if self.votes and said in self.answers
        ]
        said = f"What each tree says. Together: {listed(self.answers)}."
        yield table.Table("votes", "The trees' answers", said, ["", "says"], lines).frame(said, chosen=winners)


class OutOfBag(Step):
    kind = "out-of-bag"
    error: Number | None
    verdicts: Context[dict[int, tuple[int, tuple[str | Number, ...]]]]
    """For each row that some tree missed: how many trees, and what they say together."""
    regresses: Context[bool]
    data: Context[Dataset]

    def _wrong(self) -> list[int]:
        return [
            row for row, (_, said) in self.verdicts.items() if not self.regresses and said[0] != self.data.labels[row]
        ]

    def title(self) -> str:
        return "Test the forest out of bag"

    def text(self) -> str:
        if self.error is None:
            return (
                f"Every tree has seen every {rows_word(1)}, so nothing is left to test on, and the out-of-bag error is"
                " undefined."
            )
        data, wrong, tested = self.data, self._wrong(), len(self.verdicts)
        tied = [data.called(row) for row, (_, said) in self.verdicts.items() if len(said) > 1]
        return sentences(
            f"Predict each {rows_word(1)} by only the trees that never saw it: a fair test that needs no extra data.",
            tested < len(data) and f"That covers {tested} of the {len(data)}; the others are in every sample.",
            bool(tied) and f"The vote ties for {listed(tied)}, where the first class in the table wins.",
            (
                f"The mean squared error is {self.error}."
                if self.regresses
                else f"It is wrong for {listed(map(data.called, wrong))}."
            ),
        )

    def working(self) -> Working:
        if self.error is not None:
            tested = len(self.verdicts)
            yield calc(
                "oob-error",
                "out-of-bag error",
                named("Σ(y − ŷ)²" if self.regresses else "wrong", term(self.error * tested)) / named("tested", tested),
                self.error,
                formula=True,
            )

    def frames(self) -> Frames:
        data, shown = self.data, list(self.verdicts.items())[: table.MOST_ROWS]
        if shown:
            lines = [
                table.row(row_id(data, row), [data.names[row], count, said[0], data.labels[row]])
                for row, (count, said) in shown
            ]
            told = f"Each {rows_word(1)}, what the trees that missed it say, and the truth."
            wrong = [row_id(data, row) for row in self._wrong() if row <= shown[-1][0]]
            yield table.Table("oob", "Out of bag", told, [rows_word(1), "trees", "they say", data.target], lines).frame(
                told, rejected=wrong
            )
