"""Turning categories into numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.preparation._sample import WORKED, Sample
from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import Label, between, same_length
from steptrace.inputs.labels import find, key_of, positive_class
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name
from steptrace.maths.number import ONE, ZERO, Number
from steptrace.maths.parse import typed
from steptrace.maths.words import agree, labels, listed, plural, rows, rows_word, sentences, spoken
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Record, Step, Working
from steptrace.trace.views import table

_Labels = Annotated[list[Label], Field(min_length=1, max_length=limits.ROWS)]
Code = int | tuple[int, ...] | Number


class Values(Problem):
    values: _Labels = Field(description="A category for each row.")
    method: Literal["one-hot", "label", "ordinal", "target"] = Field("one-hot", description="How to encode them.")
    order: Annotated[list[Label], Field(min_length=1, max_length=500)] | None = Field(
        None, description="Every category, in the order to use. By default they are sorted."
    )
    targets: _Labels | None = Field(
        None, description="For target encoding, each row's target: numbers, or two classes."
    )
    start: Annotated[int, between(-(10**6), 10**6)] = Field(
        0, description="The first code of a label or ordinal encoding."
    )

    def positive(self) -> str | None:
        """The class that counts as 1, where the targets are classes."""
        if self.targets is None or _numbers(self.targets):
            return None
        classes = list(dict.fromkeys(_merged(self.targets)))
        if len(classes) > 2:
            raise InputError(
                f"targets must be numbers or two classes, but holds {listed(map(quoted, classes))}", "targets"
            )
        return positive_class(None, classes)

    def outcomes(self) -> Vector:
        if self.targets is None:
            raise InputError("targets is missing: target encoding needs each row's target", "targets")
        same_length("values", self.values, "targets", self.targets)
        if numbers := _numbers(self.targets):
            return numbers
        positive = self.positive()
        return tuple([ONE if label == positive else ZERO for label in _merged(self.targets)])


class Result(Record):
    categories: tuple[str, ...]
    encoded: tuple[Code, ...]


def _numbers(labels: Sequence[str]) -> Vector | None:
    try:
        return tuple(map(typed, labels))
    except ValueError:
        return None


def _merged(values: Sequence[str]) -> list[str]:
    """Each label in the first spelling that it was given."""
    first: dict[str, str] = {}
    return [first.setdefault(key_of(value), value) for value in values]


@formula
def sorted_categories(found: Sequence[str]) -> list[str]:
    try:
        return sorted(found, key=typed)
    except ValueError:
        return sorted(found)


@formula
def code_of(targets: Sample) -> Number:
    return targets.mean


def _read(problem: Values) -> tuple[list[str], tuple[str, ...]]:
    """Each row's category, and the categories in order."""
    if "" in problem.values:
        place = problem.values.index("")
        raise InputError(f"value {place + 1} is empty. Fill it in, or give missing values a name", "values", place)
    if (order := problem.order) is None:
        values = _merged(problem.values)
        return values, tuple(sorted_categories(list(dict.fromkeys(values))))
    for place, name in enumerate(order):
        if name in order[:place]:
            raise InputError(f"order lists {quoted(name)} twice", "order", place)
    spelt = {}
    for value in dict.fromkeys(problem.values):
        if (known := find(value, order)) is None:
            raise InputError(
                f"{quoted(value)} is not in order, so it has no code. Add it there",
                "values",
                problem.values.index(value),
            )
        spelt[value] = known
    return [spelt[value] for value in problem.values], tuple(order)


