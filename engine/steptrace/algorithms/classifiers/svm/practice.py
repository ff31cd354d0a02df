from collections.abc import Iterator
from random import Random

from steptrace.algorithms.classifiers._margin import ASK_MARGIN, MARGIN_MISTAKES, ask_class
from steptrace.algorithms.classifiers.svm.machine import signed
from steptrace.algorithms.classifiers.svm.problem import Problem, Result
from steptrace.algorithms.common.hyperplane import margin_width
from steptrace.maths.words import rows_word
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    data = problem.dataset
    if result.b is None and not result.pairs:
        yield Ask(
            ("result", "separable"),
            "Can a boundary separate the two classes?",
            "Join up the points of each class, and see whether the shapes meet.",
            before="not-separable",
        )
    if result.b is not None:
        if len(data) <= 12:
            hint = "Look for the widest empty strip between the classes. Count all that lie on its edges or inside it."
            yield Ask(
                ("result", "support_vectors"),
                f"Which {rows_word()} are support vectors?",
                hint,
                data.names,
                unordered=True,
                before="pick-support-vectors",
            )
        yield Ask("b", "What is b?", "A support vector on an edge scores exactly +1 or −1.")
        for place, column in enumerate(data.features[:2] if result.w else ()):
            yield Ask(
                ("result", "w", place),
                f"What is the weight of {column}?",
                "Add up αyx over the support vectors.",
                before="build-boundary",
            )
    if result.margin is not None:
        yield ASK_MARGIN
    if result.prediction is not None or result.tied:
        yield ask_class(data.classes, "vote" if result.pairs else "classify-query")


MISTAKES: list[Mistake[Problem]] = [
    *MARGIN_MISTAKES,
    Mistake(
        "root-left-out",
        "That divides by ‖w‖². Take its root first.",
        "find-margin",
        swaps={margin_width: lambda length: 2 / length**2},
    ),
    Mistake(
        "labels-left-out",
        "The support vectors were added without their signs. Multiply each by α and by its y.",
        "build-boundary",
        swaps={signed: lambda alpha, _: alpha},
    ),
    Mistake(
        "hard-margin-used",
        "That is the hard margin. Here no α may pass C.",
        "pick-support-vectors",
        lambda problem: None if problem.c is None else {"c": None},
    ),
]


def draft(random: Random) -> Draft:
    p, q = random.choice(((1, 1), (1, -1), (1, 2), (2, 1), (2, -1), (1, 0), (0, 1)))
    middle = 3 * (p + q) + random.randint(-1, 1)
    places = [(x, y, p * x + q * y - middle) for x in range(7) for y in range(7)]
    rows = [
        [x, y, sign] for sign in (1, -1) for x, y, _ in random.sample([at for at in places if at[2] * sign >= 1], 3)
    ]
    query = random.choice([[x, y] for x, y, _ in places if [x, y, 1] not in rows and [x, y, -1] not in rows])
    return Draft(
        "Plot the points and find the hard-margin SVM: its support vectors, w, b and margin. Then classify the point"
        f" ({query[0]}, {query[1]}).",
        {"data": {"columns": ["x1", "x2", "y"], "rows": rows}, "query": query},
    )


def suits(problem: Problem, result: Result) -> bool:
    if result.w is None or result.b is None or result.alphas is None:
        return False
    pleasant = all(each.d in (1, 2, 3, 4, 5) for each in (*result.w, result.b))
    return pleasant and result.prediction is not None and all(result.alphas[name] for name in result.support_vectors)


PRACTICE = Practice(asks, MISTAKES, draft, suits)
