"""Reads a table into a Dataset, and keeps what the trace has to say about how."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from steptrace.errors import InputError, quoted
from steptrace.inputs.column import Column, is_missing, read_column
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.labels import find, require, without_accents
from steptrace.inputs.problem import Conventions
from steptrace.inputs.row_names import all_differ, is_id, names_rows
from steptrace.inputs.table import TableData
from steptrace.maths.words import listed, plural, rows_word


@dataclass(frozen=True)
class Needs:
    """What an algorithm asks of a table. The kinds are those of `read_column`."""

    features: str = "either"
    target: str | None = "lenient"
    keep_missing: bool = False
    used: Sequence[str] | None = None
    """The features in which a missing cell costs its row, if not all."""


@dataclass(frozen=True)
class Reading:
    dataset: Dataset
    """The rows that can be used."""
    whole: Dataset
    id: str | None
    guessed: bool
    unlabelled: list[int]
    """The rows of `whole` that lack only their target."""
    incomplete: list[int]
    notes: Sequence[str]
    unused: Sequence[str] = ()
    """The columns that are no features because they are empty, or are further ids."""

    def conventions(self, takes_query: bool = False) -> Conventions:
        for note in self.notes:
            yield "file", note
        data, whole = self.dataset, self.whole
        said = []
        if self.id is not None:
            column = f"Column {self.id}" if self.id else "The unnamed first column"
            said.append(f"{column} only names the {rows_word()}" + " (features can overrule that)" * self.guessed)
        for name in self.unused[:12]:
            said.append(f"Column {name or 1} is left out, as it is empty or only identifies the {rows_word()}")
        if data.outcome is not None:
            said.append(f"The target is {data.outcome}")
        for kind, numeric in (("Numeric", True), ("Categorical", False)):
            if names := [str(column) for column in data.features if column.numeric == numeric]:
                said.append(f"{kind} {'features' if len(names) > 1 else 'feature'}: {listed(names, 12)}")
        yield "table", ". ".join(said) + "."
        for each in (*whole.features, whole.outcome):
            if each is not None and not each.numeric:
                yield from _spellings(each)
        if self.incomplete:
            names = [whole.names[row] for row in self.incomplete]
            yield "missing", f"Left out for a missing cell: {rows_word(len(names))} {listed(names, len(names))}."
        if self.unlabelled:
            names = [whole.names[row] for row in self.unlabelled]
            left = f"Left out for having no {whole.target}: {rows_word(len(names))} {listed(names, len(names))}."
            offer = f' To predict one, give its name as the query, as in "query": "{names[0]}".'
            yield "no-target", left + offer * takes_query


def _spellings(column: Column) -> Conventions:
    if column.merged:
        pairs = [f"{listed(others)} as {label}" for label, others in column.merged.items()]
        yield "spellings", f"In {column}, spellings of one label are merged: {listed(pairs, 10)}."
    if not "".join(column.levels).isascii():
        alike: dict[str, list[str]] = {}
        for label in column.levels:
            alike.setdefault(without_accents(label), []).append(label)
        for labels in [labels for labels in alike.values() if len(labels) > 1][:10]:
            yield "accents", f"In {column}, {listed(labels)} differ only by an accent, and are kept apart."
    for label in [label for label in column.levels if label.endswith(".")][:10]:
        if bare := find(label[:-1], column.levels):
            yield (
                "full-stops",
                f"In {column}, {quoted(bare)} and {quoted(label)} are kept apart, though they look alike.",
            )


def _row_names(name: str, cells: Sequence[object], place: int) -> list[str]:
    names = [str(int(cell) if isinstance(cell, float) and cell % 1 == 0 else cell).strip() for cell in cells]
    read_column(name, cells, ("data", "rows", place), "labels")
    seen: set[str] = set()
    for row, (cell, label) in enumerate(zip(cells, names, strict=True)):
        if cell is None or not label or label in seen:
            cause = f"{quoted(label)} names an earlier row too" if label in seen else "the row has no name"
            raise InputError(f"row {row + 1}, column {quoted(name)}: {cause}", "data", "rows", row, place)
        seen.add(label)
    return names


def read(
    table: TableData,
    needs: Needs,
    target: str | None,
    features: Sequence[str] | None,
    id: str | None,
    categorical: Sequence[str],
    is_asked: Callable[[str, int], bool],
) -> Reading:
    """`is_asked(name, count)` says whether a query treats that column as one of so many features."""
    names = table.columns
    cells = dict(zip(names, zip(*table.rows, strict=True), strict=True))
    id = None if id is None else require(id, names, "column", "id")
    if needs.target:
        target = names[-1] if target is None else require(target, names, "column", "target")
    labelled = {require(name, names, "column", "categorical", i) for i, name in enumerate(categorical)}
    chosen = [name for name in names if name not in (target, id)]
    guessed = False
    if id is None and names[0] != target and names[0] not in labelled:
        first, others = names[0], [cells[name] for name in chosen[1:]]
        asked = is_asked(first, len(chosen)) if features is None else False
        guessed = not asked and names_rows(first, cells[first], others)
    if features is not None:
        chosen = [require(name, names, "column", "features", i) for i, name in enumerate(features)]
        guessed = guessed and names[0] not in chosen
        for index, name in enumerate(chosen):
            if name == target or name in chosen[:index]:
                cause = "is the target, so it cannot be a feature too" if name == target else "is listed twice"
                raise InputError(f"{quoted(name)} {cause}", "features", index)
    elif guessed:
        chosen = chosen[1:]
    id = names[0] if guessed else id
    unused = []
    if features is None:
        spare = [name for name in chosen if all(map(is_missing, cells[name])) or is_id(name, cells[name])]
        if 0 < len(spare) < len(chosen):
            unused = [name for name in spare if name not in labelled and not is_asked(name, len(chosen))]
            chosen = [name for name in chosen if name not in unused]
        if id is None and (id := next((name for name in unused if all_differ(cells[name])), None)) is not None:
            guessed = True
            unused.remove(id)
    if not chosen:
        raise InputError(f"the table has {plural(len(names), 'column')}, which leaves no feature", "data", "columns")

    def column(name: str, kind: str) -> Column:
        if name in labelled and kind == "numbers":
            raise InputError(f"{quoted(name)} is listed as categorical, but must be numeric here", "categorical")
        if name in labelled or (name in table.categorical and kind != "numbers"):
            kind = "labels"
        return read_column(name, cells[name], ("data", "rows", names.index(name)), kind)

    size = len(table.rows)
    rows = list(map(str, range(1, size + 1))) if id is None else _row_names(id, cells[id], names.index(id))
    outcome = column(target, needs.target) if needs.target and target is not None else None
    whole = Dataset(rows, tuple([column(name, needs.features) for name in chosen]), outcome, id is not None)
    used = [each for each in whole.features if needs.used is None or find(each.name, needs.used) is not None]
    incomplete = set() if needs.keep_missing else {row for each in used for row in _gaps(each)}
    unlabelled = [] if outcome is None else [row for row in _gaps(outcome) if row not in incomplete]
    dataset = whole
    if lost := incomplete.union(unlabelled):
        if len(lost) == size:
            worst = max((each for each in (*whole.features, outcome) if each), key=lambda each: len(_gaps(each)))
            cause = f"column {quoted(worst.name)} lacks {plural(len(_gaps(worst)), 'cell')}"
            raise InputError(f"every row has a missing cell, so none can be used: {cause}", "data", "rows")
        dataset = whole.take([row for row in range(size) if row not in lost])
    return Reading(dataset, whole, id, guessed, unlabelled, sorted(incomplete), table.notes, unused)


def _gaps(column: Column) -> list[int]:
    if column.plain or None not in column.cells:
        return []
    return [row for row, cell in enumerate(column.cells) if cell is None]
