from steptrace.algorithms.regression._design import NIL, Line, Y
from steptrace.algorithms.regression._normal_equations import penalties
from steptrace.algorithms.regression._problem import Fit
from steptrace.algorithms.regression._scene import Scene
from steptrace.algorithms.regression._scoring import Penalty, fitted_or_given, scored, set_up
from steptrace.algorithms.regression._shrinkage import compared
from steptrace.algorithms.regression.lasso.active_set import settle
from steptrace.algorithms.regression.lasso.problem import Problem, Settings
from steptrace.algorithms.regression.lasso.settle import Settle
from steptrace.algorithms.regression.lasso.steps import ConvertAlpha, Pass, SoftThreshold, Sums, Threshold
from steptrace.algorithms.regression.lasso.system import System, soft_threshold
from steptrace.inputs.dataset import Dataset
from steptrace.maths.linear import Vector
from steptrace.maths.number import ONE, ZERO
from steptrace.trace.flow import Steps, each, section

_MOST_PASSES = 5


def lasso(problem: Problem) -> Steps[Fit]:
    first, second = problem.lambdas(len(problem.dataset))
    if problem.alpha is not None:
        share = ONE if problem.l1_ratio is None else problem.l1_ratio
        yield ConvertAlpha(first, second, problem.alpha, share, len(problem.dataset))
    line, scene = yield from fitted_or_given(problem, lambda scene: coordinate_descent(problem, scene), first, second)
    if problem.coefficients is None:
        yield from compared(line, scene, "elastic net" if second else "lasso")
    return (yield from scored(problem, line, scene, Penalty(first, second or None)))


def fit(settings: Settings, data: Dataset) -> Steps[Line]:
    scene = yield from set_up(settings, data, None, *settings.lambdas(len(data)))
    return (yield from coordinate_descent(settings, scene))


def coordinate_descent(settings: Settings, scene: Scene) -> Steps[Line]:
    design = scene.design
    first, second = settings.lambdas(len(design.data))
    if not first and not second:
        design.best(design.free)
    elif not second and len(design.data) >= len(design.free):
        design.best([j for j in design.free if not j or design.spread(j, j)])
    spreads = [tuple([design.number(design.spread(i, j)) for j in (*design.slopes, Y)]) for i in design.slopes]
    system = System(tuple(row[:-1] for row in spreads), tuple(row[-1] for row in spreads), first, second, scene)
    yield Sums(system.pulls, system)
    yield Threshold(system.threshold, 2 * max(map(abs, system.pulls)), system)
    betas: Vector = (ZERO,) * len(spreads)
    for number in range(1, _MOST_PASSES + 1):
        before, updates = betas, []
        for j in range(len(betas)):
            pull = system.pull(j, betas)
            size = system.spreads[j][j] + second
            value = soft_threshold(pull, system.threshold) / size if size else ZERO
            updates.append(SoftThreshold(design.name(j + 1), pull, value, j, betas, number, system))
            betas = (*betas[:j], value, *betas[j + 1 :])
        if len(betas) == 1:
            yield updates[0]
            break
        heading = Pass(number, betas, before, system)
        yield from section(
            each(*updates[: 12 if number == 1 or (number == 2 and betas != before) else 0]), heading, f"pass-{number}"
        )
        if heading.steady:
            break
    start = [NIL, *(beta.fraction() if beta.finite else NIL for beta in betas)]
    line = settle(design, start, first.fraction() / 2, penalties(design, second))
    yield Settle(line.numbers[0], line.numbers[1:], betas, line, system)
    return line
