"""What the three tree algorithms say about their conventions, and the slips that they share."""

from collections.abc import Sequence
from random import Random
from typing import Any

from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.trees._criteria import gain, weighted
from steptrace.algorithms.trees._measures import entropy
from steptrace.algorithms.trees._search import SplitSettings
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.problem import Conventions
from steptrace.maths.formula import original
from steptrace.maths.functions import V, mean
from steptrace.trace.exercise import Mistake

_CRITERIA = {
    "entropy": "A split's score is its information gain: the drop in entropy, in bits.",
    "gain-ratio": "A split's score is its information gain over its split information, thresholds included.",
    "gini": (
        "A split's score is the drop in Gini impurity. Books that list the weighted Gini pick the lowest: the same"
        " split."
    ),
    "variance": "A split's score is the drop in variance, which divides by n.",
    "std": "A split's score is the drop in standard deviation, which divides by n.",
}


def split_conventions(settings: SplitSettings, data: Dataset | None) -> Conventions:
    yield "criterion", _CRITERIA[settings.criterion]
    if data and data.target.numeric and not settings.regresses and len(data.classes) > 2:
        yield "target", 'The numbers in the target are taken as classes. "criterion": "variance" would predict a mean.'
    branches = "two branches" if settings.splits == "binary" else "a branch for each value"
    yield "splits", f"A categorical feature gets {branches}. A numeric one is cut at a midpoint, and ≤ goes left."
    yield "ties", "Between equal scores, the first feature in the table wins, and the lowest threshold."


def _unweighted(shares: Sequence[V], impurities: Sequence[V]) -> V:
    return mean(impurities)


SPLIT_MISTAKES: list[Mistake[Any]] = [
    Mistake(
        "ln-for-log2",
        "That uses ln. Entropy in bits takes log₂.",
        "measure-impurity",
        swaps={entropy: lambda shares, _: original(entropy)(shares, None)},
    ),
    Mistake(
        "children-not-weighted",
        "The branches were averaged as equals. Weight each by its share of the rows.",
        "try-feature",
        swaps={weighted: _unweighted},
    ),
    Mistake(
        "impurity-as-gain",
        "That is the impurity left after the split. The gain is how far it has dropped.",
        "try-feature",
        swaps={gain: lambda _, after: after},
    ),
]

_STORIES = [
    {"sky": ("clear", "cloudy", "wet"), "wind": ("calm", "windy"), "cycle": ("yes", "no")},
    {"income": ("low", "middle", "high"), "debts": ("some", "none"), "loan": ("granted", "refused")},
    {"cap": ("flat", "round", "conical"), "smell": ("faint", "strong"), "mushroom": ("edible", "toxic")},
]


def small_table(random: Random) -> dict[str, Any]:
    story = random.choice(_STORIES)
    return {"columns": list(story), "rows": [[random.choice(values) for values in story.values()] for _ in range(8)]}


EXAMS = table_of("""
    hours, sleep, result
    1, 7, fail; 2, 4, fail; 3, 8, fail; 6, 3, fail; 8, 4, fail
    5, 7, pass; 6, 8, pass; 7, 6, pass; 9, 7, pass
""")