def encode(problem: Values) -> Steps[Result]:
    values, categories = _read(problem)
    members: dict[str, list[int]] = {name: [] for name in categories}
    for row, value in enumerate(values):
        members[value].append(row)
    sheet = Sheet(values, members, problem.order is not None)
    yield ListCategories(categories, sheet)
    codes: dict[str, Code]
    if problem.method == "one-hot":
        if len(values) * len(categories) > limits.CELLS:
            raise InputError(
                f"{len(categories):,} columns of {len(values):,} rows are past the limit of {limits.CELLS:,} cells. Use"
                " another method",
                "values",
            )
        codes = {name: tuple([int(name == other) for other in categories]) for name in categories}
        yield OneHot(sheet, codes)
    elif problem.method == "target":
        outcomes = problem.outcomes()
        groups = {name: Sample.of([outcomes[row] for row in own]) for name, own in members.items() if own}
        means = {name: code_of(group) for name, group in groups.items()}
        codes = dict(means)
        yield TargetMeans(means, groups, problem.positive())
    else:
        codes = {name: problem.start + place for place, name in enumerate(categories)}
        yield NumberCategories(problem.method, problem.start, sheet)
    encoded = tuple([codes[value] for value in values])
    yield Replace(problem.method, sheet, encoded)
    return Result(categories, encoded)


@dataclass(frozen=True, eq=False)
class Sheet:
    values: Sequence[str]
    members: dict[str, list[int]]
    """The rows of each category, with the categories in order."""
    ordered: bool
    """Whether that order was given."""


def _written(code: Code) -> str:
    if not isinstance(code, tuple):
        return str(code).replace("-", "−")
    return f"({', '.join(map(str, code))})" if len(code) <= WORKED else f"a 1 in column {code.index(1) + 1}"


def _key_table(name: str, heading: str, entries: dict[str, object]) -> Frames:
    shown = [
        table.row(f"category:{place}", pair) for place, pair in enumerate(list(entries.items())[: table.MOST_ROWS])
    ]
    note = f"The first {len(shown)} of {len(entries)} categories." * (len(shown) < len(entries))
    said = f"Each category's {heading}."
    yield table.Table(name, "The categories", said, ["category", heading], shown, note=note).frame(said)


class ListCategories(Step):
    kind = "list-categories"
    categories: tuple[str, ...]
    sheet: Context[Sheet]

    def title(self) -> str:
        return "List the categories"

    def text(self) -> str:
        unused = [name for name, own in self.sheet.members.items() if not own]
        count = len(self.categories)
        return sentences(
            "Most models calculate with their inputs, so categories have to become numbers. There"
            f" {agree(count, 'is', 'are')} {plural(count, 'category', 'categories')} for"
            f" {rows(len(self.sheet.values))}.",
            (
                "They keep the order that was given."
                if self.sheet.ordered
                else f"Sort them, so that the codes do not depend on which {rows_word(1)} happens to come first."
            ),
            bool(unused) and f"No {rows_word(1)} has {labels(unused, 'or')}, though the order keeps a place for it.",
        )

    def frames(self) -> Frames:
        return _key_table("counts", "count", {name: len(own) for name, own in self.sheet.members.items()})


class OneHot(Step):
    kind = "one-hot"
    sheet: Context[Sheet]
    codes: Context[dict[str, Code]]

    def title(self) -> str:
        return "Give each category a column"

    def text(self) -> str:
        count = len(self.codes)
        return sentences(
            "A category is written as a 1 in its own column and 0 in any other, which takes"
            f" {plural(count, 'column')}.",
            (
                "Every two categories are then equally far apart, so no order is invented."
                if count > 1
                else "With one category that column is constant, and tells a model nothing."
            ),
            count > 1
            and f"The columns always add up to 1, so a linear model with an intercept drops one of them and keeps"
            f" {count - 1}.",
        )

    def frames(self) -> Frames:
        return _key_table("codes", "code", {name: _written(code) for name, code in self.codes.items()})


