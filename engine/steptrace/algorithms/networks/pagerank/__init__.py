"""PageRank: the share of time that a random surfer spends at each node."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.networks._checks import repeats, within
from steptrace.algorithms.networks._examples import edges_said, pairs_of
from steptrace.algorithms.networks._ranking import Rank, Scores, ranked, winners_said
from steptrace.algorithms.networks._wording import More, called
from steptrace.algorithms.networks.pagerank import settling, steps
from steptrace.algorithms.networks.pagerank.web import MOST_NODES, MOST_WORK, Links, Web, passed, spread, updated
from steptrace.inputs.problem import Conventions
from steptrace.maths.number import ONE, ratio
from steptrace.maths.words import plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Skipped, Steps, fold
from steptrace.trace.step import Record


class Result(Record):
    scores: Scores


def pagerank(problem: Links) -> Steps[Result]:
    web = Web(problem)
    if problem.iterations:
        work = problem.iterations * (web.size + sum(map(len, web.into.values())))
        within(work, MOST_WORK, "iterations × (nodes + links)", "iterations", ". Leave it out to get the fixed point")
    else:
        within(web.size, MOST_NODES, "the number of nodes", advice=" for the fixed point. Give a number of iterations")
    yield steps.ReadLinks(web.dead_ends, web)
    yield steps.Start(ratio(web.whole, web.size), web)
    scores = yield from fold(_iterations(web, problem.iterations), _skipped)
    if not problem.iterations:
        scores = web.fixed_point()
        yield settling.Solve(scores, web)
        yield settling.Check(scores, web)
    web.focus += ranked(scores, 8)
    yield Rank(leaders(scores), scores, "rank", settling.remark(web, scores), web.picture)
    return Result(scores)


def _iterations(web: Web, count: int | None) -> Steps[Scores]:
    """On the way to the fixed point, two are enough to show the rule."""
    ranks = web.start
    for iteration in range(1, (count or 2) + 1):
        old, ranks = ranks, web.update(ranks)
        yield steps.Iterate(iteration, old, ranks, web)
        if not count and ranks == old:
            break
    return ranks


def _skipped(run: Skipped) -> More:
    said = (
        f"Iterations {run.first.iteration} to {run.last.iteration} apply the same rule."
        f" {winners_said(run.last.new, 'rank after them')}"
    )
    return More.of(run, "iterations", said)


def conventions(problem: Links, result: Result) -> Conventions:
    graph, top = problem.graph, leaders(result.scores)[0]
    yield (
        "damping",
        (
            f"A link is followed with chance {problem.damping}. Some books give the chance of a jump,"
            f" {1 - problem.damping}, instead."
        ),
    )
    web, best = Web(problem), result.scores[top]
    yield (
        "total",
        (
            f"The ranks add up to 1. The form (1 − d) + d × Σ, with n times the start, gives {best * web.size:~} for"
            f" {called(top)}."
            if web.whole == 1
            else f"The ranks add up to n = {web.size}. As shares of 1, they give {best / web.size:~} for {called(top)}."
        ),
    )
    if web.dead_ends:
        leaked, jump = "", 1 - web.damping
        if jump and not problem.iterations:
            kept = jump / (jump + web.damping * web.stranded(result.scores) / web.whole)
            leaked = f", and {best * kept:~} for {called(top)}"
        yield (
            "dead ends",
            (
                "A dead end shares its rank among all the nodes, itself included. Books that let it leak away get a"
                " lower"
                f" total{leaked}."
            )
            if web.damping
            else "With no link followed, dead ends make no difference.",
        )
    if not graph.directed:
        yield "directed", "Each edge is a link in both directions."
    if repeats(graph):
        yield "repeats", "A repeated link counts each time, so it carries more of its source's rank."


def asks(problem: Links, result: Result) -> Iterator[Ask]:
    count, nodes = problem.iterations, ranked(result.scores)
    hint = "Divide each rank among the links that leave its node, add up what arrives, then apply the damping."
    if count != 1:
        first = Web(problem)
        node = leaders(first.update(first.start))[0]
        yield Ask(("iteration-1", node), f"What is the rank of {called(node)} after one iteration?", hint)
    when = f"after {plural(count, 'iteration')}" if count else "at the fixed point"
    for node in sorted(nodes[:2], key=problem.graph.nodes.index):
        yield Ask(
            ("result", "scores", node),
            f"What is the rank of {called(node)} {when}?",
            hint if count else "Write the update as an equation for each node, and use what the ranks add up to.",
            before="pass-rank" if count else "solve-fixed-point",
        )


def draft(random: Random) -> Draft:
    nodes, damping = "ABCD", random.choice((0.5, 0.6, 0.8))
    dead = random.choice("BCD-")
    edges = [
        [a, b] for a in nodes if a != dead for b in sorted(random.sample(nodes.replace(a, ""), random.randint(1, 2)))
    ]
    statement = (
        f"Four pages, A to D, have the links {edges_said(edges, ' → ')}. Start each at rank 1/4, and make two"
        f" iterations of PageRank, following a link with chance {damping}. A page with no links out shares its rank"
        " among all four."
    )
    return Draft(statement, {"nodes": list(nodes), "edges": edges, "damping": damping, "iterations": 2})


MISTAKES: list[Mistake[Links]] = [
    Mistake(
        "rank-not-divided",
        "That sends a node's whole rank down each of its links. Divide it by the number of links that leave the node.",
        "pass-rank",
        swaps={passed: lambda rank, weight, out: rank},
    ),
    Mistake(
        "no-damping",
        "That leaves out the random jump. Multiply what arrives by d, and add (1 − d)/n.",
        "pass-rank",
        {"damping": ONE},
    ),
    Mistake(
        "damping-swapped",
        "That takes d as the chance of a jump. It is the chance of following a link.",
        "pass-rank",
        lambda problem: {"damping": 1 - problem.damping},
    ),
    Mistake(
        "jump-not-shared",
        "That adds 1 − d to every node. The jump lands on one of n nodes, so add (1 − d)/n.",
        "pass-rank",
        swaps={updated: lambda damping, size, arriving: 1 - damping + damping * arriving},
    ),
    Mistake(
        "dead-end-leaks",
        "That loses the rank of the dead ends. Share it among all the nodes.",
        "pass-rank",
        swaps={spread: lambda stranded, size: stranded * 0},
    ),
    Mistake(
        "links-reversed",
        "That follows the links backwards. A node's rank comes from the nodes that link to it.",
        "read-links",
        lambda problem: {"edges": [(edge[1], edge[0], *edge[2:]) for edge in problem.edges]},
    ),
]

ALGORITHM = Algorithm(
    title="PageRank",
    summary="Ranks the nodes of a graph by the share of time that a random surfer, following links, spends at each.",
    formula="r(v) = (1 − d)/n + d Σ r(u)/out(u)",
    terms={
        "damping": "The chance d of following a link. Otherwise the surfer jumps to a random node.",
        "dead end": "A node with no link out.",
        "spider trap": "A group of nodes that link only to each other.",
        "fixed point": "Ranks that another iteration leaves unchanged.",
    },
    references=[
        (
            "Brin and Page, The anatomy of a large-scale hypertextual Web search engine, Computer Networks and ISDN"
            " Systems 30, 1998"
        ),
        "Leskovec, Rajaraman and Ullman, Mining of Massive Datasets, chapter 5",
    ],
    examples={
        "four-pages": {"edges": pairs_of("AB AC BC CA DC DB"), "damping": 0.8},
        "dead-end": {"edges": pairs_of("AB AC BC BD CA"), "damping": 0.8, "iterations": 2},
        "spider-trap": {"edges": pairs_of("AB BA BC CD DC"), "damping": 0.9},
        "no-damping": {"edges": pairs_of("AB BA AC CA"), "damping": 1},
        "from-one-each": {"edges": pairs_of("AB AC BC CA"), "damping": 0.5, "start": 1, "iterations": 2},
        "weighted": {
            "edges": [["home", "shop", 3], ["home", "help", 1], ["shop", "home", 1], ["help", "shop", 1]],
            "damping": 0.5,
        },
    },
    problem=Links,
    result=Result,
    work=pagerank,
    steps=[steps, settling, More, Rank],
    conclusion=lambda problem, result: winners_said(
        result.scores, "rank" + (f" after {plural(problem.iterations, 'iteration')}" if problem.iterations else "")
    ),
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: len(set(result.scores.values())) > 2),
)
