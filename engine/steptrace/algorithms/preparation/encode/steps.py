"""The steps of encoding."""

from collections.abc import Mapping, Sequence

from steptrace.algorithms.preparation._pictures import WORKED, short_table
from steptrace.algorithms.preparation._sample import Sample
from steptrace.algorithms.preparation.encode.problem import Code, Values
from steptrace.maths.calculation import calc
from steptrace.maths.names import Name
from steptrace.maths.number import Number, number
from steptrace.maths.words import agree, labels, listed, plural, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table


def written(code: Code) -> str:
    if not isinstance(code, tuple):
        return str(number(code))
    if len(code) <= WORKED:
        return f"({', '.join(map(str, code))})"
    return f"a 1 in column {code.index(1) + 1}" if 1 in code else "all zeros"


def pairs(codes: Mapping[str, Code], verb: str) -> str:
    return listed([f"{spoken(name)} {verb} {written(code)}" for name, code in codes.items()])


def _key_table(heading: str, entries: Mapping[str, Code]) -> Frames:
    columns = {"category": list(entries), heading: list(map(written, entries.values()))}
    yield short_table(heading, "The categories", "category", columns, counted=False).frame(
        f"Each category's {heading}."
    )


class ListCategories(Step):
    kind = "list-categories"
    categories: tuple[str, ...]
    members: Context[Mapping[str, Sequence[int]]]
    problem: Context[Values]

    def title(self) -> str:
        return "List the categories"

    def text(self) -> str:
        unused = [name for name, own in self.members.items() if not own]
        problem, count, names = self.problem, len(self.categories), labels(self.categories)
        if count == 1:
            found = f"There is just one here: {names}."
        elif problem.order is not None:
            found = f"There are {count}, in the order that was given: {names}."
        elif problem.method == "target":
            found = f"There are {count}: {names}."
        else:
            found = (
                f"There are {count}. Sort them, so that the codes do not depend on which {rows_word(1)} comes first:"
                f" {names}."
            )
        return sentences(
            f"Most models calculate with their inputs, so categories have to become numbers. {found}",
            bool(unused) and f"No {rows_word(1)} has {labels(unused, 'or')}.",
        )

    def frames(self) -> Frames:
        return _key_table("count", {name: len(own) for name, own in self.members.items()})


class OneHot(Step):
    kind = "one-hot"
    drop_first: bool
    codes: Context[Mapping[str, Code]]

    def title(self) -> str:
        return f"Give each category {'but the first ' * self.drop_first}a column"

    def text(self) -> str:
        count = len(self.codes)
        said = f"A category is written as a 1 in its own column and 0 in any other, so {pairs(self.codes, 'is')}."
        if count == 1:
            return f"{said} With one category that column is constant, and tells a model nothing."
        if self.drop_first:
            return (
                f"{said} The first needs no column, as it is what remains when all the others are 0. That leaves"
                f" {plural(count - 1, 'column')} for {count} categories."
            )
        return (
            f"{said} Every two categories are then equally far apart, so no order is invented. The {count} columns"
            f" always add up to 1, so a linear model with an intercept needs only {count - 1} of them."
        )

    def frames(self) -> Frames:
        return _key_table("code", self.codes)


class NumberCategories(Step):
    kind = "number-categories"
    method: str
    start: int
    codes: Context[Mapping[str, Code]]
    ordered: Context[bool]
    """Whether the order was given."""

    def title(self) -> str:
        return "Number the categories"

    def text(self) -> str:
        return f"Count along the list from {written(self.start)}, so {pairs(self.codes, 'is')}. {self._meaning()}"

    def _meaning(self) -> str:
        names = list(map(spoken, self.codes))
        if len(names) == 1:
            return "With one category the code is constant, and tells a model nothing."
        if self.method == "ordinal" and self.ordered:
            equal = " They also make every step up the same size, which the ranking alone does not say."
            return "The codes keep the ranking." + equal * (len(names) > 2)
        if self.method == "ordinal":
            return (
                f"No order was given, so sorting has ranked {names[0]} lowest and {names[-1]} highest. If that is not"
                " their real ranking, give the order."
            )
        if len(names) == 2:
            return "With only two categories, one column like this implies no false order."
        return (
            f"The codes are only names, yet a model that uses distances or weights will take {names[1]} to lie between"
            f" {names[0]} and {names[2]}. That is harmless for class labels; for a feature with no order, use one-hot."
        )

    def frames(self) -> Frames:
        return _key_table("code", self.codes)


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
            yield calc(
                ("code", name),
                Name("code({})", name),
                group.mean_working(),
                self.means[name],
                formula=len(group) > WORKED,
            )

    def frames(self) -> Frames:
        return _key_table("code", self.means)


class Replace(Step):
    kind = "replace-values"
    values: Context[Sequence[str]]
    columns: Context[Sequence[str]]
    encoded: Context[Sequence[Code]]

    def title(self) -> str:
        return "Replace each value by its code"

    def text(self) -> str:
        shown = [*map(written, self.encoded[:WORKED]), *self.encoded[WORKED:]]
        return (
            f"Looking up each {rows_word(1)} in turn gives {listed(shown, WORKED)}. Keep the same codes for new data,"
            " or a number would change its meaning."
        )

    def frames(self) -> Frames:
        columns = self.columns[: table.MOST_COLUMNS - 2]
        shown, ones = [], []
        for place, (value, code) in enumerate(zip(self.values[: table.MOST_ROWS], self.encoded, strict=False), 1):
            cells = code[: len(columns)] if isinstance(code, tuple) else [written(code)]
            shown.append(table.row(f"row:{place}", [place, value, *cells]))
            ones += [table.cell(f"row:{place}", at) for at, each in enumerate(cells, 2) if each != 0]
        note = "Part of the table." * (len(shown) < len(self.values) or len(columns) < len(self.columns))
        said = f"Each value beside its new {agree(len(columns), 'column', 'columns')}."
        picture = table.Table("encoded", "The encoded values", said, ["", "value", *columns], shown, note=note)
        yield picture.frame(said, chosen=ones)
