from collections import Counter
from dataclasses import dataclass

from steptrace.algorithms.classifiers._linear import check_size
from steptrace.algorithms.classifiers.rules.learning import ChooseFeature, TryFeature, TryFeatures, branches_of, fewest
from steptrace.algorithms.classifiers.rules.problem import (
    MOST_CLASSES,
    MOST_RULES,
    MOST_TESTS,
    Problem,
    Result,
    Rule,
    RuleList,
    Settings,
    read_rules,
)
from steptrace.algorithms.classifiers.rules.steps import (
    ApplyRules,
    CheckRule,
    CheckRules,
    FindAccuracy,
    Scene,
    accuracy_of,
)
from steptrace.algorithms.common.winners import leaders
from steptrace.errors import InputError, quoted
from steptrace.inputs.dataset import Dataset, Row
from steptrace.inputs.labels import find
from steptrace.limits import COLUMNS
from steptrace.maths.number import ONE, ZERO, Number, number
from steptrace.trace.algorithm import Model
from steptrace.trace.flow import Steps, each, section

_OPEN = 6
"""Up to this many features or rules, each has a step at the top level."""


def one_rule(data: Dataset) -> Steps[list[Rule]]:
    check_size(data, MOST_CLASSES, COLUMNS, fewest=1)
    tries = {
        column.name: TryFeature(column.name, sum(branch.errors for branch in branches), branches, data)
        for place, column in enumerate(data.features)
        if (branches := branches_of(data, place))
    }
    if not tries:
        raise InputError(
            f"every feature has more than {MOST_RULES} categories, the limit for a learnt rule", "features"
        )
    yield from tries.values() if len(tries) <= _OPEN else section(each(*tries.values()), TryFeatures(len(tries)))
    errors = {name: tried.errors for name, tried in tries.items()}
    best = fewest(errors)[0]
    yield ChooseFeature(best, errors, data)
    return [branch.rule for branch in tries[best].branches]


def checks_of(scene: Scene) -> list[CheckRule]:
    data, labels, checks = scene.data, scene.data.labels, []
    waiting = set(range(len(data)))
    for place, rule in enumerate([*scene.rules.rules, None], 1):
        fitting = list(range(len(data)))
        for condition in rule.conditions if rule else ():
            fitting = condition.keep(data.features[condition.place], fitting)
        own, answer = [row for row in fitting if row in waiting], rule.then if rule else scene.rules.default
        waiting.difference_update(own)
        right, wrong = [row for row in own if labels[row] == answer], [row for row in own if labels[row] != answer]
        if rule or own:
            checks.append(
                CheckRule(
                    place, len(own), len(right), rule, right, wrong, len(fitting) - len(own) if rule else 0, scene
                )
            )
    return checks


def rule_list(settings: Settings, data: Dataset) -> Steps[FindAccuracy]:
    default = settings.default and (find(settings.default, data.classes) or settings.default)
    if settings.rules is None:
        rules = yield from one_rule(data)
        default = default or leaders(Counter(data.labels))[0]
    else:
        rules = read_rules(settings.rules, data)
        tests = sum(
            len(test.value) if isinstance(test.value, tuple) and data.features[test.place].numeric else 1
            for rule in rules
            for test in rule.conditions
        )
        if tests * len(data) > MOST_TESTS:
            raise InputError(
                f"{tests} comparisons on {len(data):,} rows are past the limit of {MOST_TESTS:,} in all", "rules"
            )
    scene = Scene(data, RuleList(rules, default))
    checks = checks_of(scene)
    yield from (
        checks if len(rules) <= (_OPEN if settings.rules else 1) else section(each(*checks), CheckRules(len(rules)))
    )
    found = FindAccuracy(
        accuracy_of(number(sum(check.correct for check in checks)), len(data)), checks, settings.rules is None, scene
    )
    yield found
    return found


def _check_complete(rules: RuleList, query: Row, place: int) -> None:
    """A query may leave out what the rules never need to ask."""
    for rule in rules.rules[: next(rules.matching(query), len(rules.rules))]:
        lacking = [test for test in rule.conditions if query[test.place] is None]
        if lacking and (
            len(lacking) == len(rule.conditions)
            or RuleList([Rule.of([test for test in rule.conditions if test not in lacking], rule.then)], None).answer(
                query
            )
        ):
            raise InputError(
                f"query {place + 1} has no value for {quoted(lacking[0].feature)}, which the rules test",
                "queries",
                place,
            )


def classify_by_rules(problem: Problem) -> Steps[Result]:
    given = problem.queries or [problem.table.whole.names[row] for row in problem.table.unlabelled[:200]]
    queries = [problem.row_of(query, "queries", place, partial=True) for place, query in enumerate(given)]
    found = yield from rule_list(problem, problem.dataset)
    rules = found.scene.rules
    for place, query in enumerate(queries):
        _check_complete(rules, query, place)
    predictions = tuple(map(rules.answer, queries))
    if queries:
        yield ApplyRules(predictions, queries, found.scene)
    return Result(tuple(rules.rules), rules.default, found.accuracy, predictions)


@dataclass(frozen=True)
class Fitted:
    found: FindAccuracy

    def predict(self, row: Row) -> str:
        """With no match and no default, it has to go on, and gives the commonest class."""
        return self.found.scene.rules.answer(row) or leaders(Counter(self.found.scene.data.labels))[0]

    def score(self, row: Row, label: str) -> Number:
        """The class's share of the training rows that the same rule decided."""
        scene = self.found.scene
        deciding = next(scene.rules.matching(row), len(scene.rules.rules)) + 1
        known = [
            scene.data.labels[i]
            for check in self.found.checks
            if check.number == deciding
            for i in (*check.right, *check.wrong)
        ]
        return number(known.count(label)) / len(known) if known else ONE if label == self.predict(row) else ZERO


def fit(settings: Settings, data: Dataset) -> Steps[Model]:
    return Fitted((yield from rule_list(settings, data)))
