"""Forward selection and backward elimination."""

from steptrace.algorithms.common.validation.scoring import NAMES, best_of, merit
from steptrace.algorithms.common.validation.steps import set_out, told
from steptrace.algorithms.common.validation.trials import Bench
from steptrace.algorithms.preparation.feature_selection.problem import Problem, Result
from steptrace.algorithms.preparation.feature_selection.steps import (
    MoreTries,
    Round,
    Selected,
    TryFeatures,
)
from steptrace.errors import InputError
from steptrace.maths.number import ZERO, Number
from steptrace.trace.flow import Steps, each, fold, section


class Search:
    """Greedy, in either direction: each round toggles the one feature that gives the best score."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.forward, self.metric = problem, problem.way == "forward", problem.measure
        self.names = [column.name for column in problem.rows.features]
        size = len(self.names)
        self.goal = problem.keep or (size if self.forward else 1)
        rounds = self.goal if self.forward else size - self.goal
        widths = [size] * (not self.forward)
        for done in range(rounds):
            widths += [done + 1 if self.forward else size - done - 1] * (size - done)
        self.bench = Bench(
            problem,
            problem.plan,
            len(widths),
            "keep",
            widths=widths,
            advice=", or set keep so that there are fewer rounds",
        )
        self.held = set() if self.forward else set(range(size))
        self.score: Number | None = None
        self.order: list[str] = []
        self.tried = 0

    def named(self, features: set[int]) -> list[str]:
        return [self.names[place] for place in sorted(features)]

    def _try(self, features: set[int], key: str | tuple[str, str]) -> Steps[Number | None]:
        run = self.bench.run(self.problem.candidates[0], features=sorted(features))
        self.tried += 1
        heading = TryFeatures(self.named(features), run.mean, run, key == "all")
        yield from section(told(run, self.layout) if self.tried == 1 else each(), heading, key)
        return heading.score

    def _tries(self, options: list[int]) -> Steps[list[Number | None]]:
        scores = []
        for place in options:
            scores.append((yield from self._try(self.held ^ {place}, ("try", self.names[place]))))
        return scores

    def _round(self) -> Steps[Round]:
        options = [place for place in range(len(self.names)) if (place in self.held) != self.forward]
        scores = yield from fold(self._tries(options), lambda run: MoreTries(run.size, "subsets"), first=5)
        top = best_of(scores, self.metric)
        if not top or (score := scores[top[0]]) is None:
            raise InputError(
                f"no feature can be chosen, as {NAMES[self.metric]} is undefined in every fold. Use fewer or stratified"
                " folds, or another metric",
                "metric",
            )
        gain = None if self.score is None else merit(score, self.metric) - merit(self.score, self.metric)
        margin = self.problem.threshold or ZERO
        taken = self.problem.keep is not None or gain is None or (gain > margin if self.forward else gain >= -margin)
        tried = [self.names[place] for place in options]
        worse = self.problem.keep is not None and gain is not None and gain < 0
        found = Round(
            len(self.order) + 1,
            dict(zip(tried, scores, strict=True)),
            [tried[i] for i in top],
            taken,
            self.score,
            self.named(self.held),
            self.forward,
            self.metric,
            worse,
        )
        if taken:
            self.held, self.score = self.held ^ {options[top[0]]}, score
            self.order.append(found.best[0])
        return found

    def _rounds(self) -> Steps[None]:
        while len(self.held) != self.goal:
            if not (yield from section(self._round(), lambda found: found, f"round-{len(self.order) + 1}")).taken:
                return

    def run(self) -> Steps[Result]:
        self.layout = yield from set_out(self.problem, self.bench.plan)
        if not self.forward:
            self.score = yield from self._try(self.held, "all")
        yield from fold(self._rounds(), lambda run: MoreTries(run.size, "rounds"), first=5)
        perfect = self.score == (0 if self.metric == "mse" else 1)
        yield Selected(self.named(self.held), self.tried, len(self.names), perfect)
        return Result(self.named(self.held), self.order, self.score, None)
