from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.classifiers.rules.problem import Rule, RuleList
from steptrace.algorithms.common.scatter import called, data_table, row_ids
from steptrace.inputs.dataset import Dataset, Row
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, total
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, listed, plural, rows, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table
from steptrace.trace.views.picture import Frame


@formula
def accuracy_of(right: V, size: int) -> V:
    return right / size


@dataclass(frozen=True, eq=False)
class Scene:
    data: Dataset
    rules: RuleList

    @cached_property
    def table(self) -> table.Table:
        return data_table(self.data, f"The known {rows_word()}.")

    def called(self, places: Sequence[int]) -> str:
        return called(self.data, places)

    def frame(self, said: str, right: Sequence[int], wrong: Sequence[int]) -> Frame:
        good, bad = (row_ids(self.data, [row for row in each if row < table.MOST_ROWS]) for each in (right, wrong))
        return self.table.frame(said, chosen=good, rejected=bad)


class CheckRule(Step):
    kind = "check-rule"
    number: int
    """From 1; the default comes after the last rule."""
    matched: int
    correct: int
    rule: Context[Rule | None]
    right: Context[Sequence[int]]
    wrong: Context[Sequence[int]]
    taken: Context[int]
    """The rows that meet it, but met an earlier rule first."""
    scene: Context[Scene]

    def title(self) -> str:
        return f"Check rule {self.number}: {self.rule}" if self.rule else "Give the rest the default"

    def _reach(self) -> str:
        everyone = self.scene.called(sorted([*self.right, *self.wrong]))
        if self.rule is None:
            return f"No rule matches {everyone}, so the default, {spoken(self.scene.rules.default)}, applies."
        if self.matched:
            return f"This one decides {rows(self.matched)}: {everyone}."
        return f"This one decides none of the known {rows_word()}, so the table cannot say whether it is right."

    def text(self) -> str:
        scene, default = self.scene, self.scene.rules.default
        if self.rule is None and default is None:
            return (
                f"No rule matches {scene.called(self.wrong)}, and there is no default, so"
                f" {agree(self.matched, 'it gets no answer and counts', 'they get no answer and count')} as wrong."
            )
        unknown = self.rule and [
            value
            for each in self.rule.conditions
            for value in (each.value if isinstance(each.value, tuple) else [each.value])
            if isinstance(value, str) and value not in scene.data.features[each.place].levels
        ]
        return sentences(
            self.number == 1 and "The rules are tried in order, and the first that matches decides.",
            self._reach(),
            bool(self.matched)
            and (
                f"It is right on {self.correct}, and wrong on {scene.called(self.wrong)}."
                if self.wrong
                else f"It is right {'every time' if self.matched > 1 else 'there'}."
            ),
            bool(self.taken) and f"It also fits {rows(self.taken)} that an earlier rule has already decided.",
            bool(unknown) and f"The table never has the value {listed(unknown or (), 3, 'or')}: check the spelling.",
            self.rule is not None
            and self.rule.then not in scene.data.classes
            and f"No known {rows_word(1)} has the class {spoken(self.rule.then)}.",
        )

    def working(self) -> Working:
        if self.matched:
            yield calc(("rule", self.number, "accuracy"), "share right", term(self.correct) / self.matched)

    def frames(self) -> Frames:
        yield self.scene.frame(
            f"The {rows_word()} decided here are marked: {self.correct} right and {len(self.wrong)} wrong.",
            self.right,
            self.wrong,
        )


class CheckRules(Step):
    kind = "check-rules"
    rules: int

    def title(self) -> str:
        return "Check each rule"

    def text(self) -> str:
        return (
            f"The {self.rules} rules are tried in order on the known {rows_word()}, and the first that matches decides."
        )


class FindAccuracy(Step):
    kind = "find-accuracy"
    accuracy: Number
    checks: Context[Sequence[CheckRule]]
    learnt: Context[bool]
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the accuracy"

    def text(self) -> str:
        right, size = sum(check.correct for check in self.checks), len(self.scene.data)
        return sentences(
            f"Together the rules get {right} of {rows(size)} right, which is {self.accuracy:%}.",
            (
                f"They were chosen to suit these very {rows_word()}, so expect less on new ones."
                if self.learnt
                else right == size
                and f"They fit all that is known, which does not prove them right on new {rows_word()}."
            ),
        )

    def working(self) -> Working:
        right = named("right", total([term(check.correct) for check in self.checks]))
        yield calc(
            "accuracy", "accuracy", accuracy_of(right, len(self.scene.data)), self.accuracy, expand=len(self.checks) > 1
        )

    def frames(self) -> Frames:
        wrong = [row for check in self.checks for row in check.wrong]
        yield self.scene.frame(f"The table, with {plural(len(wrong), 'error')} marked.", (), wrong)


class ApplyRules(Step):
    kind = "apply-rules"
    predictions: tuple[str | None, ...]
    queries: Context[Sequence[Row]]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Apply the rules to the {agree(len(self.queries), 'query', 'queries')}"

    def _why(self, query: Row) -> str:
        rules = self.scene.rules
        found = list(rules.matching(query))
        if not found:
            return "meets no rule, " + (
                "and with no default it gets no answer"
                if rules.default is None
                else f"so it gets the default, {spoken(rules.default)}"
            )
        rule = rules.rules[found[0]]
        values = listed(
            dict.fromkeys(f"{self.scene.data.features[each.place]} = {query[each.place]}" for each in rule.conditions),
            3,
        )
        rival = next((place for place in found if rules.rules[place].then != rule.then), None)
        return f"has {values} and meets rule {found[0] + 1}, so it gets {spoken(rule.then)}" + (
            "" if rival is None else f" (rule {rival + 1} disagrees, but comes later)"
        )

    def text(self) -> str:
        told = [
            f"{f'Query {place}' if len(self.queries) > 1 else 'The query'} {self._why(query)}."
            for place, query in enumerate(self.queries[:5], 1)
        ]
        return sentences(
            "Go down the list until a rule matches.", *told, len(self.queries) > 5 and "The others go the same way."
        )

    def frames(self) -> Frames:
        rules, data = self.scene.rules, self.scene.data
        places = sorted({each.place for rule in rules.rules for each in rule.conditions})[: table.MOST_COLUMNS - 3]
        lines = [
            table.row(
                str(i),
                [
                    i + 1,
                    *("?" if query[place] is None else query[place] for place in places),
                    next((f"rule {place + 1}" for place in rules.matching(query)), "no rule"),
                    answer or "no answer",
                ],
            )
            for i, (query, answer) in enumerate(zip(self.queries[: table.MOST_ROWS], self.predictions, strict=False))
        ]
        said, more = "Each query, the rule that decides it, and its answer.", len(self.queries) - len(lines)
        yield table.Table(
            "queries",
            "The queries",
            said,
            ["query", *(data.features[place] for place in places), "decided by", data.target],
            lines,
            note=table.and_more(more),
        ).frame(said)
