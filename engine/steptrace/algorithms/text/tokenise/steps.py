"""Each stage, and the table that follows the words through them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.text._corpus import TextProblem
from steptrace.algorithms.text._pictures import MOST_BARS, bar_chart
from steptrace.algorithms.text._words import quotes
from steptrace.errors import quoted
from steptrace.maths.calculation import calc
from steptrace.maths.number import ratio
from steptrace.maths.terms import term
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table
from steptrace.trace.views.picture import Frame

_NEGATIONS = ("not", "no", "nor", "never", "cannot")
_HYPHENED = re.compile(r"[^\W_]-[^\W_]")
_POINTED = re.compile(r"\d[.,]\d")


class Scene:
    """A row for each word, and a column for each stage, which fill in as the stages are reached."""

    def __init__(self, problem: TextProblem, text: str, written: Sequence[str]) -> None:
        self.problem, self.text, self.written = problem, text, written

    @cached_property
    def _stages(self) -> dict[str, list[str]]:
        problem, written = self.problem, list(self.written[: table.MOST_ROWS])
        lower = [word.lower() for word in written]
        stages = {"as written": written, "lower case": lower}
        if problem.stops:
            stages["kept"] = ["—" if word in problem.stops else word for word in lower]
        if problem.reduce != "none":
            stages[problem.reduce] = ["—" if word in problem.stops else problem.root(word) for word in lower]
        return stages

    def frame(self, stage: str, description: str) -> Frame:
        """The stages up to this one, with the words that it changes marked."""
        names = list(self._stages)[: list(self._stages).index(stage) + 1]
        lines = list(zip(*[self._stages[name] for name in names], strict=True))
        rows = [table.row(str(place), [place, *line]) for place, line in enumerate(lines, 1)]
        note = table.first_of(len(rows), len(self.written), "words")
        picture = table.Table(
            stage.replace(" ", "-"), "The words, stage by stage", description, ["place", *names], rows, note=note
        )
        changed = [
            table.cell(str(place), len(names))
            for place, line in enumerate(lines, 1)
            if len(line) > 1 and "—" != line[-1] != line[-2]
        ]
        return picture.frame(
            description, current=changed, muted=[str(place) for place, line in enumerate(lines, 1) if line[-1] == "—"]
        )


def _changes(before: Sequence[str], after: Sequence[str]) -> str:
    pairs = dict.fromkeys(zip(before, after, strict=True))
    return listed([f"{quoted(old)} → {quoted(new)}" for old, new in pairs if old != new], 8)


def _merged(before: Sequence[str], after: Sequence[str]) -> str:
    forms: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for old, new in zip(before, after, strict=True):
        forms[new][old] = None
    groups = sorted((each for each in forms.values() if len(each) > 1), key=len, reverse=True)
    if not groups:
        return ""
    return f"Now {quotes(groups[0], 4)} count as one word{f', as do {quotes(groups[1], 4)}' if groups[1:] else ''}."


class Split(Step):
    kind = "split"
    size: int
    scene: Context[Scene]

    def title(self) -> str:
        return "Split the text into words"

    def text(self) -> str:
        written = self.scene.written
        inside = [word for word in written if "'" in word]
        marked = [word for word in written if not word.replace("'", "").isalnum()]
        return sentences(
            "A program can count words only once it knows where each ends. Cut at spaces and punctuation, and throw"
            f" those away, which leaves {plural(self.size, 'word')}.",
            bool(inside) and f"An apostrophe inside a word belongs to it, as in {quotes(inside, 3)}.",
            bool(marked)
            and "Vowel signs and other marks belong to their letters: a rule that kept only letters would break up"
            f" {quotes(marked, 3)}.",
            bool(_HYPHENED.search(self.scene.text))
            and "A hyphen is punctuation, so the parts that it joins become separate words.",
            bool(_POINTED.search(self.scene.text)) and "A point or comma cuts a number in two as well.",
        )

    def frames(self) -> Frames:
        yield self.scene.frame("as written", f"The text is cut into {plural(self.size, 'word')}.")


class LowerCase(Step):
    kind = "lower-case"
    words: Context[Sequence[str]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Lower-case the words"

    def text(self) -> str:
        written = self.scene.written
        if list(written) == list(self.words):
            return "A capital letter would make one word look like two, but this text has none, so nothing changes."
        return sentences(
            f"A capital letter would make one word look like two, so {_changes(written, self.words)}.",
            _merged(written, self.words),
        )

    def frames(self) -> Frames:
        if list(self.scene.written) != list(self.words):
            yield self.scene.frame("lower case", "Each word beside its lower-case form.")


class DropStopWords(Step):
    kind = "drop-stop-words"
    kept: int
    dropped: Context[Sequence[str]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Drop the stop words"

    def text(self) -> str:
        negations = [word for word in self.dropped if word in _NEGATIONS or word.endswith("n't")]
        return sentences(
            "Stop words are so common that they say little of what a text is about.",
            (
                f"Dropping {quotes(self.dropped)} leaves {plural(self.kept, 'word')}."
                if self.dropped
                else "None of them is in this text."
            ),
            bool(negations)
            and f"Beware: without {quotes(negations, 3)}, what is left may say the opposite of the text.",
        )

    def working(self) -> Working:
        if self.dropped:
            yield calc("kept", "words kept", term(len(self.scene.written)) - len(self.dropped))

    def frames(self) -> Frames:
        yield self.scene.frame("kept", f"Stop words are greyed out: {quotes(self.dropped)}.")


class Reduce(Step):
    kind = "reduce"
    method: str
    before: Context[Sequence[str]]
    after: Context[Sequence[str]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Cut each word to its stem" if self.method == "stem" else "Look up each word's lemma"

    def text(self) -> str:
        stem = self.method == "stem"
        return sentences(
            "Forms of one word should be counted together.",
            "Stemming strips endings by rule" if stem else "A lemma is the form that a dictionary lists",
        ) + sentences(
            (
                f": {_changes(self.before, self.after)}."
                if list(self.before) != list(self.after)
                else ", and here no word changes."
            ),
            _merged(self.before, self.after),
            (
                "A stemmer knows no meanings, so a stem need not be a real word, irregular forms are missed, and"
                " unrelated"
                " words can merge."
                if stem
                else (
                    "Irregular forms are found too, but each word is looked up alone, so a noun that is spelt like a"
                    " verb can be taken for it."
                )
            ),
        )

    def frames(self) -> Frames:
        yield self.scene.frame(self.method, f"Each word beside its {self.method}.")


class CountTokens(Step):
    kind = "count-tokens"
    size: int
    different: int
    counts: Context[Counter[str]]

    def title(self) -> str:
        return "Count the tokens"

    def text(self) -> str:
        if not self.size:
            return "No token is left, so a model would see this text as empty."
        top = leaders(self.counts)
        count = self.counts[top[0]]
        return sentences(
            f"That leaves {plural(self.size, 'token')}, from a vocabulary of"
            f" {plural(self.different, 'different word')}.",
            f"The commonest {agree(len(top), 'is', 'are')} {quotes(top)}, with a count of {count}."
            if count > 1
            else "No word comes twice.",
            "A bag of words keeps these counts and forgets the order.",
        )

    def working(self) -> Working:
        yield calc("tokens", "tokens", self.size)
        yield calc("vocabulary", "vocabulary size", self.different)

    def frames(self) -> Frames:
        if self.size > self.different:
            yield bar_chart(
                "counts",
                "The commonest tokens",
                "count",
                {word: ratio(count) for word, count in self.counts.most_common(MOST_BARS)},
            )