class NumberCategories(Step):
    kind = "number-categories"
    method: str
    start: int
    sheet: Context[Sheet]

    def title(self) -> str:
        return "Number the categories"

    def text(self) -> str:
        names = list(map(spoken, self.sheet.members))
        said = f"Count along the list from {_written(self.start)}."
        if len(names) == 1:
            return f"{said} With one category the code is constant, and tells a model nothing."
        if self.method == "ordinal" and self.sheet.ordered:
            return (
                f"{said} The codes keep the ranking, with {names[0]} lowest and {names[-1]} highest. They also make"
                " every step up the same size, which the ranking alone does not say."
            )
        if self.method == "ordinal":
            return (
                f"{said} No order was given, so sorting has ranked {names[0]} lowest and {names[-1]} highest. If that"
                " is not their real ranking, give the order."
            )
        if len(names) == 2:
            return f"{said} With only two categories, one column like this implies no false order."
        return (
            f"{said} The codes are only names, yet a model that uses distances or weights will take {names[1]} to lie"
            f" between {names[0]} and {names[2]}. That is harmless in a target; for a feature with no order, use"
            " one-hot."
        )

    def frames(self) -> Frames:
        return _key_table(
            "codes", "code", {name: _written(self.start + place) for place, name in enumerate(self.sheet.members)}
        )


class TargetMeans(Step):
    kind = "target-means"
    means: dict[str, Number]
    groups: Context[dict[str, Sample]]
    positive: Context[str | None]

    def title(self) -> str:
        return "Average the target in each category"

    def text(self) -> str:
        single = [name for name, group in self.groups.items() if len(group) == 1]
        return sentences(
            self.positive is not None and f"Count {spoken(self.positive)} as 1 and any other target as 0.",
            f"A category's code is the mean target of its {rows_word()}, so one column says how it relates to the"
            " target, however many categories there are.",
            bool(single)
            and f"Only one {rows_word(1)} stands behind {agree(len(single), '', 'each of ')}{labels(single)}, so the"
            " code gives its target away.",
            f"To avoid leaking the answers, find these means from the training {rows_word()} alone.",
            len(self.means) > WORKED and f"The first {WORKED} of the {len(self.means)} are worked here.",
        )

    def working(self) -> Working:
        for name, group in list(self.groups.items())[:WORKED]:
            yield calc(("code", name), Name("code({})", name), group.mean_working(), self.means[name], formula=True)


class Replace(Step):
    kind = "replace-values"
    method: str
    sheet: Context[Sheet]
    encoded: Context[Sequence[Code]]

    def title(self) -> str:
        return "Replace each value by its code"

    def text(self) -> str:
        return (
            f"Look up each {rows_word(1)} in turn: the first is {spoken(self.sheet.values[0])}, which becomes"
            f" {_written(self.encoded[0])}. Keep the same codes for new data, or a number would change its meaning."
        )

    def frames(self) -> Frames:
        wide = table.MOST_COLUMNS - 2
        columns = list(self.sheet.members)[:wide] if self.method == "one-hot" else ["code"]
        shown, ones = [], []
        for place, (value, code) in enumerate(zip(self.sheet.values[: table.MOST_ROWS], self.encoded, strict=False), 1):
            cells = code[:wide] if isinstance(code, tuple) else [_written(code)]
            shown.append(table.row(f"row:{place}", [place, value, *cells]))
            ones += [table.cell(f"row:{place}", at) for at, each in enumerate(cells, 2) if each != 0]
        whole = len(shown) == len(self.encoded) and (self.method != "one-hot" or len(self.sheet.members) <= wide)
        said = f"Each value beside its new {agree(len(columns), 'column', 'columns')}."
        picture = table.Table(
            "encoded",
            "The encoded values",
            said,
            ["", "value", *columns],
            shown,
            note="" if whole else "Part of the table.",
        )
        yield picture.frame(said, chosen=ones)


