"""Explains a grid search."""

from collections.abc import Sequence
from functools import reduce
from operator import mul

from steptrace.algorithms.common.validation.candidates import Candidate, written
from steptrace.algorithms.common.validation.curves import curves
from steptrace.algorithms.common.validation.scoring import NAMES, best_of, direction, give_or_take, merit, shown
from steptrace.algorithms.common.validation.steps import mean_line, tabled
from steptrace.algorithms.common.validation.trials import Run
from steptrace.algorithms.evaluation.grid_search.problem import Problem
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import listed, plural, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Frame


@formula
def fits_of(settings: V, splits: V) -> V:
    return settings * splits


class ListGrid(Step):
    kind = "list-grid"
    settings: int
    fits: int
    problem: Context[Problem]

    def title(self) -> str:
        return "Lay out the grid"

    def text(self) -> str:
        tried = listed(f"{name} ({listed(map(written, values))})" for name, values in self.problem.grid.items())
        return sentences(
            f"Training cannot choose {tried}: {'these are' if len(self.problem.grid) > 1 else 'that is'} fixed before"
            " it starts.",
            f"So try every {'combination' if len(self.problem.grid) > 1 else 'value'} on the same splits, which takes"
            f" {plural(self.fits, 'fit')}.",
            len(self.problem.grid) > 1
            and "The numbers of values multiply, so the cost grows quickly with each further setting.",
        )

    def working(self) -> Working:
        settings = named("combinations", self.settings, "combinations")
        if len(self.problem.grid) > 1 and not self.problem.models:
            counts = [term(len(values)) for values in self.problem.grid.values()]
            yield calc("combinations", "combinations", reduce(mul, counts), self.settings)
        yield calc(
            "fits",
            "fits",
            fits_of(settings, named("splits", len(self.problem.plan.tests))),
            self.fits,
            formula=True,
        )


class TrySetting(Step):
    kind = "try-setting"
    place: int
    setting: str
    score: Number | None
    training: Number | None
    leaders: Context[Sequence[Run]]
    """The best runs up to and including this one."""
    run: Context[Run]
    problem: Context[Problem]

    def title(self) -> str:
        return f"Try {self.setting}"

    def _standing(self) -> str:
        if self.place == 1:
            return "Only the first figure counts, as a model can learn its training data by heart."
        if self.notable():
            return "That is the best so far."
        if self.score is None:
            return "With no score, it cannot win."
        leader = self.problem.called(self.leaders[0].candidate)
        return f"That {'only equals' if self.run in self.leaders else 'does not beat'} {leader}."

    def text(self) -> str:
        return (
            f"The mean {NAMES[self.problem.measure]} is {shown(self.score)} on held-out {rows_word()}, and"
            f" {shown(self.training)} on the training {rows_word()}. {self._standing()}"
        )

    def working(self) -> Working:
        return mean_line("mean", "validation score", self.run.scores)

    def frames(self) -> Frames:
        if self.place > 1:
            yield tabled(f"folds-{self.place}", self.run, self.problem.plan)

    def notable(self) -> bool:
        return list(self.leaders) == [self.run]


class MoreSettings(Step):
    kind = "more-settings"
    first: int
    last: int

    def title(self) -> str:
        return f"Try combinations {self.first} to {self.last}"

    def text(self) -> str:
        return f"These {self.last - self.first + 1} are validated in the same way, on the same splits."


class ChooseSetting(Step):
    kind = "choose-setting"
    best: list[str]
    score: Number
    runs: Context[Sequence[Run]]
    problem: Context[Problem]

    def title(self) -> str:
        return "Choose the best setting"

    def text(self) -> str:
        metric, runs = self.problem.measure, self.runs
        top, flattered = best_of([run.mean for run in runs], metric), best_of([run.training for run in runs], metric)
        lure = runs[flattered[0]] if flattered and not set(flattered) & set(top) else None
        rivals = [f"({each})" if "," in each and not self.problem.models else each for each in self.best[1:]]
        return sentences(
            f"For {NAMES[metric]}, {direction(metric)}, so the winner is {self.best[0]}, at {self.score:~}.",
            len(top) > 1 and f"It ties with {listed(rivals, 4)}, and wins only by being listed first.",
            give_or_take(runs[top[0]].scores, self.problem.variance),
            lure is not None
            and f"The training score would have picked {self.problem.called(lure.candidate)}, which fits the"
            f" {rows_word()} that it has seen more closely, but scores {shown(lure.mean)} on new ones.",
            len(runs) > 1 and "The winning score may be too good, as these same tests picked it.",
            f"Refit on all the {rows_word()}, and judge that model on fresh ones.",
        )

    def frames(self) -> Frames:
        winner = best_of([run.mean for run in self.runs], self.problem.measure)[0]
        sizes = [len(values) for values in self.problem.grid.values()]
        square = len(sizes) == 2 and not self.problem.models and max(sizes) < table.MOST_COLUMNS
        yield self._heat_map(winner) if square else self._list(winner)
        best = self.runs[winner].candidate
        for setting in [each for each in best.varied if len(self.problem.grid[each]) > 1][:2]:
            yield self._curves(best, setting)

    def _list(self, winner: int) -> Frame:
        runs = self.runs
        places = sorted({*range(min(len(runs), table.MOST_ROWS - 1)), winner})
        lines = [
            table.row(f"setting:{i}", [self.problem.called(run.candidate), shown(run.training), shown(run.mean)])
            for i, run in zip(places, map(runs.__getitem__, places), strict=True)
        ]
        said = f"The mean {NAMES[self.problem.measure]} of each setting."
        note = f"{len(lines)} of the {len(runs)} combinations." * (len(lines) < len(runs))
        picture = table.Table("grid", "The grid", said, ["setting", "training", "validation"], lines, note=note)
        return picture.frame(f"The best is {self.best[0]}.", chosen=[f"setting:{winner}"])

    def _heat_map(self, winner: int) -> Frame:
        (down, downs), (across, acrosses) = self.problem.grid.items()
        means, width = [run.mean for run in self.runs], len(acrosses)
        merits = [None if mean is None else merit(mean, self.problem.measure).f for mean in means]
        low, high = (pick(each for each in merits if each is not None) for pick in (min, max))
        heat = [None if each is None else (each - low) / (high - low or 1) for each in merits]
        lines = []
        for i, value in enumerate(downs):
            part = slice(i * width, (i + 1) * width)
            lines.append(
                table.row(str(i), [f"{down} = {written(value)}", *map(shown, means[part])], [None, *heat[part]])
            )
        said = f"The mean validation {NAMES[self.problem.measure]} of each combination. Better is more strongly shaded."
        picture = table.Table("grid", "The grid", said, ["", *(f"{across} = {written(x)}" for x in acrosses)], lines)
        return picture.frame(
            f"The best is {self.best[0]}.", chosen=[table.cell(str(winner // width), winner % width + 1)]
        )

    def _curves(self, best: Candidate, setting: str) -> Frame:
        """One setting changes, and the others stay at their best."""
        fixed = {other: pick for other, pick in best.varied.items() if other != setting}
        along = [
            run for run in self.runs if run.candidate.at == best.at and fixed.items() <= run.candidate.varied.items()
        ]
        name, x = NAMES[self.problem.measure], Axis(setting, names=list(map(written, self.problem.grid[setting])))
        title = f"{name[0].upper()}{name[1:]} against {setting}"
        plot = curves(f"curve-{list(best.varied).index(setting)}", title, x, name, range(len(along)), along)
        said = f"Training and validation scores as {setting} changes, with the best marked."
        return plot.frame(said, chosen=[f"validation:{best.varied[setting][0]}"])
