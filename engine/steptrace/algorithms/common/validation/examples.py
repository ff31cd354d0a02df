"""Small tables to validate models on, and drafts of more."""

from random import Random
from typing import Any

from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.validation.scoring import merit
from steptrace.algorithms.common.validation.trials import judged_on
from steptrace.trace.exercise import Mistake

STUDENTS = table_of("""
    hours, sleep, result
    7, 7, fail; 6, 6, pass; 5, 8, pass; 1, 5, fail; 7, 8, pass; 8, 9, pass
    9, 5, pass; 3, 4, fail; 4, 5, fail; 8, 7, pass; 2, 7, fail; 2, 3, fail
""")
SORTED_FRUIT = table_of("""
    weight, width, fruit
    110, 5.1, lime; 95, 4.8, lime; 120, 5.4, lime; 105, 5, lime; 90, 4.6, lime; 125, 5.2, lime
    150, 7.4, apple; 115, 7, apple; 170, 7.8, apple
""")
RENTS = table_of("area, rent; 3, 7; 8, 16; 5, 12; 1, 4; 7, 16; 2, 4; 6, 12; 4, 10")


def noisy_line(random: Random, size: int) -> dict[str, Any]:
    """Two classes along one feature, a few of them on the wrong side."""
    places = random.sample(range(1, 41), size)
    return {
        "columns": ["size", "class"],
        "rows": [[x, "A" if (x < 20) != (random.random() < 0.2) else "B"] for x in places],
    }


def scored_on_training(step: str) -> Mistake[Any]:
    return Mistake(
        "scored-on-training-rows",
        "That scores the model on the rows that it was trained on. Score it on the rows that were held out.",
        step,
        swaps={judged_on: lambda train, _: train},
    )


def wrong_direction(step: str) -> Mistake[Any]:
    return Mistake(
        "worst-taken",
        "That is the worst score. An error should be low, and any other score high.",
        step,
        swaps={merit: lambda score, metric: score if metric == "mse" else -score},
    )
