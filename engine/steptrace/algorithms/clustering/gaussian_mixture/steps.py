"""Where EM starts, and where it ends."""

from steptrace.algorithms.clustering._choosing import SEEDING
from steptrace.algorithms.clustering.gaussian_mixture.mixture import Mixture
from steptrace.algorithms.clustering.gaussian_mixture.pictures import Scene
from steptrace.maths.calculation import Calculation, calc, text_of
from steptrace.maths.functions import total
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.names import Name, sub
from steptrace.maths.number import Number, inexact
from steptrace.maths.parse import typed
from steptrace.maths.terms import Key, Term, term
from steptrace.maths.words import listed, plural, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

WORKED = 4


def shown(value: float) -> Number:
    """A short decimal, such as a starting value, as it would be typed."""
    return typed(value) if abs(value) < 1e6 and round(value, 3) == value else inexact(value)


def fitted_line(key: Key, label: Name | str, working: Term, found: Number | Vector | Matrix) -> Calculation:
    """Ends on the very value that EM found, unless that is only rounding error, as after a collapse."""
    line = calc(key, label, working)
    return calc(key, label, working, found) if line.value == found else line


def means_of(mixture: Mixture) -> str:
    if mixture.means.shape[1] > WORKED:
        return f"the {plural(len(mixture.means), 'mean')} shown"
    points = [tuple(map(shown, each)) for each in mixture.means.tolist()]
    return listed(
        [
            f"μ{sub(place)} {'=' if all(x.d for x in each) else '≈'} {text_of(each if len(each) > 1 else each[0])}"
            for place, each in enumerate(points, 1)
        ],
        WORKED,
    )


def parameters(title: str, mixture: Mixture) -> Frames:
    """Each component's weight, mean and spread, where they fit on a line."""
    size = mixture.means.shape[1]
    if size > 2 or len(mixture.means) > table.MOST_ROWS:
        return
    lines = []
    for place, weight in enumerate(mixture.weights.tolist()):
        mean = tuple(map(shown, mixture.means[place].tolist()))
        spread = tuple([tuple(map(shown, line)) for line in mixture.covariances[place].tolist()])
        cells = (mean[0], spread[0][0]) if size == 1 else (text_of(mean), text_of(spread))
        lines.append(table.row(str(place), [place + 1, shown(weight), *cells]))
    said, columns = "Each component's weight, mean and spread.", ["component", "π", "μ", "σ²" if size == 1 else "Σ"]
    yield table.Table("components", title, said, columns, lines).frame(said)


class Start(Step):
    kind = "start-mixture"
    drawn: Context[bool]
    broad: Context[bool]
    mixture: Context[Mixture]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Start with {plural(len(self.mixture.means), 'bell curve')}"

    def text(self) -> str:
        return sentences(
            (
                f"Suppose that each {rows_word(1)} came from one of several bell curves. Its source would tell how to"
                " fit the curves, and the curves would tell its likely source, but neither is known. EM guesses the"
                " curves, and then estimates each from the other in turn."
                if len(self.mixture.means) > 1
                else (
                    "With one bell curve there is nothing to share out, so one round gives it the mean and spread of"
                    f" the {rows_word()}."
                )
            ),
            f"It starts from {means_of(self.mixture)}" + (f", {SEEDING}." if self.drawn else "."),
            self.broad and "Each curve starts as wide as the whole data.",
            self.scene.cloud.dimensions > 1 and "An ellipse lies two standard deviations from its mean.",
        )

    def frames(self) -> Frames:
        yield self.scene.frame(f"The starting components, at {means_of(self.mixture)}.", self.mixture)
        yield from parameters("The start", self.mixture)


class Finish(Step):
    kind = "log-likelihood"
    outcome: str
    rounds: int
    log_likelihood: Number
    history: Context[tuple[float, ...]]
    before: Context[Mixture]
    mixture: Context[Mixture]
    scene: Context[Scene]

    def title(self) -> str:
        return "Stop: a component collapses" if self.outcome == "collapsed" else "Score the fit"

    def text(self) -> str:
        if self.outcome == "collapsed":
            return (
                f"A component has shrunk on to {rows_word()} that lie at one point, or along one line or plane. Its"
                " density there grows without bound, and so does the likelihood, though the fit is useless. EM stops"
                " here. Try another start, fewer components, or a small regularise such as 0.000001."
            )
        return sentences(
            f"The log-likelihood adds up the logarithm of the mixture's density at each {rows_word(1)}: it"
            f" {'is' if self.log_likelihood.exact else 'is about'} {self.log_likelihood}.",
            (
                f"It has stopped changing, so EM has converged, after {plural(self.rounds, 'round')}."
                + " Another start may reach a higher peak." * (len(self.mixture.means) > 1)
                if self.outcome == "converged"
                else f"It was still changing when the run was stopped, after {plural(self.rounds, 'round')}."
            ),
        )

    def working(self) -> Working:
        if self.outcome != "collapsed":
            logs = self.mixture.log_densities
            yield calc(
                "log-likelihood",
                "ln L",
                total([term(inexact(each)) for each in logs]) if len(logs) <= 12 else self.log_likelihood,
            )

    def frames(self) -> Frames:
        if self.outcome != "collapsed":
            yield self.scene.frame(
                f"The fitted mixture, at {means_of(self.mixture)}.", self.mixture, self.before.responsibilities
            )
            yield from parameters("The fitted mixture", self.mixture)
        if len(self.history) > 2:
            said = f"The log-likelihood goes from {inexact(self.history[0])} to {inexact(self.history[-1])}."
            drawn = [marks.curve("history", range(len(self.history)), self.history)]
            yield Plot(
                "history", "The log-likelihood", said, Axis("round", low=0, whole=True), Axis("ln L"), drawn, height=220
            ).frame(said)
