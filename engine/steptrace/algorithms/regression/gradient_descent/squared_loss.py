"""Descent on the squared error of a linear model."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from steptrace.algorithms.common.descent import Slope
from steptrace.algorithms.common.residuals import WORKED, cancels, listing
from steptrace.algorithms.regression._design import NIL, Line, Y
from steptrace.algorithms.regression._scene import Scene
from steptrace.algorithms.regression.gradient_descent.problem import Problem
from steptrace.algorithms.regression.gradient_descent.surface import SHOWN, Surface, halted, is_usable
from steptrace.errors import InputError
from steptrace.inputs.labels import require
from steptrace.maths.calculation import calc, statement
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array, total
from steptrace.maths.linear import Vector, inner
from steptrace.maths.names import Name, sub
from steptrace.maths.number import ZERO, Number, inexact, int_dot
from steptrace.maths.terms import Term, term
from steptrace.maths.words import listed, rows, rows_word, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

_NOISE = 1e-14


@formula
def shared_out(whole: Any, times: int, over: int) -> Any:
    """A sum over a batch, with the loss's factors put in."""
    whole = times * whole if times > 1 else whole
    return whole / over if over > 1 else whole


def loss_of(squares: Any, half: bool, over: int) -> Any:
    return squares / (over * (1 + half)) if half or over > 1 else squares


