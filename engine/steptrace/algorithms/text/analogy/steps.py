"""An analogy: the target, and the word that is nearest to it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from steptrace.algorithms.common.distance import cosine_similarity
from steptrace.algorithms.common.hyperplane import norm
from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.text._cosines import CUT_SHORT, MOST_TERMS, Entry, cosine, dot_line, length_line
from steptrace.algorithms.text._pictures import bar_chart
from steptrace.algorithms.text._vectors import MOST_SHOWN
from steptrace.algorithms.text._words import quotes
from steptrace.algorithms.text.analogy.pictures import MOST_WORDS, Scene
from steptrace.algorithms.text.analogy.problem import combined
from steptrace.errors import quoted
from steptrace.maths.calculation import apart, calc
from steptrace.maths.linear import Vector, inner
from steptrace.maths.names import Name, sub
from steptrace.maths.number import Number, inexact
from steptrace.maths.terms import Key, named, terms
from steptrace.maths.words import agree, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table

SHADOW = "The picture is a flat shadow of the vectors, so words may look closer than they are."
_ONE_LINE = 3
"""The cosine of vectors up to this long is worked in one line."""


def entries(vector: Vector, *scope: str | int) -> list[Entry]:
    """With a `scope`, each points to the line of that name and its own place."""
    return [Entry(x, (*scope, place) if scope else None) for place, x in enumerate(vector, 1)]


def cosine_lines(name: str, one: list[Entry], others: Iterable[tuple[Key, str, list[Entry], Number]]) -> Working:
    """The cosine of `one` with each of the others, which come with an id, a name and the answer."""
    vector = tuple([each.value for each in one])
    size = norm(vector)
    if len(one) > _ONE_LINE:
        yield length_line("length", name, one, size)
    for key, word, other, value in others:
        label = Name("cos({}, {})", name, word)
        if len(one) <= _ONE_LINE:
            working = cosine_similarity([each.term for each in one], [each.term for each in other])
            yield calc(key, label, working, value, expand=True)
            continue
        theirs = tuple([each.value for each in other])
        overlap, length = inner(vector, theirs), norm(theirs)
        yield dot_line(("dot", word), Name("{} · {}", name, word), zip(one, other, strict=True), overlap)
        yield length_line(("length", word), word, other, length)
        lengths = named("length", size, "length"), named("length", length, ("length", word))
        yield calc(key, label, cosine(named("dot", overlap, ("dot", word)), *lengths), value)


class LookUp(Step):
    kind = "look-up"
    scene: Context[Scene]

    def title(self) -> str:
        return "Look up the vectors"

    def text(self) -> str:
        scene = self.scene
        said = (
            f"Each word is a point with {plural(len(scene.target), 'coordinate')}. Words that are used alike lie in"
            " like directions, and a relation between two words is the arrow from one to the other."
        )
        if not scene.proportion:
            return said
        b, c, a = map(quoted, (*scene.add, *scene.subtract))
        return f"{said} The question is: {a} is to {b} as {c} is to what?"

    def frames(self) -> Frames:
        scene = self.scene
        size = min(len(scene.target), MOST_SHOWN)
        rows = [table.row(f"w:{word}", [word, *vector[:size]]) for word, vector in scene.shown.items()]
        whole = size == len(scene.target) and len(rows) == len(scene.vectors)
        note = "" if whole else f"Part of {len(scene.vectors):,} vectors of length {len(scene.target)}."
        picture = table.Table(
            "vectors", "The vectors", "A row for each word.", ["word", *range(1, size + 1)], rows, note=note
        )
        yield picture.frame(
            "The vectors, with the given words marked.",
            current=[f"w:{word}" for word in dict.fromkeys((*scene.add, *scene.subtract))],
        )


class Combine(Step):
    kind = "combine"
    target: Vector
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the target"

    def text(self) -> str:
        scene = self.scene
        if scene.proportion:
            b, c, a = map(quoted, (*scene.add, *scene.subtract))
            said = (
                f"Take the arrow from {a} to {b}, and lay it down again starting from {c}. It ends at t = {b} − {a} +"
                f" {c}, the fourth corner of a parallelogram."
            )
        elif scene.subtract:
            said = (
                f"Add {quotes(scene.add)} and subtract {quotes(scene.subtract)}, entry by entry. The result t is where"
                " the answer should lie."
            )
        else:
            said = (
                f"The target t is the {agree(len(scene.add), 'vector', 'sum')} of {quotes(scene.add)}: the answer"
                " should point the same way."
            )
        return sentences(
            said,
            len(self.target) > MOST_SHOWN and f"The first {MOST_SHOWN} entries are worked here.",
            len(self.target) > 2 and SHADOW,
        )

    def working(self) -> Working:
        scene = self.scene
        for place, value in enumerate(self.target[:MOST_SHOWN]):
            added, taken = (
                terms(scene.vectors[word][place] for word in names) for names in (scene.add, scene.subtract)
            )
            yield calc(("target", place + 1), "t" + sub(place + 1), combined(added, taken), value)

    def frames(self) -> Frames:
        yield self.scene.plot.frame("Arrows lead from the given words to the target t, a star.", add=self.scene.path())


class Cosines(Step):
    kind = "find-cosines"
    undefined: Context[Sequence[str]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Compare the other words with the target"

    def text(self) -> str:
        if not any(self.scene.target):
            return "The target is the zero vector, which has no direction. Every cosine is 0/0, so no word is nearest."
        return sentences(
            "The target seldom lands on a word, so look for the word that points most nearly the same way. The cosine"
            " is the dot product over both lengths: 1 for the same direction, 0 at right angles, and −1 for opposite"
            " ones.",
            bool(self.undefined)
            and f"It is undefined for {quotes(self.undefined)}: a vector of zeros has no direction.",
            len(self.scene.ranked) > MOST_WORDS
            and f"The best {MOST_WORDS} of {len(self.scene.ranked):,} are worked here.",
            len(self.scene.target) > MOST_TERMS and CUT_SHORT,
        )

    def working(self) -> Working:
        scene = self.scene
        if best := list(islice(scene.ranked.items(), MOST_WORDS)):
            others = [(("cosine", word), word, entries(scene.vectors[word]), each) for word, each in best]
            yield from cosine_lines("t", entries(scene.target, "target"), others)


class PickNearest(Step):
    kind = "pick-nearest"
    nearest: tuple[str, ...]
    given: Context[Mapping[str, Number]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Pick the nearest word"

    def text(self) -> str:
        ranked, top = self.scene.ranked, self.nearest
        best = ranked[top[0]]
        second = next((word for word in ranked if word not in top), None)
        if len(top) > 1:
            said = f"It is a tie between {quotes(top)}, with cosine {best:=}."
        elif second is None:
            said = f"The only candidate is {quoted(top[0])}, with cosine {best:=}."
        else:
            said = "The highest cosine belongs to {}: {}, against {} for {}.".format(
                quoted(top[0]), *apart(inexact(best.f), inexact(ranked[second].f)), quoted(second)
            )
        rival = leaders(self.given)[0] if self.given and len(self.scene.add) + len(self.scene.subtract) > 1 else None
        return sentences(
            said,
            any(self.scene.vectors[word] == self.scene.target for word in top)
            and "Here the target lands exactly on a word.",
            best <= 0 and "No candidate points the target's way at all, so this is a poor answer.",
            rival is not None
            and self.given[rival] > best
            and f"The given word {quoted(rival)} is nearer still, with cosine {self.given[rival]:=}: the answer wins"
            " only because the given words are set aside.",
        )

    def frames(self) -> Frames:
        scene = self.scene
        yield bar_chart("cosines", "Similarity to the target", "cosine", scene.ranked, self.nearest)
        top = [word for word in self.nearest if word in scene.shown]
        rays = [
            marks.line(f"ray:{place}", (0, 0), scene.plane.at(each), role="muted")
            for place, each in enumerate((scene.target, scene.vectors[self.nearest[0]]))
        ]
        said = f"Seen from the origin, the smallest angle to the target is that of {quotes(self.nearest)}."
        yield scene.plot.frame(
            said, chosen=[f"w:{word}" for word in top], add=[*(rays if scene.plane.flat else ()), *scene.path()]
        )