def conventions(problem: Values, result: Result) -> Conventions:
    if problem.order is None:
        appearing = tuple(dict.fromkeys(_merged(problem.values)))
        other = f" In order of first appearance they would be {labels(appearing)}." * (appearing != result.categories)
        yield (
            "order",
            f"Categories are sorted: by size if all are numbers, and else alphabetically with capitals first.{other}",
        )
    else:
        yield "order", "Categories are in the order that was given."
    if respelt := [value for value in dict.fromkeys(problem.values) if value not in result.categories]:
        yield (
            "spellings",
            (
                "Spellings that differ only in case or spacing are one category, which affects"
                f" {listed(map(quoted, respelt))}."
            ),
        )
    if problem.method == "target":
        yield (
            "smoothing",
            "The means are plain ones. Libraries often pull a rare category's mean towards the overall mean.",
        )
    elif problem.method == "one-hot":
        yield "columns", "Every category has a column. Dummy coding would drop the first."
    else:
        yield "start", f"Codes start at {_written(problem.start)}."


def conclusion(problem: Values, result: Result) -> str:
    codes = dict(zip(_read(problem)[0], result.encoded, strict=True))
    pairs = [f"{spoken(name)} becomes {_written(codes[name])}" for name in result.categories if name in codes]
    return f"With {problem.method} encoding, {listed(pairs)}."


def asks(problem: Values, result: Result) -> Iterator[Ask]:
    hint = {
        "one-hot": "Find its column among the categories, taken in order.",
        "target": "Use the targets of this category alone.",
    }.get(problem.method, "Put the categories in order, and count along from the first code.")
    before = {"one-hot": "one-hot", "target": "target-means"}.get(problem.method, "number-categories")
    for value in list(dict.fromkeys(problem.values))[:3]:
        yield Ask(
            ("result", "encoded", problem.values.index(value)),
            f"What is the code for {spoken(value)}?",
            hint,
            before=before,
        )


def draft(random: Random) -> Draft:
    names = random.choice((["red", "green", "blue"], ["tram", "bus", "ferry"], ["oak", "elm", "ash", "yew"]))
    values = [*names, *random.sample(names, 3)]
    random.shuffle(values)
    method = random.choice(("one-hot", "label", "target"))
    input: dict[str, object] = {"values": values, "method": method}
    how = "Sort the categories alphabetically" + (", and count from 0." if method == "label" else ".")
    if method == "target":
        input["targets"] = targets = [10 * random.randint(1, 9) for _ in values]
        how = f"The targets are {listed(targets, 7)}."
    return Draft(f"Apply {method} encoding to the values {listed(values, 7)}. {how}", input)


MISTAKES: list[Mistake[Values]] = [
    Mistake(
        "order-of-appearance",
        "That takes the categories as they first appear. Sort them.",
        "list-categories",
        swaps={sorted_categories: list},
    ),
    Mistake(
        "off-by-one",
        "That starts counting one too high. Check what the first code is.",
        "number-categories",
        lambda problem: {"start": problem.start + 1},
    ),
    Mistake(
        "total-for-mean",
        "That is the total of the category's targets. Divide by how many there are.",
        "target-means",
        swaps={code_of: lambda targets: targets.column.total},
    ),
]

ALGORITHM = Algorithm(
    title="Encoding categories",
    summary="Turns categories into numbers by one-hot, label, ordinal or target encoding.",
    formula="xⱼ = 1 if the value is category j, else 0",
    terms={
        "one-hot": "A column for each category, with a 1 in just one of them.",
        "ordinal": "Having a natural ranking, as small, medium and large do.",
        "target encoding": "Replacing a category by the mean target of its rows.",
    },
    references=["Kuhn and Johnson, Feature Engineering and Selection, CRC Press, 2019"],
    examples={
        "one-hot": {"values": ["tram", "bus", "ferry", "bus", "tram"]},
        "label-invents-order": {"values": ["tram", "bus", "ferry", "bus", "tram"], "method": "label"},
        "ordinal": {"values": ["hot", "cold", "mild", "hot"], "method": "ordinal", "order": ["cold", "mild", "hot"]},
        "target-leaks": {
            "values": ["north", "south", "north", "east", "south"],
            "method": "target",
            "targets": [200, 120, 260, 400, 150],
        },
    },
    problem=Values,
    result=Result,
    work=encode,
    steps=[ListCategories, OneHot, NumberCategories, TargetMeans, Replace],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
