"""The steps of a truth table."""

from collections.abc import Sequence
from typing import Literal

from steptrace.algorithms.reasoning._logic.syntax import AND, ATOM, IFF, IMPLIES, NOT, OR, XOR, Tree, names, walk
from steptrace.algorithms.reasoning._logic.writing import brief, line
from steptrace.algorithms.reasoning.truth_table.work import Columns, rows_in
from steptrace.maths.calculation import calc
from steptrace.maths.number import number
from steptrace.maths.terms import term
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.table import Table, cell, column, row

Kind = Literal["tautology", "contingent", "contradiction"]
_MOST_ROWS, _MOST_FORMULAS = 32, 10
_LONGEST_HEAD = 16
_RULES = {
    NOT: "A negation flips every value.",
    AND: "A conjunction is true only where all its parts are.",
    OR: "A disjunction is false only where all its parts are false.",
    XOR: "An exclusive or is true where its two sides differ.",
    IMPLIES: "An implication is false only where its left side is true and its right side is false.",
    IFF: "A biconditional is true where its two sides agree.",
}


def spelt(assignment: dict[str, bool]) -> str:
    groups = {
        word: [name for name, value in assignment.items() if value == (word == "true")] for word in ("true", "false")
    }
    said = [f"{listed(group, 10)} {agree(len(group), 'is', 'are')} {word}" for word, group in groups.items() if group]
    return (", and " if len(assignment) > 2 else " and ").join(said)


def _where(rows: int) -> str:
    if not (count := rows.bit_count()):
        return "no row"
    return (
        f"{agree(count, 'row', 'rows')} {listed(each + 1 for each in rows_in(rows, 6))}"
        if count <= 6
        else f"{count:,} rows"
    )


def _table(
    name: str, columns: Columns, formulas: Sequence[Tree], *wanted: int, roles: Sequence[str] = ()
) -> tuple[Table, list[int]]:
    """A long table shows its first rows, and the first few of each wanted set."""
    shown = list(range(columns.size if columns.size <= _MOST_ROWS else 8))
    shown = sorted({*shown, *(each for rows in wanted for each in rows_in(rows, 6))})
    heads = [*columns.variables, *formulas]
    rows = [row(str(each + 1), [each + 1, *("FT"[columns.at(head, each)] for head in heads)]) for each in shown]
    note = f"{len(shown)} of the {columns.size:,} rows." * (len(shown) < columns.size)
    titles = ["row", *(brief(head, 44) for head in heads)]
    for place, role in enumerate(roles, len(titles) - len(roles)):
        titles[place] = f"{role}: {titles[place]}" if len(titles[place]) <= _LONGEST_HEAD else role
    return Table(name, "Truth table", f"The truth values of {listed(titles[1:])}.", titles, rows, note=note), shown


def _ids(shown: list[int], rows: int) -> list[str]:
    return [str(each + 1) for each in shown if rows >> each & 1]


class ListRows(Step):
    kind = "list-assignments"
    variables: list[str]
    rows: int
    formula: Context[Tree]
    premises: Context[list[Tree]]
    columns: Context[Columns]

    def title(self) -> str:
        return "List every assignment"

    def text(self) -> str:
        if not self.variables:
            return "There are no variables, so one row covers every case."
        return sentences(
            f"A formula's truth depends only on its variables, here {listed(self.variables)}. Each is true or false, so"
            f" {self.rows:,} rows cover every case.",
            self.formula.depth > 2
            and not self.premises
            and f"The main connective is {self.formula.op}, so its column comes last: work from the inside out.",
        )

    def working(self) -> Working:
        for place, premise in enumerate(self.premises[:20], 1):
            yield line(("premise", place), f"premise {place}", premise)
        yield line("formula", "conclusion" if self.premises else "formula", self.formula)
        yield calc("rows", "rows", term(2) ** len(self.variables), number(self.rows))

    def frames(self) -> Frames:
        yield _table("assignments", self.columns, ())[0].frame(
            f"The table has {plural(self.rows, 'row')}, from all true to all false."
        )


