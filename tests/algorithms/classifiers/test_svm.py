from random import Random

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

import steptrace
from steptrace.algorithms.common.examples import table_of
from tests.algorithms.classifiers.tables import crowded, exact, rescaled
from tests.conformance.checks import assert_sound, result_of, wording


def check_optimal(input, x, labels):
    """The Karush-Kuhn-Tucker conditions prove a solution, and a linear programme says whether a hard one exists."""
    result, c, kernel = result_of("svm", input), input.get("c"), input.get("kernel", "linear")
    (x,), y = rescaled(x, input.get("scale", "none")), np.where(labels == "a", 1, -1)
    gram = pairwise_kernels(
        x,
        metric=kernel,
        filter_params=True,
        degree=input.get("degree", 2),
        gamma=input.get("gamma", 1),
        coef0=input.get("constant", 1),
    )
    if kernel != "rbf":
        features = np.column_stack([x if kernel == "linear" else gram, np.ones(len(x))])
        parted = linprog(np.zeros(features.shape[1]), -y[:, None] * features, -np.ones(len(x)), bounds=(None, None))
        assert result["separable"] == (parted.status == 0)
    if result["b"] is None:
        assert c is None and result["separable"] is False
        return
    alphas = np.array(list(result["alphas"].values()))
    placed = y * (gram @ (alphas * y) + result["b"])
    assert alphas.min() >= 0 and alphas.max() <= (c or np.inf) and abs(alphas @ y) < 1e-9 * alphas.sum()
    assert (placed[alphas < (c or np.inf)] > 1 - 1e-6).all() and (placed[alphas > 0] < 1 + 1e-6).all()
    support = [int(name) - 1 for name in result["support_vectors"]]
    assert (placed[support] < 1 + 1e-6).all() and (np.delete(placed, support) > 1 + 1e-11).all()
    assert (2 / (result["margin"] or np.inf)) ** 2 == pytest.approx((alphas * y) @ gram @ (alphas * y), abs=1e-7)
    if kernel == "linear":
        assert result["w"] == pytest.approx((alphas * y) @ x, abs=1e-7)


def drawn(random, size):
    input, x, y = crowded(random, size, random.choice((1, 2, 2, 3)), step=random.choice((1, 1, 0.5, 0.1)))
    input |= {
        "c": random.choice((None, None, 0.01, 1, 100)),
        "scale": random.choice(("none", "none", "z-score", "min-max")),
        "query": x[-1].tolist(),
    }
    return (
        input
        | random.choice(
            ({}, {}, {"kernel": "polynomial", "constant": random.choice((0, 1))}, {"kernel": "rbf", "gamma": 2})
        ),
        x,
        y,
    )


def test_crowded_tables_are_solved_to_optimality():
    random = Random(0)
    for turn in range(40):
        input, x, y = drawn(random, random.choice((2, 4, 7, 12, 30)))
        check_optimal(input, x, y)
        if turn % 4 == 0:
            assert_sound("svm", input)


def test_a_large_table_is_exact_and_optimal():
    input, x, y = crowded(Random(3), 1500, 4, reach=60, step=0.1)
    check_optimal(input | {"c": 1}, x, y)
    assert all(exact(steptrace.run("svm", input | {"c": 1}, detail="answer").result["w"]))


@pytest.mark.parametrize(("other", "unique"), [("0, 1, a", False), ("0, -1, a", True)])
def test_it_says_when_the_multipliers_are_not_unique(other, unique):
    trace = assert_sound("svm", {"data": table_of(f"p, q, y; 0, 0, a; {other}; 2, 0, b; 2, 1, b")})
    assert trace["result"]["support_vectors"] == ["1", "2", "3", "4"]
    assert any("not unique" in step["text"] for step in trace["steps"]) != unique


def check_uniqueness(random):
    """The multipliers are unique if a linear programme cannot move them along a random direction."""
    input, x, labels = crowded(random, random.choice((4, 6, 9)), 2, reach=2)
    c = random.choice((0.1, 1, 50))
    trace = steptrace.run("svm", input | {"c": c})
    rows = [int(name) - 1 for name in trace.result["support_vectors"]]
    alphas = np.array([each["value"] for each in trace.result["alphas"].values()])[rows]
    sums = np.vstack([x.T, np.ones(len(x))])[:, rows] * np.where(labels == "a", 1, -1)[rows]
    bounds = [(c if str(row + 1) in trace.result["slacks"] else 0, c) for row in rows]
    way = np.array([random.random() for _ in rows])
    reach = sum(linprog(sign * way, A_eq=sums, b_eq=sums @ alphas, bounds=bounds).fun for sign in (1, -1))
    assert any("multipliers are not unique" in step.text for step in trace.steps) == (reach < -1e-7)


def test_what_it_says_of_uniqueness_is_true():
    random = Random(0)
    for _ in range(12):
        check_uniqueness(random)


