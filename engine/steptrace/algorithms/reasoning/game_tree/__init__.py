"""Minimax and alpha-beta pruning."""

from collections.abc import Iterator
from random import Random
from typing import Any

from steptrace.algorithms.reasoning.game_tree import steps
from steptrace.algorithms.reasoning.game_tree.pictures import Window
from steptrace.algorithms.reasoning.game_tree.problem import Position, Problem, Result
from steptrace.algorithms.reasoning.game_tree.work import game_tree, inherited
from steptrace.inputs.problem import Conventions
from steptrace.maths.number import INFINITY
from steptrace.maths.words import agree, listed
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import answer


def _pruned(result: Result) -> str:
    return f"{agree(len(result.pruned), 'leaf', 'leaves')} {listed(result.pruned, 10)}" if result.pruned else "nothing"


def conclusion(problem: Problem, result: Result) -> str:
    said = f"The game is worth {result.value}, and {problem.root.player} should play move {result.move}."
    return said + f" Alpha-beta prunes {_pruned(result)}." * (problem.pruning != "none")


def conventions(problem: Problem, result: Result) -> Conventions:
    yield (
        "order",
        (
            "Moves are tried from left to right, and of equal moves the first is chosen. Moves and leaves are numbered"
            " from 1, and positions lettered level by level."
        ),
    )
    if problem.pruning != "none":
        used, unused = ("α > β", "α ≥ β") if problem.strict else ("α ≥ β", "α > β")
        other = answer(game_tree(problem.but(strict=not problem.strict)))
        yield (
            "strict",
            f"A cut is made when {used}."
            + f" Cutting when {unused} would prune {_pruned(other)}." * (other.pruned != result.pruned),
        )
        yield "bounds", "A position that is cut passes up the best value that it has seen (fail-soft), and not α or β."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    root = problem.root
    yield Ask(
        ("result", "value"),
        "What is the value of the root?",
        "Work up from the leaves, taking turns between the largest and the smallest.",
        before="begin",
    )
    if len(result.best_moves) == 1:
        yield Ask(
            ("result", "move"),
            f"Which move should {root.player} play, counting from 1 on the left?",
            "Find the child that gave the root its value.",
            before="choose-move",
        )
    if result.pruned and len(root.leaves) <= 20:
        options = [str(place) for place in root.leaves]
        yield Ask(
            ("result", "pruned"),
            "Which leaves are pruned, counting from 1 on the left?",
            "After each value, compare α with β.",
            options,
            unordered=True,
            before="begin",
        )


def _parents_own(window: Window, parent: Position) -> Window:
    alpha, beta = window.alpha_from is parent, window.beta_from is parent
    return Window(
        window.alpha if alpha else -INFINITY,
        window.beta if beta else INFINITY,
        parent if alpha else None,
        parent if beta else None,
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "players-swapped",
        "That has the wrong player at the root, so every level is the wrong way round.",
        "update",
        lambda problem: {"first": "min" if problem.first == "max" else "max"},
    ),
    Mistake(
        "equal-bounds",
        "That treats α = β the other way. Check whether the rule here is α ≥ β or α > β.",
        "cut",
        lambda problem: {"strict": not problem.strict},
    ),
    Mistake(
        "deep-cut-missed",
        "That uses only the parent's own bound. α and β are both handed down, through every level.",
        "cut",
        swaps={inherited: _parents_own},
    ),
]


def draft(random: Random) -> Draft:
    def grown(widths: tuple[int, ...]) -> Any:
        return [grown(widths[1:]) for _ in range(widths[0])] if widths else random.randint(1, 12)

    tree = grown(random.choice(((3, 3), (3, 3), (2, 2, 2), (3, 2, 2))))
    return Draft(
        f"In the game tree {tree}, each list is a position and each number a leaf. MAX moves first. Run alpha-beta from"
        " left to right, cutting when α ≥ β.",
        {"tree": tree},
    )


ALGORITHM = Algorithm(
    title="Minimax and alpha-beta",
    summary="Finds the best move in a two-player game, and prunes the branches that cannot change it.",
    formula="v = max v(child) for MAX, min v(child) for MIN; cut when α ≥ β",
    terms={
        "minimax value": "What a position is worth to MAX if both sides play their best.",
        "α": "The most that MAX can already be sure of, on the path from the root.",
        "β": "The least that MIN can already hold MAX to, on the path from the root.",
        "cut": "Skipping a position's remaining moves, because a player above it will not let the game get there.",
    },
    references=["Knuth and Moore, An analysis of alpha-beta pruning, Artificial Intelligence 6(4), 1975"],
    examples={
        "two-moves-deep": {"tree": [[6, 4, 9], [3, 8, 7], [10, 5, 7]]},
        "plain-minimax": {"tree": [[6, 4, 9], [3, 8, 7], [10, 5, 7]], "pruning": "none"},
        "equal-bounds": {"tree": [[5, 7], [5, 1]]},
        "deep-cut": {"tree": [[6, 8], [[[4, 9], [7, 8]], [9, 2]]]},
    },
    problem=Problem,
    result=Result,
    work=game_tree,
    steps=[steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: len(result.pruned) >= 2 and len(result.best_moves) == 1),
)