class FillColumn(Step):
    kind = "fill-column"
    column: int
    true_rows: int
    new_rule: Context[bool]
    """Whether it is the first column with this connective."""
    formula: Context[Tree]
    columns: Context[Columns]

    def title(self) -> str:
        return f"Work out {brief(self.formula, 60)}"

    def _rarer(self) -> tuple[str, int]:
        true = self.columns.of[self.formula]
        return ("true", true) if 2 * self.true_rows <= self.columns.size else ("false", self.columns.every ^ true)

    def _found(self) -> str:
        word, rows = self._rarer()
        return f"This one is {word} in {_where(rows)}." if rows else f"This one is never {word}."

    def text(self) -> str:
        left = self.formula.parts[0]
        if not self.new_rule:
            parts = listed([brief(part, 40) for part in self.formula.parts])
            columns = agree(len(self.formula.parts), "column", "columns")
            return f"Apply the same rule for {self.formula.op} to the {columns} of {parts}. {self._found()}"
        vacuous = self.columns.every ^ self.columns.of[left]
        return sentences(
            _RULES[self.formula.op],
            self._found(),
            self.formula.op == IMPLIES
            and bool(vacuous)
            and f"In {_where(vacuous)}, {brief(left)} is false, so the implication promises nothing"
            " and counts as true.",
        )

    def frames(self) -> Frames:
        operands = [part for part in dict.fromkeys(self.formula.parts) if part.parts][:_MOST_FORMULAS]
        rows = self._rarer()[1]
        table, shown = _table(f"column-{self.column}", self.columns, [*operands, self.formula], rows)
        last = len(table.columns) - 1
        yield table.frame(
            f"The column of {brief(self.formula)}. {self._found()}",
            current=[cell(id, last) for id in _ids(shown, rows)],
        )


class Classify(Step):
    kind = "classify"
    verdict: Kind
    models: int
    assignments: int
    """How many there are of the formula's own variables."""
    formula: Context[Tree]
    columns: Context[Columns]

    def title(self) -> str:
        return "Read the formula's column"

    def text(self) -> str:
        true = self.columns.of[self.formula]
        if self.verdict == "tautology":
            said = "The formula is true in every row, so no assignment can falsify it: it is a tautology."
        elif self.verdict == "contradiction":
            said = (
                "The formula is false in every row, so nothing satisfies it: it is a contradiction, and its negation is"
                " a tautology."
            )
        else:
            model, counter = rows_in(true, 1)[0], rows_in(self.columns.every ^ true, 1)[0]
            own = set(names(ATOM, self.formula))
            values = {name: value for name, value in self.columns.assignment(counter).items() if name in own}
            said = (
                f"The formula is true in row {model + 1}, so it can be satisfied. It is false in row {counter + 1},"
                f" where {spelt(values)}, so it is not a tautology. That makes it contingent."
            )
        repeats = self.columns.size // self.assignments
        return sentences(
            said,
            f"Of the {self.assignments:,} assignments to its variables, {self.models:,}"
            f" {agree(self.models, 'makes', 'make')} it true:"
            f" {agree(self.models, 'that is its only model', 'those are its models')}."
            * (self.verdict == "contingent"),
            repeats > 1 and f"Each assignment fills {repeats:,} rows, because the premises bring in more variables.",
        )

    def frames(self) -> Frames:
        own = set(walk(self.formula))
        formulas = [each for each in self.columns.of if each.parts and each in own][-_MOST_FORMULAS:]
        true = self.columns.of[self.formula]
        false = self.columns.every ^ true
        table, _ = _table("table", self.columns, formulas or [self.formula] * (self.formula.op != ATOM), true, false)
        said = f"The finished table. The formula is false in {_where(false)}."
        place = self.columns.variables.index(self.formula) + 1 if self.formula.op == ATOM else len(table.columns) - 1
        yield table.frame(said, current=[column(place)])


class CheckEntailment(Step):
    kind = "check-entailment"
    entailed: bool
    formula: Context[Tree]
    premises: Context[list[Tree]]
    allowed: Context[int]
    """The rows where every premise is true."""
    against: Context[int]
    columns: Context[Columns]

    def title(self) -> str:
        return "Check the rows where the premises hold"

    def text(self) -> str:
        rule = "The premises entail the conclusion if it is true wherever they all are, so no other row matters."
        if not self.allowed:
            return (
                f"{rule} There is no such row: the premises contradict each other. With no row to go wrong, they entail"
                " this conclusion and every other."
            )
        if self.entailed:
            return (
                f"{rule} They all hold in {_where(self.allowed)}, and there {brief(self.formula)} is true too. It is"
                " entailed."
            )
        first = rows_in(self.against, 1)[0]
        values = spelt(self.columns.assignment(first))
        return (
            f"{rule} They all hold in {_where(self.allowed)}. But the conclusion is false in row {first + 1}"
            f"{f', where {values}' * bool(values)}. That is a counterexample, so it is not entailed."
        )

    def frames(self) -> Frames:
        premises = self.premises[:_MOST_FORMULAS]
        roles = [*(f"premise {place}" for place, _ in enumerate(premises, 1)), "conclusion"]
        table, shown = _table(
            "entailment", self.columns, [*premises, self.formula], self.allowed, self.against, roles=roles
        )
        yield table.frame(
            f"The premises all hold in {_where(self.allowed)}. Among them, the conclusion fails in"
            f" {_where(self.against)}.",
            chosen=_ids(shown, self.allowed ^ self.against),
            current=_ids(shown, self.against),
            muted=_ids(shown, self.columns.every ^ self.allowed),
        )
