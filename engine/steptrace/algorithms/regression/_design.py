"""The design matrix with its exact sums, and a linear model over it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from itertools import combinations
from math import prod
from operator import truediv

from steptrace.algorithms.common.effort import spend
from steptrace.algorithms.common.scaling import Scaler
from steptrace.algorithms.regression._exact import Whole, over_one_denominator, products, solve_semidefinite
from steptrace.algorithms.regression._problem import MOST_COEFFICIENTS, Shape
from steptrace.errors import InputError, quoted
from steptrace.inputs.dataset import Dataset, Row, numbers_in
from steptrace.maths.linear import SingularError, Vector
from steptrace.maths.names import sup
from steptrace.maths.number import ZERO, Number, inexact, int_dot, ratio
from steptrace.maths.words import agree, listed, plural
from steptrace.trace.views.table import MOST_ROWS

NIL, UNIT = Fraction(0), Fraction(1)
Y = -1
"""The target's place among the columns."""
_BUDGET = 6e9
"""For all the solving on one table, in products of two machine words."""
_CANCELLED = 10**11
"""A sum of rounded terms that is this many times smaller than it could be counts as 0."""


class Design:
    """Column 0 is all ones, whether or not there is an intercept. Then come the terms of the model, and the target."""

    def __init__(self, data: Dataset, shape: Shape, scaler: Scaler, rational: bool) -> None:
        self.data, self.scaler, self.intercept = data, scaler, shape.fit_intercept
        self.factors = _factors(len(data.features), shape)
        self.slopes = range(1, len(self.factors))
        self.free = range(0 if self.intercept else 1, len(self.factors))
        """The columns that have a coefficient."""
        self.shown = slice(len(data) if len(data) <= MOST_ROWS else MOST_ROWS // 2)
        """The rows that tables list."""
        sources = [column.integers for column in (*data.features, data.target)]
        self.rounded = not all(sources)
        self.exact = rational and not self.rounded and all(x.d for pair in scaler.shifts.values() for x in pair)
        self.decimal = bool(scaler.shifts) or any(source and source[2] for source in sources)
        self.shifts = [[x.fraction() for x in scaler.shifts.get(column.name, ())] for column in data.features]
        plain = [
            Whole.of(column).rescaled(*shift) if shift else Whole.of(column)
            for column, shift in zip(data.features, self.shifts, strict=True)
        ]
        target = Whole.of(data.target)
        bits = self._measure([*plain, target])
        terms = [reduce(Whole.times, [plain[k] for k in factors]) for factors in self.factors[1:]]
        self.columns = [Whole([1] * len(data), UNIT), *terms, target]
        self.gram = products([column.cells for column in self.columns], bits)

    def _measure(self, columns: Sequence[Whole]) -> int:
        """The bits in the longest cell. Refuses a model that is too large before any of it is built."""
        largest = [column.largest() for column in columns]
        for j in self.slopes:
            if len(self.factors[j]) > 1:
                size = prod([largest[k] * columns[k].unit for k in self.factors[j]])
                if size and not Fraction(1, 10**100) <= size <= 10**100:
                    raise InputError(
                        f"{quoted(self.name(j))} is past the limit of 1e100, or 1e-100, in size. Lower the degree, or"
                        ' set "scale"',
                        "degree",
                    )
        bits = [sum(largest[k].bit_length() for k in factors) for factors in (*self.factors, (Y,))]
        self.spent = 0.0
        self._spend(len(self.data) * (40 * len(bits) + sum(bits) / 3) ** 2 / 60)
        return max(bits)

    def _spend(self, work: float) -> None:
        self.spent += work
        spend(work / 1800)
        if self.spent > _BUDGET:
            raise InputError(
                f"{plural(len(self.free), 'coefficient')} from numbers this long are past the limit of exact"
                " arithmetic. Use fewer features or a lower degree, or round the data",
                "data",
            )

    def name(self, j: int) -> str:
        if j == Y:
            return str(self.data.target)
        names = [str(self.data.features[k]) for k in self.factors[j]]
        if len(set(self.factors[j])) > 1:
            return "·".join(names)
        return names[0] + sup(len(names)) * (len(names) > 1) if names else "intercept"

    def number(self, value: Fraction) -> Number:
        return self.quotient(*value.as_integer_ratio())

    def quotient(self, n: int, d: int) -> Number:
        """Written as a decimal where the data is, or where the decimals soon end."""
        found = ratio(n, d, self.decimal or n * 10_000 % d == 0)
        return found if self.exact else inexact(found.f) if n else ZERO

    def is_noise(self, squares: Fraction) -> bool:
        """Whether a sum of squares in the target's units is only what rounding an irrational cell has left."""
        return self.rounded and squares * 10**30 < self.sum(Y, Y)

    def cells(self, j: int, rows: slice) -> list[Number]:
        top, bottom = self.columns[j].unit.as_integer_ratio()
        return [self.quotient(cell * top, bottom) for cell in self.columns[j].cells[rows]]

    def _in_units(self, whole: int, over: int, i: int, j: int) -> Fraction:
        a, b = self.columns[i].unit, self.columns[j].unit
        return Fraction(whole * a.numerator * b.numerator, over * a.denominator * b.denominator)

    def sum(self, i: int, j: int = 0) -> Fraction:
        """Σxᵢxⱼ."""
        return self._in_units(self.gram[i][j], 1, i, j)

    def mean(self, j: int) -> Fraction:
        return self._in_units(self.gram[j][0], len(self.data), j, 0)

    def _cancels_out(self, i: int, j: int) -> bool:
        """Whether Σxᵢxⱼ is only what rounding has left, as in the sum of a centred column of irrational cells."""
        return self.rounded and self.gram[i][j] ** 2 * _CANCELLED**2 < self.gram[i][i] * self.gram[j][j]

    def written_sum(self, i: int, j: int) -> Number:
        """For a step to show. The fit uses `sum` and `mean`, which stay true to the cells."""
        return ZERO if self._cancels_out(i, j) else self.number(self.sum(i, j))

    def written_mean(self, j: int) -> Number:
        return ZERO if self._cancels_out(j, 0) else self.number(self.mean(j))

    def scatter(self, i: int, j: int) -> Fraction:
        """Σ(xᵢ − x̄ᵢ)(xⱼ − x̄ⱼ)."""
        size, sums = len(self.data), self.gram[0]
        return self._in_units(size * self.gram[i][j] - sums[i] * sums[j], size, i, j)

    def spread(self, i: int, j: int) -> Fraction:
        """About the means if there is an intercept, and else about the origin."""
        return self.scatter(i, j) if self.intercept else self.sum(i, j)

    @cached_property
    def _units(self) -> list[Fraction]:
        """How much of each unscaled feature makes 1 in its column's cells."""
        units = [column.unit for column in self.columns[1:]]
        return [unit * shift[1] if shift else unit for unit, shift in zip(units, self.shifts, strict=False)]

    def expand(self, point: Sequence[Fraction]) -> tuple[list[int], int]:
        """The cells that a row of unscaled features would have in each column, and their denominator."""
        moved = [x - shift[0] if shift else x for x, shift in zip(point, self.shifts, strict=True)]
        tops, bottom = over_one_denominator(list(map(truediv, moved, self._units, strict=True)))
        degree = max(map(len, self.factors))
        powers = [bottom**power for power in range(degree + 1)]
        return [prod([tops[k] for k in factors]) * powers[degree - len(factors)] for factors in self.factors], powers[
            -1
        ]

    def solve(
        self, used: Sequence[int], ridge: Mapping[int, Fraction] = {}, pull: Mapping[int, Fraction] = {}, onto: int = Y
    ) -> Line:
        """Solves (XᵀX + ridge)β = Xᵀy − pull over the columns `used`. A SingularError has the place in `used`."""
        units, rows, right = [self.columns[j].unit for j in used], [], []
        for place, (i, unit) in enumerate(zip(used, units, strict=True)):
            extra, scale = (ridge[i] / unit**2).as_integer_ratio() if ridge.get(i) else (0, 1)
            rows.append([self.gram[i][j] * scale for j in used])
            rows[-1][place] += extra
            side = self.gram[i][onto] * scale * self.columns[onto].unit
            right.append(side - pull[i] * scale / unit if pull.get(i) else side)
        sides, over = over_one_denominator(right)
        words = sum(row[place].bit_length() for place, row in enumerate(rows)) / 30
        self._spend(len(rows) ** 3 * (100 + words**2 / 8) + len(rows) * 8 * words**2)
        system = [[*row, side] for row, side in zip(rows, sides, strict=True)]
        tops, bottom = solve_semidefinite(system, self.rounded and not ridge)
        betas = [NIL] * len(self.factors)
        for j, top, unit in zip(used, tops, units, strict=True):
            betas[j] = Fraction(top * unit.denominator, bottom * over * unit.numerator)
        return Line(self, tuple(betas))

    def best(self, used: Sequence[int], ridge: Mapping[int, Fraction] = {}) -> Line:
        """As `solve`, but refuses collinear columns by name."""
        try:
            return self.solve(used, ridge)
        except SingularError as error:
            raise self.collinear(used[error.column], used[: error.column]) from None

    def collinear(self, j: int, earlier: Sequence[int]) -> InputError:
        name, size, factors = quoted(self.name(j)), len(self.data), self.factors[j]
        field = "data" if len(factors) == 1 else "degree" if len(set(factors)) == 1 else "interactions"
        others = [k for k, beta in enumerate(self.solve(earlier, onto=j).betas) if k and beta]
        if size < len(self.free):
            cause = (
                f"there {agree(size, 'is', 'are')} only {plural(size, 'row')} for {len(self.free)} coefficients, so"
                f" {name} is collinear with the terms before it"
            )
        elif not others:
            cause = (
                f"{name} is constant, and so collinear with the intercept" if self.intercept else f"{name} is always 0"
            )
        elif field == "degree" and (values := len(set(self.columns[factors[0] + 1].cells))) <= len(factors):
            cause = (
                f"{quoted(self.name(factors[0] + 1))} takes only {plural(values, 'value')}, so {name} is collinear with"
                " its lower powers"
            )
        else:
            cause = (
                f"{name} is collinear with {listed([quoted(self.name(k)) for k in others])}: it can be worked out from"
                f" {agree(len(others), 'it', 'them')} exactly"
            )
        mend = {
            "data": "Leave it out with features",
            "degree": "Lower the degree",
            "interactions": "Drop the interactions",
        }
        return InputError(
            f"{cause}. Many fits are then equally good. {mend[field]}, or use ridge with lambda above 0", field
        )


def _factors(count: int, shape: Shape) -> list[tuple[int, ...]]:
    """For each column of the design matrix, the features that it multiplies."""
    size = count * shape.degree + shape.interactions * count * (count - 1) // 2
    if size > MOST_COEFFICIENTS:
        field = "interactions" if shape.interactions else "degree" if shape.degree > 1 else "features"
        raise InputError(f"the model would have {size:,} coefficients, past the limit of {MOST_COEFFICIENTS}", field)
    powers = [(k,) * power for power in range(1, shape.degree + 1) for k in range(count)]
    return [(), *powers, *(combinations(range(count), 2) if shape.interactions else ())]


@dataclass(frozen=True, eq=False)
class Line:
    """A coefficient for each column of the design, the intercept first."""

    design: Design
    betas: tuple[Fraction, ...]
    given: bool = False

    @cached_property
    def numbers(self) -> Vector:
        design, betas = self.design, self.betas
        if design.rounded and not self.given:
            betas = tuple(NIL if design.is_noise(beta**2 * design.sum(j, j)) else beta for j, beta in enumerate(betas))
        return tuple(map(design.number, betas))

    @cached_property
    def _weights(self) -> tuple[list[int], int]:
        """What multiplies the whole cells of each column, and of the target, to give a residual."""
        columns = self.design.columns
        weights = [-beta * column.unit for beta, column in zip(self.betas, columns, strict=False)]
        return over_one_denominator([*weights, columns[Y].unit])

    def residuals(self, rows: slice) -> tuple[list[int], int]:
        """Numerators, and their denominator."""
        weights, scale = self._weights
        cells = zip(*[column.cells[rows] for column in self.design.columns], strict=True)
        perfect = self.design.rounded and not self.sse
        return [0 if perfect else int_dot(weights, row) for row in cells], scale

    @cached_property
    def misses(self) -> list[tuple[Number, Number]]:
        """ŷ and y − ŷ, as decimals, for the rows that are shown."""
        design, (tops, scale) = self.design, self.residuals(self.design.shown)
        top, bottom = design.columns[Y].unit.as_integer_ratio()
        return [
            (
                design.quotient(y * top * scale - gap * bottom, bottom * scale).as_decimal(),
                design.quotient(gap, scale).as_decimal(),
            )
            for y, gap in zip(design.columns[Y].cells, tops, strict=False)
        ]

    def leftover(self, j: int) -> Fraction:
        """Σxⱼe: how much of the residuals lines up with a column."""
        weights, scale = self._weights
        return Fraction(int_dot(weights, self.design.gram[j]), scale) * self.design.columns[j].unit

    @cached_property
    def sse(self) -> Fraction:
        weights, scale = self._weights
        found = Fraction(int_dot(weights, [int_dot(weights, row) for row in self.design.gram]), scale**2)
        return NIL if self.design.is_noise(found) else found

    def absolute_error(self) -> Fraction:
        tops, scale = self.residuals(slice(None))
        return Fraction(sum(map(abs, tops)), scale)

    def at(self, point: Sequence[Fraction]) -> Fraction:
        (weights, scale), (cells, bottom) = self._weights, self.design.expand(point)
        spend(3 * len(cells) + (scale.bit_length() / 500) ** 2)
        return Fraction(-int_dot(weights[:-1], cells), scale * bottom)

    def predict(self, row: Row) -> Number:
        point = numbers_in(row)
        found = self.design.number(self.at([x.fraction() for x in point]))
        return found if all(x.d for x in point) else inexact(found.f)

    def score(self, row: Row, label: str) -> Number:
        return self.predict(row)
