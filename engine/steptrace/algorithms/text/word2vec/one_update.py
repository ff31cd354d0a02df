"""The first update, in full."""

from steptrace.algorithms.common.activations import exponentials, shift_of
from steptrace.algorithms.common.optimisers import stepped
from steptrace.algorithms.text._pictures import bar_chart
from steptrace.algorithms.text._vectors import written
from steptrace.algorithms.text._words import quotes
from steptrace.algorithms.text.word2vec.network import Update, blame, error, update
from steptrace.errors import quoted
from steptrace.maths.calculation import apart, calc
from steptrace.maths.functions import abridged, ln, mean, total
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name, sub, symbol
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term, terms
from steptrace.maths.words import agree, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

_MOST_WORDS = 8
_MOST_ENTRIES = 4


def _shown(update: Update) -> list[str]:
    """The first words of the vocabulary, with the target among them."""
    target = update.example.target
    return sorted([target, *[word for word in update.scores if word != target][: _MOST_WORDS - 1]])


class Score(Step):
    kind = "score-words"
    hidden: Vector
    update: Context[Update]

    def title(self) -> str:
        return "Score every word for the first example"

    def text(self) -> str:
        (given, target), scores = self.update.example, self.update.scores
        hidden = f"the input vector of {quoted(given[0])}" if len(given) == 1 else "the mean of their input vectors"
        return sentences(
            f"In the first example, {quotes(given)} must predict {quoted(target)}. The hidden vector h is {hidden}.",
            "A word's score z is the dot product of its output vector with h, so it is high where the two point the"
            " same way.",
            len(scores) > _MOST_WORDS
            and f"Of the {len(scores):,} words, {_MOST_WORDS} are worked here, and one number in each sum stands for"
            " the rest.",
            len(self.hidden) > _MOST_ENTRIES
            and f"The first {_MOST_ENTRIES} entries of a vector are worked, and one number in a dot product stands for"
            " the rest.",
        )

    def working(self) -> Working:
        update, hidden = self.update, self.hidden[:_MOST_ENTRIES]
        for place, value in enumerate(hidden):
            entries = terms(update.inputs[word][place] for word in update.example.given)
            yield calc(
                ("hidden", place + 1), "h" + sub(place + 1), mean(entries) if len(entries) > 1 else entries[0], value
            )
        for word in _shown(update):
            parts = [
                term(u) * named("h", h, ("hidden", place))
                for place, (u, h) in enumerate(zip(update.outputs[word], hidden, strict=False), 1)
            ]
            yield calc(
                ("score", word),
                Name("z({})", word),
                abridged(parts, update.scores[word], len(self.hidden) - len(parts)),
                update.scores[word],
            )


class Softmax(Step):
    kind = "softmax"
    probability: Number
    loss: Number
    update: Context[Update]

    def title(self) -> str:
        return "Turn the scores into probabilities"

    def text(self) -> str:
        update = self.update
        return sentences(
            "Softmax makes every score positive with exp, and divides by the sum S.",
            bool(shift_of(list(update.scores.values())))
            and "The highest score is first taken off them all, which changes no probability and keeps exp in range.",
            f"The right word, {quoted(update.example.target)}, gets {self.probability:%}, where a blind guess would"
            f" give it {100 / len(update.scores):.3g}%. The loss is −ln of its probability: 0 for a sure and right"
            " prediction, and larger the more the model is surprised.",
        )

    def working(self) -> Working:
        update, shown = self.update, _shown(self.update)
        shift = shift_of(list(update.scores.values()))
        whole = total(exponentials(list(update.scores.values()), shift))
        powers = exponentials([named("z", update.scores[word], ("score", word)) for word in shown], shift)
        yield calc("sum", "S", abridged(powers, whole, len(update.scores) - len(shown)), whole)
        for word, power in zip(shown, powers, strict=True):
            yield calc(
                ("probability", word), Name("P({})", word), power / named("S", whole, "sum"), update.probabilities[word]
            )
        target = update.example.target
        if 1e-300 < self.probability.f < 1 - 1e-6:
            yield calc("loss", "loss", -ln(named("P", self.probability, ("probability", target))), self.loss)
        else:
            yield calc("loss", "loss", self.loss)

    def frames(self) -> Frames:
        chances = {word: self.update.probabilities[word] for word in _shown(self.update)}
        yield bar_chart("probabilities", "The first prediction", "probability", chances, [self.update.example.target])


