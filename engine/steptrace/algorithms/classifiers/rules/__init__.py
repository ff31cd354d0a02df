"""Classifying by a list of if-then rules, given or learnt."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.classifiers.rules import learning, steps
from steptrace.algorithms.classifiers.rules.problem import Problem, Result, Settings, holds
from steptrace.algorithms.classifiers.rules.work import classify_by_rules, fit
from steptrace.algorithms.common.examples import LIBRARY_DAYS, table_of
from steptrace.algorithms.common.winners import leaders
from steptrace.inputs.problem import Conventions
from steptrace.maths.formula import original
from steptrace.maths.words import agree, column_name, listed, rows_word, sentences, spoken
from steptrace.trace.algorithm import Algorithm, Learner
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conclusion(problem: Problem, result: Result) -> str:
    answers = ["no answer" if each is None else spoken(each) for each in result.predictions]
    return sentences(
        problem.rules is None and f"The best single feature is {column_name(result.rules[0].conditions[0].feature)}.",
        f"The rules have accuracy {result.accuracy:=}.".replace("accuracy = ", "accuracy "),
        bool(answers) and f"The {agree(len(answers), 'query gets', 'queries get')} {listed(answers, 10)}.",
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    yield "order", "The first rule that matches decides."
    if problem.rules is None:
        yield "learning", "The rule is learnt by OneR. A numeric feature gets one cut, and ties go to what comes first."
    chosen = ", the commonest class" * (problem.default is None)
    yield (
        "default",
        (
            f"With no default, a {rows_word(1)} that meets no rule gets no answer."
            if result.default is None
            else f"Where no rule matches, the answer is {spoken(result.default)}{chosen}."
        ),
    )


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    if problem.rules is None:
        feature = result.rules[0].conditions[0].feature
        yield Ask(
            ("errors", feature),
            f"How many errors does the best rule on {column_name(feature)} make?",
            "Give each value its commonest class.",
        )
    yield Ask(
        "accuracy", f"What is the accuracy on the known {rows_word()}?", "Only the first rule that matches counts."
    )
    for place, answer in enumerate(result.predictions[:3]):
        if answer is not None:
            options = list(dict.fromkeys([*problem.dataset.classes[:12], answer]))
            yield Ask(
                ("result", "predictions", place),
                f"Which class does query {place + 1} get?",
                "Go down the rules in order.",
                options,
                before="apply-rules",
            )


def draft(random: Random) -> Draft:
    mark, absences = random.choice((50, 60, 70)), random.choice((3, 4, 5))
    marks = [mark, *random.sample([each for each in range(35, 95, 5) if each != mark], 7)]
    rows = [
        [each, random.randint(0, 7), "pass" if each + random.randint(-15, 15) >= mark else "fail"] for each in marks
    ]
    rules = [
        {"feature": "absences", "op": ">", "value": absences, "then": "fail"},
        {"feature": "mark", "op": ">=", "value": mark, "then": "pass"},
    ]
    queries = random.sample([[mark, absences], [mark + 15, absences + 2]], 2)
    asked = ", and ".join(f"query {place} has mark {a} and {b} absences" for place, (a, b) in enumerate(queries, 1))
    return Draft(
        f"Rule 1: if absences > {absences} then fail. Rule 2: if mark ≥ {mark} then pass. Otherwise fail. The first"
        f" match decides. Find the accuracy on the table, and classify the queries: {asked}.",
        {
            "data": {"columns": ["mark", "absences", "result"], "rows": rows},
            "rules": rules,
            "default": "fail",
            "queries": queries,
        },
    )


_BLURRED = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "last-match",
        "A later rule was allowed to overrule an earlier one. The first match decides.",
        "apply-rules",
        lambda problem: {"rules": problem.rules[::-1]} if problem.rules else None,
    ),
    Mistake(
        "boundary-value",
        "A value equal to the limit went the wrong way: ≥ and ≤ take it in, and > and < do not.",
        "check-rule",
        swaps={holds: lambda cell, op, value: original(holds)(cell, _BLURRED.get(op, str(op)), value)},
    ),
    Mistake(
        "error-rate",
        "That is the share that is wrong. Accuracy is the share that is right.",
        "find-accuracy",
        swaps={steps.accuracy_of: lambda right, size: 1 - right / size},
    ),
    Mistake(
        "most-errors",
        "That uses the feature with the most errors. Keep the one with the fewest.",
        "choose-feature",
        swaps={learning.fewest: leaders},
    ),
]
_LOANS = table_of(
    "income, debt, job, loan; 52, 5, steady, grant; 30, 2, steady, grant; 61, 40, steady, refuse; 24, 9, casual,"
    " refuse; 45, 12, casual, grant; 35, 8, steady, refuse"
)

ALGORITHM = Algorithm(
    title="Rule-based classification",
    summary="Checks a list of if-then rules on known rows and applies it, or learns the best rule on one feature.",
    formula="accuracy = rows right/all rows",
    terms={
        "rule": "If some conditions hold, then a class.",
        "default": "The class for a row that meets no rule.",
        "OneR": "Learning one rule for each feature, and keeping the one with the fewest errors.",
    },
    references=[
        "Holte, Very simple classification rules perform well on most commonly used datasets, Machine Learning 11, 1993"
    ],
    examples={
        "first-match-wins": {
            "data": _LOANS,
            "rules": [
                {"feature": "debt", "op": ">", "value": 30, "then": "refuse"},
                {"feature": "income", "op": ">=", "value": 45, "then": "grant"},
                {
                    "all": [{"feature": "job", "value": "steady"}, {"feature": "debt", "op": "<", "value": 10}],
                    "then": "grant",
                },
            ],
            "default": "refuse",
            "queries": [[70, 35, "steady"], [45, 20, "casual"], [28, 15, "steady"]],
        },
        "learn-one-rule": {"data": LIBRARY_DAYS, "queries": [["weekday", "no exam", "dry"]]},
        "learn-a-cut": {"data": _LOANS, "queries": [[40, 6, "casual"]]},
    },
    problem=Problem,
    result=Result,
    work=classify_by_rules,
    steps=[learning, steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks, MISTAKES, draft, lambda problem, result: 0.5 < result.accuracy.f < 1 and len(problem.dataset.classes) == 2
    ),
    learner=Learner(Settings, fit, numeric=lambda _: False),
)
