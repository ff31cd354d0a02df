"""Gathers the evidence for a query, from a table or from a summary of one."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from steptrace.algorithms.classifiers.naive_bayes.evidence import Bell, Counted, Evidence, Measured
from steptrace.algorithms.classifiers.naive_bayes.problem import MOST_CLASSES, ClassCounts, Problem, Settings
from steptrace.algorithms.common.variance import divisor_for
from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column, numeric_label
from steptrace.inputs.dataset import Dataset, Row
from steptrace.inputs.labels import find, key_of, require
from steptrace.maths.number import Number
from steptrace.maths.words import column_name, labels, plural, rows_word


def _declared(settings: Settings, features: list[str]) -> dict[str, list[str]]:
    return {require(name, features, "feature", "values", name): values for name, values in settings.values.items()}


def _keys(*groups: Iterable[str]) -> set[str]:
    return {key_of(value) for group in groups for value in group}


def is_measured(column: Column, settings: Settings) -> bool:
    """Whether a column of numbers gets a normal curve. If not, it is counted."""
    return find(column.name, settings.values) is None and any(cell not in (0, 1) for cell in column.cells)


class Tables:
    """The counts and curves of a table, each found when a query first needs it."""

    def __init__(self, settings: Settings, data: Dataset) -> None:
        if len(data.classes) > MOST_CLASSES:
            cause = f"has {len(data.classes):,} classes, past the limit of {MOST_CLASSES}"
            raise InputError(f"the target {quoted(data.target.name)} {cause}", "target")
        self.settings, self.data = settings, data
        self.totals = dict(Counter(data.labels))
        self.declared = _declared(settings, [column.name for column in data.features])
        self._pairs: dict[str, Counter[tuple[str, str]]] = {}
        self._bells: dict[str, dict[str, Bell]] = {}

    @cached_property
    def groups(self) -> dict[str, list[int]]:
        return self.data.groups()

    @cached_property
    def _measured(self) -> set[str]:
        return {column.name for column in self.data.features if column.numeric and is_measured(column, self.settings)}

    def evidence(self, query: Row) -> Evidence:
        pairs = list(zip(self.data.features, query, strict=True))
        features = [self._feature(column, value) for column, value in pairs if value is not None]
        return Evidence(self.totals, features, [column.name for column, value in pairs if value is None])

    def _feature(self, column: Column, value: Number | str) -> Counted | Measured:
        if isinstance(value, Number) and column.name in self._measured:
            if column.name not in self._bells:
                self._bells[column.name] = {label: self._bell(column, label) for label in self.totals}
            return Measured(column.name, value, self._bells[column.name])
        if column.name not in self._pairs:
            self._pairs[column.name] = Counter(zip(self.data.labels, column.labels, strict=True))
        label = value if isinstance(value, str) else numeric_label(value)
        counts = {each: self._pairs[column.name][each, label] for each in self.totals}
        known = _keys(column.levels, self.declared.get(column.name, ()))
        unseen = key_of(label) not in known
        remark = f"No {rows_word(1)} has {column} = {label}, so it counts as one more value of {column}." * unseen
        seen = labels(column.levels)
        doubt = f"Check the query: it has {column} = {label}, but the table has only {seen}." * unseen
        return Counted(column.name, label, counts, len(known) + unseen, remark, doubt)

    def _bell(self, column: Column, label: str) -> Bell:
        own = column.take(self.groups[label])
        squares = own.scatter(own)
        if not squares:
            raise InputError(
                f"{quoted(column.name)} has zero variance in class {quoted(label)} (it is always {own.number(0)}), "
                "so no normal curve fits it. List it under categorical, leave it out of the query, or add rows",
                "data",
            )
        divisor = divisor_for(len(own), self.settings.variance)
        return Bell(own.mean.as_decimal(), (squares / divisor).as_decimal(), own.total, divisor)


def from_counts(problem: Problem, counts: Mapping[str, ClassCounts]) -> Evidence:
    names = list({key_of(name): name for each in counts.values() for name in each.features}.values())
    if problem.query is None or isinstance(problem.query, str):
        raise InputError("query is missing: give {feature: value} for the row to predict", "query")
    given = {name: {label: _entry(each, name) for label, each in counts.items()} for name in names}
    columns = [
        Column(
            name, [value for entry in entries.values() for value in entry or ()], any(map(_is_bell, entries.values()))
        )
        for name, entries in given.items()
    ]
    query = Dataset((), tuple(columns), None, False).read_row(problem.query, "query", partial=True)
    declared = _declared(problem, names)
    features: list[Counted | Measured] = []
    for name, value in zip(names, query, strict=True):
        if isinstance(value, Number):
            features.append(
                Measured(name, value, {label: _given_bell(label, name, given[name][label]) for label in counts})
            )
        elif value is not None:
            features.append(_given_counts(counts, name, value, given[name], declared.get(name, [])))
    left_out = [name for name, value in zip(names, query, strict=True) if value is None]
    return Evidence({label: each.total for label, each in counts.items()}, features, left_out)


def _entry(summary: ClassCounts, name: str) -> dict[str, Number]:
    return summary.features.get(find(name, summary.features) or name, {})


def _is_bell(entry: Mapping[str, Any]) -> bool:
    return "mean" in entry and not entry.keys().isdisjoint(("variance", "std", "sd"))


def _given_bell(label: str, name: str, entry: Mapping[str, Number]) -> Bell:
    at = ("counts", label, "features", name)
    if not _is_bell(entry) or len(entry) != 2:
        raise InputError(f"class {quoted(label)} needs just a mean and a variance for {quoted(name)}", *at)
    kind, size = next(pair for pair in entry.items() if pair[0] != "mean")
    if size <= 0:
        cause = "so no normal curve fits it. Give a variance above 0, or leave the feature out of the query"
        raise InputError(f"{quoted(name)} has {kind} {size} in class {quoted(label)}, {cause}", *at, kind)
    return Bell(entry["mean"], size if kind == "variance" else size**2)


def _given_counts(
    classes: Mapping[str, ClassCounts],
    name: str,
    value: str,
    entries: Mapping[str, Mapping[str, Number]],
    more: list[str],
) -> Counted:
    known = _keys([value], more, *entries.values())
    counts, further, remark = {}, False, ""
    for label, entry in entries.items():
        at, whose = ("counts", label, "features", name), f"{quoted(name)} in class {quoted(label)}"
        if not entry or any(count.d != 1 or count < 0 for count in entry.values()):
            raise InputError(f"{whose} needs counts, which are whole numbers from 0 up", *at)
        rest = classes[label].total - sum(count.n for count in entry.values())
        if rest < 0:
            raise InputError(
                f"the counts of {whose} add up to {-rest} more than its total, {classes[label].total}", *at
            )
        unlisted = known - _keys(entry)
        further = further or (rest > 0 and not unlisted)
        if (spelt := find(value, entry)) is not None:
            counts[label] = entry[spelt].n
        elif rest and len(unlisted) > 1:
            raise InputError(
                f"the count of {quoted(value)} for {whose} is not given, and the others do not settle it", *at
            )
        else:
            counts[label] = rest
            remark = f"Where {value} is not listed, it takes what is left of the class's total." if rest else remark
    if further:
        values = plural(len(known) + 1, "value")
        remark = f"The counts of {column_name(name)} fall short of the totals, so it has one more: {values} in all."
    return Counted(name, value, counts, len(known) + further, remark)
