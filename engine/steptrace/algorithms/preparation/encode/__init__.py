"""Turning categories into numbers."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.preparation.encode import steps
from steptrace.algorithms.preparation.encode.problem import Result, Values
from steptrace.algorithms.preparation.encode.steps import pairs, written
from steptrace.algorithms.preparation.encode.work import code_of, encode, sorted_categories
from steptrace.errors import quoted
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import labels, listed, spoken
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conventions(problem: Values, result: Result) -> Conventions:
    if problem.order is None:
        appearing = tuple(dict.fromkeys(problem.categories))
        other = f" In order of first appearance they would be {labels(appearing)}." * (appearing != result.categories)
        yield (
            "order",
            f"Categories are sorted: by size if all are numbers, and else alphabetically with capitals first.{other}",
        )
    else:
        yield "order", "Categories are in the order that was given."
    known = set(result.categories)
    if respelt := [value for value in dict.fromkeys(problem.values) if value not in known]:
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
        dummy = "The first category has no column, as in dummy coding."
        yield (
            "columns",
            (dummy if problem.drop_first else "Every category has a column. Dummy coding would drop the first."),
        )
    else:
        yield "start", f"Codes start at {written(problem.start)}."


def conclusion(problem: Values, result: Result) -> str:
    codes = dict(zip(problem.categories, result.encoded, strict=True))
    used = {name: codes[name] for name in result.categories if name in codes}
    return f"With {problem.method} encoding, {pairs(used, 'becomes')}."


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
        how = f"Their targets are {listed(targets, 7)}, and a code is a plain mean."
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
    steps=[steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
