"""The steps of a moving average."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.preparation._pictures import WORKED, short_table
from steptrace.maths.calculation import Calculation, calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, dot, total
from steptrace.maths.linear import Vector
from steptrace.maths.names import sub
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named, terms
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_MOST_DOTS = 60


@formula
def divisor(weights: Sequence[V]) -> V:
    return total(weights)


@dataclass(frozen=True, eq=False)
class Run:
    values: Vector
    weights: Vector
    divisor: Number
    sums: Sequence[Number]
    averages: Vector

    @cached_property
    def plain(self) -> bool:
        return all(weight == 1 for weight in self.weights)

    @cached_property
    def margin(self) -> float:
        """The room that the drawn window leaves above and below its values."""
        across = marks.floats(self.values)
        return 0.07 * ((max(across) - min(across)) or abs(across[0]) or 1)

    def average_at(self, last: int) -> Number:
        return self.averages[last - len(self.weights)]

    def line(self, last: int) -> Calculation:
        """The working of the window that ends at a period."""
        start, long = last - len(self.weights), len(self.weights) > WORKED
        if long:
            working = named("Σx" if self.plain else "Σwx", self.sums[start])
        else:
            values = terms(self.values[start:last])
            working = total(values) if self.plain else dot(terms(self.weights), values)
        if self.divisor != 1:
            working /= named("k", self.divisor) if self.plain else named("Σw", self.divisor, "divisor")
        return calc(("average", last), f"MA{sub(last)}", working, self.averages[start], formula=long, expand=True)

    @cached_property
    def plot(self) -> Plot:
        size, times = len(self.weights), range(1, len(self.values) + 1)
        drawn = [marks.curve("series", times, self.values, group="value")]
        if len(times) <= _MOST_DOTS:
            drawn.append(marks.points("values", [f"value:{t}" for t in times], times, self.values, group="value"))
            for place, (t, average) in enumerate(zip(times[size - 1 :], self.averages, strict=True)):
                drawn.append(marks.points(f"dot:{t}", [f"average:{t}"], [t], [average], group="average", since=t))
                if place:
                    drawn.append(
                        marks.line(
                            f"join:{t}", (t - 1, self.averages[place - 1]), (t, average), group="average", since=t
                        )
                    )
        else:
            drawn.append(marks.curve("averages", times[size - 1 :], self.averages, group="average", since=size))
        said = "The series, with each average drawn at the last period of its window."
        return Plot(
            "series",
            "The series and its moving average",
            said,
            Axis("period", whole=True),
            Axis("value"),
            drawn,
            ("value", "average"),
        )


class SetWindow(Step):
    kind = "set-window"
    window: int
    divisor: Number
    run: Context[Run]

    def title(self) -> str:
        return "Set up the window"

    def text(self) -> str:
        run = self.run
        oldest, newest = abs(run.weights[0]), abs(run.weights[-1])
        heavier = "newest" if newest > oldest else "oldest"
        return sentences(
            f"Averaging neighbours lets chance ups and downs cancel, and leaves the trend. A window of {self.window}"
            f" has {plural(len(run.averages), 'position')} along {plural(len(run.values), 'value')}.",
            self.window > 1 and f"It is first full at period {self.window}, so there is no average before that.",
            not run.plain and f"From oldest to newest, the weights are {listed(run.weights, WORKED)}.",
            not run.plain
            and (
                "They add up to 1, so there is nothing to divide by."
                if self.divisor == 1
                else f"Dividing by their sum, {self.divisor}, keeps the average on the scale of the data."
            ),
            newest != oldest and f"Of the two ends, the {heavier} counts for more.",
        )

    def working(self) -> Working:
        if not self.run.plain:
            yield calc(
                "divisor",
                "Σw",
                divisor(terms(self.run.weights)) if self.window <= WORKED else self.divisor,
                self.divisor,
            )

    def frames(self) -> Frames:
        yield self.run.plot.frame(f"The series runs between {min(self.run.values)} and {max(self.run.values)}.")


class SlideWindow(Step):
    kind = "slide-window"
    first: int
    last: int
    average: Number
    run: Context[Run]

    def title(self) -> str:
        return f"Average periods {self.first} to {self.last}" if self.first < self.last else f"Take period {self.last}"

    def text(self) -> str:
        run = self.run
        if self.first == 1:
            if run.plain:
                return f"Add the values in the first window, and divide by how many there are: {self.average}."
            last = "and add" if run.divisor == 1 else "add, and divide by the sum of the weights"
            return f"Multiply each value in the first window by its weight, {last}: {self.average}."
        before, out, new = run.averages[self.first - 2], run.values[self.first - 2], run.values[self.last - 1]
        change = (
            "stays at"
            if before == self.average
            else f"{'rises' if self.average > before else 'falls'} by {abs(self.average - before)} to"
        )
        shifted = self.first == 2 and len(set(run.weights)) > 1
        also = ", while the values that stay each take the next older weight" * shifted
        return f"Slide on by one: {out} leaves and {new} enters{also}. The average {change} {self.average}."

    def working(self) -> Working:
        yield self.run.line(self.last)

    def frames(self) -> Frames:
        values = [x.f for x in self.run.values[self.first - 1 : self.last]]
        low, high = min(values) - self.run.margin, max(values) + self.run.margin
        left, right = self.first - 0.4, self.last + 0.4
        drawn = [
            marks.polygon("window", [left, right, right, left], [low, low, high, high], dashed=True),
            marks.label("now", (self.last, self.average), f"{self.average:~}"),
        ]
        dots = [f"average:{self.last}"] * (len(self.run.values) <= _MOST_DOTS)
        yield self.run.plot.frame(
            f"The window covers periods {self.first} to {self.last}, and gives {self.average}.",
            stage=self.last,
            add=drawn,
            current=dots,
        )


class MoreWindows(Step):
    kind = "more-windows"
    count: int
    start: int
    """The period at which the first of these windows ends."""
    run: Context[Run]

    def title(self) -> str:
        return f"Slide on {plural(self.count, 'more time')}"

    def text(self) -> str:
        averages = [self.run.average_at(self.start + place) for place in range(self.count)]
        return sentences(
            f"The working is the same each time, and gives {listed(averages, WORKED)}.",
            self.count > WORKED and f"The first {WORKED} are worked here, and the result has them all.",
        )

    def working(self) -> Working:
        return (self.run.line(self.start + place) for place in range(min(self.count, WORKED)))


class CompareSeries(Step):
    kind = "compare-series"
    run: Context[Run]

    def title(self) -> str:
        return "Compare the averages with the series"

    def text(self) -> str:
        run, size = self.run, len(self.run.weights)
        if size == 1:
            return "A window of 1 smooths nothing: the averages are the series itself."
        lag = (dot(run.weights, [ratio(size - 1 - place) for place in range(size)]) / run.divisor).as_decimal()
        return sentences(
            len(run.averages) > 1
            and f"The series spans {max(run.values) - min(run.values)} from lowest to highest, and the averages span"
            f" {max(run.averages) - min(run.averages)}.",
            lag > 0
            and f"The price of smoothing is delay: each average looks back, so it trails a steady trend by"
            f" {plural(lag, 'period')}.",
            f"The last average, {run.averages[-1]}, is the usual forecast for period {len(run.values) + 1}.",
        )

    def frames(self) -> Frames:
        run = self.run
        yield run.plot.frame(f"All the averages, ending at {run.averages[-1]}.", stage=len(run.values))
        columns = {"value": run.values, "average": ("",) * (len(run.weights) - 1) + run.averages}
        picture = short_table("averages", "The averages", "period", columns)
        yield picture.frame(picture.description)
