"""The pairs, the start, the passes and the vectors that they leave."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from steptrace.algorithms.common.distance import cosine_similarity
from steptrace.algorithms.common.eigen import float_eigen
from steptrace.algorithms.text._pictures import progress
from steptrace.algorithms.text._vectors import written
from steptrace.algorithms.text._words import quotes
from steptrace.algorithms.text.word2vec.problem import Problem, Vectors
from steptrace.maths.calculation import apart, calc
from steptrace.maths.functions import Array, ln, total
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import terms
from steptrace.maths.words import plural, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot


class MakePairs(Step):
    kind = "make-pairs"
    size: int
    contexts: Context[Sequence[tuple[str, tuple[str, ...]]]]
    problem: Context[Problem]

    def title(self) -> str:
        return "Pair each word with its neighbours"

    def text(self) -> str:
        problem = self.problem
        return sentences(
            "Words with like meanings keep like company, so the text can be its own teacher. Pair each centre word"
            f" with up to {plural(problem.window, 'word')} on each side; a window stops at the ends of its document.",
            f"That gives {plural(self.size, 'pair')}.",
            (
                "In CBOW, a word's neighbours predict it together, which makes"
                f" {plural(len(self.contexts), 'example')}."
                if problem.model == "cbow"
                else "In skip-gram each pair is one example, in which the centre word predicts the neighbour."
            ),
        )

    def working(self) -> Working:
        short = len(self.contexts) <= table.MOST_ROWS
        yield calc(
            "pairs",
            "pairs",
            total(terms(len(context) for _, context in self.contexts)) if short else self.size,
            self.size,
        )

    def frames(self) -> Frames:
        rows = [
            table.row(str(place), [centre, ", ".join(context)])
            for place, (centre, context) in enumerate(self.contexts[: table.MOST_ROWS])
        ]
        note = table.first_of(len(rows), len(self.contexts), "windows")
        said = "Each centre word beside its neighbours."
        yield table.Table("pairs", "The windows", said, ["centre", "neighbours"], rows, note=note).frame(
            said, current=["0"]
        )


class StartVectors(Step):
    kind = "start-vectors"
    loss: Number
    inputs: Context[Vectors]
    outputs: Context[Vectors]
    problem: Context[Problem]

    def title(self) -> str:
        return "Give each word two vectors"

    def text(self) -> str:
        unused = [word for word in self.inputs if word not in self.problem.corpus.frequencies]
        random = [
            name
            for name, given in (("input", self.problem.vectors), ("output", self.problem.output_vectors))
            if not given
        ]
        return sentences(
            "A word has an input vector v for when it predicts, and an output vector u for when it is predicted. The"
            " input vectors are the ones that are kept.",
            len(random) == 2 and "Both start small and random: if all were 0, no gradient would move them.",
            len(random) == 1 and f"The {random[0]} vectors are not given, so they start small and random.",
            not random and "Both start as they were given.",
            bool(unused) and f"The text never uses {quotes(unused)}, but every word with a vector can be predicted.",
            f"The mean loss starts at {self.loss:~}, where guessing blindly would give ln {len(self.inputs)}"
            f" {ln(ratio(len(self.inputs))):=}.",
        )

    def frames(self) -> Frames:
        rows = [
            table.row(f"w:{word}", [word, written(self.inputs[word]), written(self.outputs[word])])
            for word in list(self.inputs)[: table.MOST_ROWS]
        ]
        note = table.first_of(len(rows), len(self.inputs), "words")
        said = "Each word's two vectors, before training."
        yield table.Table(
            "start", "The vectors at the start", said, ["word", "input v", "output u"], rows, note=note
        ).frame(said)


class Pass(Step):
    kind = "pass"
    number: int
    loss: Number
    before: Context[Number | None]
    examples: Context[int]
    ran_away: Context[bool]

    def title(self) -> str:
        return f"Pass {self.number}"

    def text(self) -> str:
        if self.ran_away:
            return "The steps overshoot, and the scores have passed a billion, so training stops here."
        if self.before is None:
            return (
                f"Make the same update for each of the {self.examples} examples in turn, each from the vectors that the"
                f" one before it left. The losses met on the way average {self.loss:~}."
            )
        old, new = apart(self.before, self.loss)
        change = (
            f"stays at {new}"
            if self.loss == self.before
            else f"{'falls' if self.loss < self.before else 'rises'} from {old} to {new}"
        )
        return f"Go through the examples again. The mean loss met on the way {change}."


class MorePasses(Step):
    kind = "more-passes"
    skipped: Context[Skipped]

    def title(self) -> str:
        return f"Passes {self.skipped.first.number} to {self.skipped.last.number}"

    def text(self) -> str:
        return "These {} passes go the same way. Over them, the mean loss goes from {} to {}.".format(
            self.skipped.size, *apart(self.skipped.first.before, self.skipped.last.loss)
        )


class ReadVectors(Step):
    kind = "read-vectors"
    loss: Number
    diverged: bool
    first_loss: Context[Number]
    losses: Context[Sequence[float]]
    vectors: Context[Vectors]
    start: Context[Vectors]
    shown: Context[Sequence[str]]

    def title(self) -> str:
        return "Read the vectors"

    def _array(self, vectors: Vectors) -> Array:
        return np.array([marks.floats(vectors[word]) for word in self.shown])

    def _closest(self) -> str:
        rows = dict(zip(self.shown, self._array(self.vectors), strict=True))
        units = {word: row / size for word, row in rows.items() if (size := np.linalg.norm(row))}
        if len(units) < 3 or len(rows[self.shown[0]]) < 2:
            return ""
        a, b = max(combinations(units, 2), key=lambda pair: round(units[pair[0]] @ units[pair[1]], 9))
        among = "Among the commonest words, the" if len(self.shown) < len(self.vectors) else "The"
        return (
            f"{among} closest in direction are {quotes([a, b])}, with cosine"
            f" {cosine_similarity(self.vectors[a], self.vectors[b]):=}. Vectors come together when their words have the"
            " same neighbours, not when they are neighbours."
        )

    def text(self) -> str:
        before, after = apart(self.first_loss, self.loss)
        said = f"With the last vectors held still, the mean loss is {after}, against {before} at the start."
        if self.diverged:
            return f"{said} Training has diverged: the learning rate is too high, and these vectors mean nothing."
        return sentences(
            said,
            self.loss > self.first_loss and "It has risen, so try a lower learning rate.",
            self._closest(),
            "A dashed line shows how far each word has moved, but do not read much into the picture. Its axes mean"
            " nothing, another start gives another picture, and opposites with the same neighbours land together too."
            " Useful vectors need millions of words.",
            len(self.vectors[self.shown[0]]) > 2
            and "It is also a flat shadow, on the two directions in which the words spread most.",
        )

    def frames(self) -> Frames:
        end, start = self._array(self.vectors), self._array(self.start)
        size = end.shape[1]
        axes = (
            np.eye(2, size) if size <= 2 else float_eigen((end - end.mean(axis=0)).T @ (end - end.mean(axis=0)))[1][:2]
        )
        end, start = end @ axes.T, start @ axes.T
        drawn = [
            marks.line(f"path:{word}", a, b, role="muted", dashed=True)
            for word, a, b in zip(self.shown, start.tolist(), end.tolist(), strict=True)
        ]
        drawn.append(marks.points("words", [f"w:{word}" for word in self.shown], end[:, 0], end[:, 1]))
        drawn += [marks.label(f"label:{word}", at, word) for word, at in zip(self.shown, end.tolist(), strict=True)]
        said = "Each word's input vector as a point, with a dashed line from where it started."
        yield Plot("vectors", "The learnt vectors", said, Axis(""), Axis(""), drawn, equal=True).frame(said)
        if len(self.losses) > 1:
            yield progress("loss", "The loss", "pass", "mean loss", self.losses, 1).frame(
                f"The mean loss over {len(self.losses)} passes."
            )