class Errors(Step):
    kind = "find-errors"
    gradient: Vector
    update: Context[Update]

    def title(self) -> str:
        return "Find the errors and the gradient"

    def text(self) -> str:
        return (
            "The slope of the loss in a word's score is its error e: its probability, less 1 for the right word. So"
            f" only {quoted(self.update.example.target)} can have a negative error, and its score should rise while the"
            " others fall. The gradient g in h adds up the output vectors, each times its error."
        )

    def working(self) -> Working:
        update, shown = self.update, _shown(self.update)
        for word in shown:
            working = error(
                named("P", update.probabilities[word], ("probability", word)), int(word == update.example.target)
            )
            yield calc(("error", word), Name("e({})", word), working, update.errors[word])
        for place, value in enumerate(self.gradient[:_MOST_ENTRIES]):
            parts = [named("e", update.errors[word], ("error", word)) * update.outputs[word][place] for word in shown]
            yield calc(
                ("gradient", place + 1),
                "g" + sub(place + 1),
                abridged(parts, value, len(update.errors) - len(shown)),
                value,
            )

    def frames(self) -> Frames:
        update, target = self.update, self.update.example.target
        rows = [
            table.row(
                f"w:{word}",
                [word, update.scores[word], update.probabilities[word], int(word == target), update.errors[word]],
            )
            for word in _shown(update)
        ]
        said = "Each word's score, probability and error, with the right word marked."
        columns = ["word", "score z", "P", "wanted", "error e"]
        yield table.Table("errors", "The errors", said, columns, rows).frame(said, current=[f"w:{target}"])


class MoveVectors(Step):
    kind = "move-vectors"
    update: Context[Update]

    def title(self) -> str:
        return "Move the vectors"

    def text(self) -> str:
        old = self.update
        given, target = old.example
        new = update(old.example, old.inputs | old.new_inputs, old.new_outputs, old.rate)
        before, after = apart(old.loss, new.loss)
        if new.loss == old.loss:
            outcome = f"stays at {after}"
        else:
            outcome = (
                f"falls from {before} to {after}"
                if new.loss < old.loss
                else f"rises from {before} to {after}: the step was too long"
            )
        outputs = (
            f"which draws that of {quoted(target)} towards h and pushes the others away"
            if any(old.hidden)
            else "which is nothing here, as h is 0"
        )
        return sentences(
            f"Step against the gradient, at the rate {symbol('learning_rate', 'η')} = {old.rate}. Each output vector u"
            f" loses the rate × e × h, {outputs}.",
            (
                f"Of the input vectors v, only {agree(len(set(given)), 'that', 'those')} of {quotes(given)}"
                f" {agree(len(set(given)), 'moves', 'move')}, against"
                f" g{', which the words of the mean share equally' * (len(given) > 1)}."
                if any(old.gradient)
                else "As g is 0, no input vector moves this time."
            ),
            f"This example's loss {outcome}.",
        )

    def working(self) -> Working:
        update, rate = self.update, term(self.update.rate)
        given, target = update.example
        places = range(min(len(update.hidden), _MOST_ENTRIES))
        for word in [target, *[word for word in _shown(update) if word != target][:1]]:
            for place in places:
                slope = named("e", update.errors[word], ("error", word)) * named(
                    "h", update.hidden[place], ("hidden", place + 1)
                )
                working = stepped(term(update.outputs[word][place]), rate, slope)
                yield calc(
                    ("output", word, place + 1),
                    Name(f"u{sub(place + 1)}({{}})", word),
                    working,
                    update.new_outputs[word][place],
                )
        for word in list(update.new_inputs)[:_MOST_ENTRIES]:
            for place in places:
                slope = blame(named("g", update.gradient[place], ("gradient", place + 1)), word, given)
                working = stepped(term(update.inputs[word][place]), rate, slope)
                yield calc(
                    ("input", word, place + 1),
                    Name(f"v{sub(place + 1)}({{}})", word),
                    working,
                    update.new_inputs[word][place],
                )

    def frames(self) -> Frames:
        update = self.update
        inputs, shown = (
            update.inputs | update.new_inputs,
            sorted({*_shown(update), *list(update.new_inputs)[:_MOST_ENTRIES]}),
        )
        rows = [
            table.row(f"w:{word}", [word, written(inputs[word]), written(update.new_outputs[word])]) for word in shown
        ]
        said = "The vectors after one update, with those of the given words and the right word marked."
        moved = [table.cell(f"w:{word}", 1) for word in shown if word in update.new_inputs]
        yield table.Table("moved", "The vectors after one update", said, ["word", "input v", "output u"], rows).frame(
            said, current=[*moved, table.cell(f"w:{update.example.target}", 2)]
        )
