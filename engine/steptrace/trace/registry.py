"""Finds algorithms by their file names, and imports one only when it is asked for."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from steptrace.errors import UnknownNameError, quoted, suggestion
from steptrace.trace.algorithm import Algorithm

FAMILIES = {
    "classifiers": "Classifiers",
    "trees": "Trees",
    "neural": "Neural networks",
    "evaluation": "Evaluation",
    "regression": "Regression and optimisation",
    "preparation": "Preparing data",
    "clustering": "Clustering and projection",
    "text": "Text",
    "networks": "Networks",
    "reasoning": "Search, logic and inference",
    "programs": "Programs",
}


@cache
def families() -> dict[str, str]:
    """Each id, with its family. `algorithms/trees/best_split` is `best-split`."""
    root = Path(__file__).parents[1] / "algorithms"
    return {
        path.stem.replace("_", "-"): family
        for family in FAMILIES
        for path in sorted((root / family).glob("[a-z]*"))
        if path.suffix == ".py" or (path / "__init__.py").exists()
    }


@cache
def algorithm(id: str) -> Algorithm[Any, Any]:
    if id not in families():
        hint = suggestion(id, families())
        raise UnknownNameError(f"there is no algorithm {quoted(id)}.{f' {hint}' if hint.endswith('?') else ''}")
    found: Algorithm[Any, Any] = import_module(
        f"steptrace.algorithms.{families()[id]}.{id.replace('-', '_')}"
    ).ALGORITHM
    return found