def test_with_no_free_vector_b_is_the_middle_of_its_range():
    trace = assert_sound("svm", {"data": table_of("p, y; 3, 1; 1, -1"), "c": 0.1})
    (step,) = [step for step in trace["steps"] if step["kind"] == "choose-bias"]
    assert [step["facts"][name]["exact"] for name in ("low", "high", "b")] == ["-6/5", "2/5", "-2/5"]


@pytest.mark.parametrize(("row", "moved", "w"), [(1, True, ["1/2", "1/2"]), (6, False, ["2/3", "2/3"])])
def test_leaving_out_a_row_refits(row, moved, w):
    data = table_of("p, q, y; 2, 2, no; 1, 2, no; 0, 2, no; 2, 5, yes; 5, 2, yes; 5, 5, yes")
    trace = assert_sound("svm", {"data": data, "leave_out": row})
    assert trace["steps"][-1]["facts"]["moved"] == moved and exact(trace["result"]["w"]) == w


def test_three_classes_vote_as_in_scikit_learn():
    data = table_of("p, q, y; 0, 0, a; 1, 1, a; 5, 0, b; 6, 2, b; 1, 6, c; 3, 5, c")
    model = SVC(kernel="linear").fit([row[:2] for row in data["rows"]], [row[2] for row in data["rows"]])
    for query in ([1, 2], [4, 1], [2, 4]):
        assert (
            assert_sound("svm", {"data": data, "c": 1, "query": query})["result"]["prediction"]
            == model.predict([query])[0]
        )


@pytest.mark.parametrize(
    ("rows", "more", "words"),
    [
        ("5, a; 7, a", {}, "only the class"),
        ("5, a; 7, b", {"leave_out": 2}, "only one of class"),
        ("5, a; 7, b", {"kernel": "polynomial", "constant": -1}, "no dot product"),
    ],
)
def test_refusals(rows, more, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("svm", {"data": table_of(f"p, y; {rows}"), **more})


@pytest.mark.parametrize("degree", [2, 3, 4])
def test_a_query_keeps_its_side_where_huge_kernels_cancel(degree):
    rows = [[25, 8046000, 0], [22, 107000, 1], [57, 7804000, 0], [43, 5332000, 1], [51, 3345000, 0], [46, 8919000, 1]]
    rows += [[26, 3261000, 0], [36, 1543000, 1]]
    given = {"data": {"columns": ["age", "price", "y"], "rows": rows}, "kernel": "polynomial", "degree": degree}
    for *point, label in rows[:4]:
        assert result_of("svm", given | {"query": point})["score"] * (2 * label - 1) >= 1


def test_support_vectors_score_1_where_huge_kernels_cancel():
    rows = "0, 5572000, yes; 1, 2875000, no; 1, 2674000, yes; 0, 941000, yes; 0, 8394000, yes; 1, 1765000, no"
    trace = assert_sound("svm", {"data": table_of(f"a, b, y; {rows}"), "kernel": "polynomial"})
    lines = {each["id"]: each["value"].get("value") for step in trace["steps"] for each in step["calculations"]}
    support = trace["result"]["support_vectors"]
    assert [lines[f"row/{name}"] for name in support] == pytest.approx([1] * len(support))


def test_the_known_part_of_a_distant_row_keeps_its_digits():
    data = table_of("a, b, y; 6, -1.25, a; 0, 2, a; 8, 0.6, a; 9, 1.8, b")
    trace = assert_sound("svm", {"data": data, "kernel": "rbf", "c": 1})
    lines = {each["id"]: each["value"].get("value") for step in trace["steps"] for each in step["calculations"]}
    assert lines["known/2"] / np.exp(-81.04) == pytest.approx(-1)


@pytest.mark.parametrize(
    ("input", "said"),
    [
        (
            {"data": table_of("a, b, y; 0, 0, n; 10, 10, n; 0, 10, p; 10, 0, p"), "scale": "min-max"},
            "the point (5, 5), which scales to (0.5, 0.5), is both",
        ),
        (
            {"data": table_of("x, y; -2, n; -1, p; 1, n; -1, p"), "c": 0.5, "leave_out": 1},
            "the boundary stays, but the edges",
        ),
        ({"data": table_of("x, y; 0, n; 1, n; 3, p"), "leave_out": 2}, "Without it the boundary moves"),
        ({"data": table_of("a, b, y; 0, 0, n; 10, 10, p"), "kernel": "polynomial", "degree": 1}, "still flat"),
        ({"data": table_of("a, b, y; 6, -17, n; 9, 10, p"), "kernel": "rbf"}, "can look curved"),
    ],
)
def test_a_remark_is_true_of_its_data(input, said):
    assert said in wording("svm", input)


def test_a_kernel_value_too_small_to_keep_its_digits_is_0():
    data = table_of("a, b, y; 19, 3, A; -18, 14, B; 6, -17, C; 9, 10, C")
    assert_sound("svm", {"data": data, "c": 1, "kernel": "rbf", "query": [-9, 4]})