class SquaredLoss(Surface):
    symbol, noun = "L", "loss"

    def __init__(self, problem: Problem, scene: Scene) -> None:
        self.scene, self.design = scene, scene.design
        self.half, self.averaged = "half" in problem.loss, "mean" in problem.loss
        data = self.design.data
        self.size, self.batch_size = len(data), min(problem.batch_size or len(data), len(data))
        self.keys = ["intercept"] * problem.fit_intercept + [column.name for column in data.features]
        if len(set(self.keys)) < len(self.keys):
            raise InputError("a feature is called intercept: rename it, or set fit_intercept to false", "data")
        given = {require(name, self.keys, "parameter", "start", name): x for name, x in problem.start.items()}
        if len(given) < len(problem.start):
            raise InputError("start gives one parameter twice", "start")
        self.start = tuple(given.get(key, ZERO) for key in self.keys)
        self.effort = 20 + len(self.keys) * (2 + self.batch_size / (1000 if self.batch_size == self.size else 10))

    def name(self, index: int) -> Name:
        j = self.design.free[index]
        return Name("b" if not j else "w" if len(self.design.slopes) == 1 else "w" + sub(j))

    def batch(self, number: int) -> range:
        first = (number - 1) % -(-self.size // self.batch_size) * self.batch_size
        return range(first, min(first + self.batch_size, self.size))

    def over(self, batch: range) -> int:
        return len(batch) if self.averaged else 1

    @cached_property
    def matrix(self) -> Array:
        floats = self.design.scaler.dataset(self.design.data).floats
        return np.column_stack([np.ones(self.size), floats]) if self.design.intercept else floats

    def line(self, point: Vector) -> Line:
        return Line(self.design, (NIL,) * (not self.design.intercept) + tuple([x.fraction() for x in point]))

    def sums(self, point: Vector, batch: range) -> tuple[Number, Vector]:
        """Σe², and Σex for each parameter, with e = ŷ − y."""
        design, chosen = self.design, slice(batch.start, batch.stop)
        if design.exact and all(x.d for x in point):
            line = self.line(point)
            if len(batch) == self.size:
                squares, sums = line.sse, [line.leftover(j) for j in design.free]
            else:
                tops, scale = line.residuals(chosen)
                squares = Fraction(int_dot(tops, tops), scale**2)
                columns = [design.columns[j] for j in design.free]
                sums = [Fraction(int_dot(tops, cells[chosen]), scale) * unit for cells, unit in columns]
            return design.number(squares), tuple([design.number(-each) for each in sums])
        x, y = self.matrix[chosen], design.data.target.floats[chosen]
        errors = x @ np.array([each.f for each in point]) - y
        errors[np.abs(errors) < _NOISE * np.abs(y)] = 0
        return inexact(errors @ errors), tuple(map(inexact, (errors @ x).tolist()))

    def slope(self, point: Vector, number: int) -> Steps[Slope]:
        batch = self.batch(number)
        squares, sums = self.sums(point, batch)
        gradient = tuple([shared_out(each, 2 - self.half, self.over(batch)) for each in sums])
        slope = halted(Slope(loss_of(squares, self.half, self.over(batch)), gradient, len(batch) == self.size))
        if is_usable(slope):
            yield BatchGradient(slope.value, gradient, sums, point, batch, number, self)
        return slope

    def value(self, point: Vector) -> Number:
        whole = range(self.size)
        found: Number = loss_of(self.sums(point, whole)[0], self.half, self.over(whole))
        return found

    def errors(self, point: Vector, batch: range) -> list[tuple[Vector, Number, Number]]:
        """The row of X, ŷ and e, for each row."""
        design, chosen, found = self.design, slice(batch.start, batch.stop), []
        for y, *x in zip(*[design.cells(j, chosen) for j in (Y, *design.free)], strict=True):
            guess = inner(point, x).as_decimal()
            found.append((tuple(x), guess, guess - y))
        return found

    def loss_working(self, point: Vector, batch: range, value: Number) -> Term:
        over = self.over(batch)
        whole = value * over * (1 + self.half)
        errors = [error for _, _, error in self.errors(point, batch)] if len(batch) <= WORKED else []
        faithful = errors and math.isclose(inner(errors, errors).f, whole.f, rel_tol=1e-10)
        squares = total([term(error) ** 2 for error in errors]) if faithful else term(whole)
        found: Term = loss_of(squares, self.half, over)
        return found

    def value_working(self, point: Vector, value: Number, key: str, updates: int) -> Working:
        yield calc(key, "L", self.loss_working(point, range(self.size), value), value)

    @cached_property
    def _factor(self) -> float:
        return 1 / (self.over(range(self.size)) * (1 + self.half))

    def heights(self, grids: Sequence[Array]) -> Array:
        x, y, w = self.matrix, self.design.data.target.floats, np.stack(grids, axis=-1)
        return np.asarray(self._factor * (((w @ (x.T @ x)) * w).sum(axis=-1) - 2 * w @ (y @ x) + y @ y))

    def curvature(self, point: Vector) -> tuple[Array, bool] | None:
        return 2 * self._factor * self.matrix.T @ self.matrix, True

    def steepness(self, point: Vector) -> Array:
        return np.array([2 * self._factor * each.f for each in self.sums(point, range(self.size))[1]])

    def last_frames(self, point: Vector) -> Frames:
        return self.scene.fit(self.line(point)) if self.scene.flat else ()


class DefineLoss(Step):
    kind = "define-loss"
    loss: Context[SquaredLoss]

    def title(self) -> str:
        return "Write down the loss and its gradient"

    def text(self) -> str:
        loss, design = self.loss, self.loss.design
        weights = listed([f"{loss.name(i)} for {design.name(j)}" for i, j in enumerate(design.free) if j], 5)
        return sentences(
            f"The model is linear, with {'the intercept b and ' * design.intercept}the"
            f" {'weights' if len(design.slopes) > 1 else 'weight'} {weights}. Its error on a {rows_word(1)} is e = ŷ"
            " − y.",
            "By the chain rule, e² changes with a weight at the rate 2e times that weight's feature"
            + (", and the half in the loss cancels the 2." if loss.half else "."),
            (
                f"Each update uses all the {rows_word()}."
                if loss.batch_size == loss.size
                else (
                    f"Each update uses only the next {rows(loss.batch_size)}, which is cheaper but makes the path"
                    " wander. In the formulas, the sums and n are those of the batch."
                )
            ),
        )

    def working(self) -> Working:
        loss = self.loss
        under = {(True, True): "/(2n)", (True, False): "/2", (False, True): "/n", (False, False): ""}
        yield statement("loss", "loss", Name(f"L = Σe²{under[loss.half, loss.averaged]}"))
        for index, j in enumerate(loss.design.free[:SHOWN]):
            x = "" if not j else " x" + sub(j) * (len(loss.design.slopes) > 1)
            rule = Name(
                f"{loss.partial(index)} = {'2' * (not loss.half)}Σ{f'(e ×{x})' if x else 'e'}{'/n' * loss.averaged}"
            )
            yield statement(("derivative", loss.keys[index]), Name("{}", loss.design.name(j)), rule)


class BatchGradient(Step):
    kind = "batch-gradient"
    loss: Number
    gradient: Vector
    sums: Context[Vector]
    point: Context[Vector]
    batch: Context[range]
    number: Context[int]
    surface: Context[SquaredLoss]

    def title(self) -> str:
        return "Find the errors and the gradient"

    def text(self) -> str:
        surface, batch = self.surface, self.batch
        data = surface.design.data
        if len(batch) == surface.size:
            which = f"every {rows_word(1)}"
        else:
            which = data.called(batch[0]) + f" to {data.called(batch[-1])}" * (len(batch) > 1)
        where = listed([f"{surface.name(i)} = {x:~}" for i, x in enumerate(self.point)], 4)
        lean = self.sums[0] if surface.design.intercept else ZERO
        return sentences(
            f"With {where}, predict {which}. The loss {'there ' * (len(batch) < surface.size)}is {self.loss:~}.",
            bool(lean)
            and (
                f"On balance the model is too {'high' if lean > 0 else 'low'}, so the slope for b is"
                f" {'positive' if lean > 0 else 'negative'}."
            ),
            (
                "A weight's slope counts each error in proportion to its feature, as that is how far the weight"
                " moves ŷ."
                if any(self.gradient)
                else "The gradient is 0: no small change would lower this loss."
            ),
        )

    def working(self) -> Working:
        surface, batch = self.surface, self.batch
        yield calc("value", "L", surface.loss_working(self.point, batch, self.loss), self.loss)
        errors = surface.errors(self.point, batch) if len(batch) <= WORKED else []
        for index, found in enumerate(self.gradient[:SHOWN]):
            parts, whole = [error * x[index] for x, _, error in errors], self.sums[index]
            working = term(whole)
            if parts and math.isclose(total(parts).f, whole.f, rel_tol=1e-10) and not cancels(whole, *parts):
                weighted = surface.design.free[index] > 0
                working = total([term(error) * x[index] if weighted else term(error) for x, _, error in errors])
            yield calc(
                ("gradient", surface.keys[index]),
                surface.partial(index),
                shared_out(working, 2 - surface.half, surface.over(batch)),
                found,
            )

    def frames(self) -> Frames:
        if self.number > 2:
            return
        design, batch = self.surface.design, self.batch[: table.MOST_ROWS]
        features = design.slopes[:SHOWN]
        columns = [design.cells(j, slice(batch.start, batch.stop)) for j in (*features, Y)]
        errors = self.surface.errors(self.point, batch)
        lines = [[*cells, guess, error] for *cells, (_, guess, error) in zip(*columns, errors, strict=True)]
        headings = [*map(design.name, (*features, Y)), "ŷ", "e"]
        picture = listing(
            "errors", "Errors", headings, lines, (), len(self.batch), design.data.names[batch.start : batch.stop]
        )
        yield picture.frame(
            f"The predictions and errors before update {self.number}.", current=[table.column(len(headings))]
        )
