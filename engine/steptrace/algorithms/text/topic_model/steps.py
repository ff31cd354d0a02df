"""The start, one draw in full, and the sweeps."""

from collections.abc import Mapping, Sequence

from steptrace.algorithms.common.normalise import share
from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.text._pictures import bar_chart, word_table
from steptrace.algorithms.text.topic_model.pictures import Scene, added
from steptrace.algorithms.text.topic_model.sampler import pull
from steptrace.errors import quoted
from steptrace.maths.calculation import apart, calc
from steptrace.maths.functions import total
from steptrace.maths.names import sub
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, listed, ordinal, plural, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Record, Step, Working
from steptrace.trace.views import table


class Draw(Record):
    """One word, and each topic's counts without it."""

    document: int
    position: int
    word: str
    topic: int
    in_document: tuple[int, ...]
    in_topic: tuple[int, ...]
    sizes: tuple[int, ...]


class Start(Step):
    kind = "start"
    sizes: tuple[int, ...]
    seen: Context[Sequence[int]]
    counts: Context[Mapping[str, Sequence[int]]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Give every word a topic"

    def text(self) -> str:
        problem = self.scene.problem
        return sentences(
            f"The model supposes that each document mixes {plural(len(self.sizes), 'topic')}, and that each of its"
            " words came from one topic. Nobody knows which, so start from"
            f" {'a random guess' if problem.assignments is None else 'the given topics'} and improve on that.",
            f"The text is {problem.corpus.described()}.",
        )

    def frames(self) -> Frames:
        yield self.scene.frame(self.seen)
        columns = [
            (f"topic {topic + 1}", {word: each[topic] for word, each in self.counts.items()})
            for topic in range(len(self.sizes))
        ]
        picture = word_table(
            "counts", "Counts at the start", list(self.counts), columns, len(self.scene.problem.corpus.vocabulary)
        )
        yield picture.frame("How often each word is in each topic.")


class TakeOut(Step):
    kind = "take-out"
    draw: Draw
    seen: Context[Sequence[int]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Take one word out"

    def text(self) -> str:
        draw = self.draw
        return (
            "Gibbs sampling redraws one word's topic at a time, as if all the others were right. Begin with"
            f" {quoted(draw.word)}, the {ordinal(draw.position)} word of D{draw.document}. It is in topic {draw.topic},"
            " so take 1 off each"
            " of that topic's three counts: otherwise the word would vote for itself."
        )

    def frames(self) -> Frames:
        draw = self.draw
        rows = [
            table.row(str(topic), [topic, *counts])
            for topic, counts in enumerate(zip(draw.in_document, draw.in_topic, draw.sizes, strict=True), 1)
        ]
        columns = ["topic", f"words of D{draw.document}", f"times {quoted(draw.word)}", "all words"]
        said = "Each topic's counts, without the word that is being redrawn."
        yield table.Table("without", "The counts without it", said, columns, rows).frame(
            said, current=[str(draw.topic)]
        )
        yield self.scene.frame(self.seen, self.scene.problem.first_word - 1)


class WeighTopics(Step):
    kind = "weigh-topics"
    weights: tuple[Number, ...]
    draw: Context[Draw]
    scene: Context[Scene]

    def title(self) -> str:
        return "Weigh each topic"

    def text(self) -> str:
        draw, problem = self.draw, self.scene.problem

        def favours(values: Sequence[Number | int]) -> str:
            top = leaders(dict(enumerate(values, 1)))
            return (
                "no topic over another"
                if len(top) == len(values)
                else f"{agree(len(top), 'topic', 'topics')} {listed(top)}"
            )

        liking = [each / (count + problem.alpha) for each, count in zip(self.weights, draw.in_document, strict=True)]
        return sentences(
            f"Multiply two shares: how much D{draw.document} uses the topic, and how much the topic uses"
            f" {quoted(draw.word)}.",
            f"Adding α = {problem.alpha} for each topic and β = {problem.beta} for each word of the vocabulary keeps a"
            " count of 0 from ruling a topic out.",
            f"Here the document favours {favours(draw.in_document)}, and the word favours {favours(liking)}.",
        )

    def working(self) -> Working:
        draw, problem = self.draw, self.scene.problem
        priors = (
            term(problem.alpha),
            added(problem.alpha, len(self.weights)),
            term(problem.beta),
            added(problem.beta, len(problem.corpus.vocabulary)),
        )
        for topic, weight in enumerate(self.weights):
            working = pull(
                term(draw.in_document[topic]),
                term(sum(draw.in_document)),
                term(draw.in_topic[topic]),
                term(draw.sizes[topic]),
                priors,
            )
            yield calc(("weight", topic + 1), "w" + sub(topic + 1), working, weight)


class DrawTopic(Step):
    kind = "draw-topic"
    probabilities: tuple[Number, ...]
    topic: int | None
    chance: Context[Number | None]
    weights: Context[Sequence[Number]]
    draw: Context[Draw]

    def title(self) -> str:
        return "Draw its new topic" if self.topic else "Find the chance of each topic"

    def text(self) -> str:
        said = "Divide each weight by their sum, to make probabilities."
        if self.topic is None:
            return (
                f"{said} No sweep is asked for, so nothing is drawn, and the word goes back into topic"
                f" {self.draw.topic}."
            )
        low, high = total(self.probabilities[: self.topic - 1]), total(self.probabilities[: self.topic])
        return sentences(
            said,
            f"Lay them end to end from 0 to 1, and draw a random number: {self.chance:~}. It falls between {low:~} and"
            f" {high:~}, so {quoted(self.draw.word)} {'stays in' if self.topic == self.draw.topic else 'moves to'}"
            f" topic {self.topic}, and is counted there.",
            self.probabilities[self.topic - 1] < max(self.probabilities)
            and "That was not the likeliest topic: drawing, and not always taking the best, lets the sampler escape a"
            " poor start.",
        )

    def working(self) -> Working:
        weights = [named("w" + sub(topic), each, ("weight", topic)) for topic, each in enumerate(self.weights, 1)]
        whole = total(self.weights)
        yield calc("sum", "sum", total(weights), whole)
        for topic, (weight, each) in enumerate(zip(weights, self.probabilities, strict=True), 1):
            yield calc(("probability", topic), f"P(topic {topic})", share(weight, named("sum", whole, "sum")), each)

    def frames(self) -> Frames:
        chances = {f"topic {topic}": each for topic, each in enumerate(self.probabilities, 1)}
        yield bar_chart(
            "chances", "The chance of each topic", "probability", chances, [f"topic {self.topic}"], list(chances)
        )


class Sweep(Step):
    kind = "sweep"
    number: int
    moved: int
    log_probability: Number
    before: Context[Number]
    last: Context[bool]
    seen: Context[Sequence[int]]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Sweep {self.number}"

    def text(self) -> str:
        old, new = apart(self.before, self.log_probability)
        change = (
            f"stays at {new}"
            if self.before == self.log_probability
            else f"{'rises' if self.log_probability > self.before else 'falls'} from {old} to {new}"
        )
        return sentences(
            self.number == 1
            and "Redraw every other word in the same way, each from the counts that the one before it left. Words that"
            " share documents pull each other into one topic.",
            f"In this sweep, {self.moved} of {plural(self.scene.problem.corpus.size, 'word')}"
            f" {agree(self.moved, 'changes', 'change')} topic.",
            "The log probability of the words and their"
            f" topics{', which is higher for a better fit,' * (self.number == 1)} {change}.",
            self.log_probability < self.before and "A fall is no fault, as the draws are random.",
            self.last
            and "The sweeps end here. A sampler never comes to rest, so look for a curve that has levelled off.",
        )

    def frames(self) -> Frames:
        yield self.scene.frame(self.seen)
        if self.last:
            yield self.scene.curve.frame(
                f"The log probability goes from {self.before:~} to {self.log_probability:~} in the last sweep."
            )


class MoreSweeps(Step):
    kind = "more-sweeps"
    skipped: Context[Skipped]

    def title(self) -> str:
        return f"Sweeps {self.skipped.first.number} to {self.skipped.last.number}"

    def text(self) -> str:
        return (
            f"These {self.skipped.size} sweeps go the same way. Over them, the log probability goes from"
            f" {self.skipped.first.before:~} to {self.skipped.last.log_probability:~}."
        )
