"""From a task to a machine: floats find the support vectors, and whole numbers confirm or correct them."""

from contextlib import suppress

import numpy as np

from steptrace.algorithms.classifiers.svm.dual import Overlap, Search, TooHardError
from steptrace.algorithms.classifiers.svm.guess import Guess, interior_point, pairwise
from steptrace.algorithms.classifiers.svm.machine import Machine
from steptrace.algorithms.classifiers.svm.task import Task
from steptrace.errors import InputError

_FEW = 20
"""Up to this many rows, a search in floats saves nothing."""
_MOST_MAPPED = 500
_TOO_HARD = (TooHardError, np.linalg.LinAlgError, OverflowError)


def _guess(task: Task) -> Guess:
    space, settings, x = task.float_space, task.settings, task.data.floats
    if settings.kernel == "rbf":
        return pairwise(space.left, space.y, space.c, min(12 * len(x), 15_000), 1e-6)
    if space.c is None or not (task.linear or settings.dimensions(x.shape[1]) <= _MOST_MAPPED):
        return [], []
    if not task.linear:
        monomials = [each for each in settings.monomials(x.shape[1]) if each.powers]
        x = np.column_stack(
            [
                each.weight.f**0.5 * np.prod(x[:, list(each.powers)] ** list(each.powers.values()), axis=1)
                for each in monomials
            ]
        )
    try:
        return interior_point(x - x.mean(axis=0), space.y, space.c)
    except np.linalg.LinAlgError:
        return [], []


def _small_guess(task: Task) -> Guess:
    """From whole numbers, so that every processor makes the same choice where the multipliers are not unique."""
    if task.settings.c and task.exact_space:
        space, size = task.exact_space[0], len(task.signs)
        with suppress(OverflowError):
            gram = space.block(slice(None), range(size)).astype(float)
            if gram.max() < 1e100:
                return pairwise(gram, space.y.astype(float), float(space.c), 2 * size, 0.02)
    return [], []


def _solve(task: Task) -> Machine | Overlap:
    """Raises one of `_TOO_HARD` if neither kind of arithmetic can finish."""
    rbf = task.settings.kernel == "rbf"
    if rbf and task.settings.c is None and (twins := task.twins()):
        return twins
    rough, found, guess = None, None, _guess(task) if len(task.signs) > _FEW else _small_guess(task)
    if len(task.signs) > _FEW or not task.exact_space:
        with suppress(*_TOO_HARD):
            search = Search(task.float_space, *guess, task.budget)
            found = search.run()
            rough, guess = search, (search.free[: -1 if found else None], np.flatnonzero(search.held).tolist())
    if task.exact_space:
        with suppress(TooHardError):
            search = Search(task.exact_space[0], *guess, task.budget)
            return search.run() or Machine(task, search, task.exact_space[1])
    if rough is None or (found and (rbf or task.exact_space)):
        raise TooHardError
    return found or Machine(task, rough, 1)


def solution(task: Task) -> Machine | Overlap:
    try:
        return _solve(task)
    except _TOO_HARD:
        cure = "Give c for a soft margin" if task.settings.c is None else "Use a smaller c"
        raise InputError(
            f"the margin is too thin beside the size of the numbers to be found within the limit on work. {cure},"
            " or scale the features",
            "c",
        ) from None


def is_separable(task: Task) -> bool | None:
    if task.settings.kernel == "rbf":
        return not task.twins()
    hard = Task(task.settings.model_copy(update={"c": None}), task.original, task.scaler, task.sides, task.budget / 4)
    hard.__dict__.update(data=task.data, signs=task.signs, lattice=task.lattice)
    try:
        return isinstance(_solve(hard), Machine)
    except _TOO_HARD:
        return None
