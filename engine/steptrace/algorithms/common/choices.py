"""Inputs that imply a method, that exclude each other, or that come in pairs."""

from collections.abc import Mapping
from typing import Any

from steptrace.errors import InputError
from steptrace.inputs.problem import Problem


def implied(given: Any, field: str, by: Mapping[str, str]) -> Any:
    """A raw input that leaves `field` out takes it from the first of the inputs `by` that it holds."""
    if isinstance(given, dict):
        for name, choice in by.items():
            if given.get(name) is not None:
                return {field: choice, **given}
    return given


def check_either(problem: Problem, first: str, second: str, said: str = "") -> None:
    """Exactly one of two inputs is given. `said` names them where their bare names would not do."""
    lacking = getattr(problem, first) is None
    if lacking == (getattr(problem, second) is None):
        raise InputError(f"give either {said or f'{first} or {second}'}", first if lacking else second)


def check_summary(problem: Problem, names: tuple[str, str], method: str, *methods: str) -> None:
    """A summary has both its halves or neither, and serves only some methods."""
    given = [name for name in names if getattr(problem, name) is not None]
    if given and method not in methods:
        raise InputError(f"{given[0]} is for the {' or '.join(methods)} method, but the method is {method}", given[0])
    if len(given) == 1:
        lacking = names[given[0] == names[0]]
        raise InputError(f"{lacking} is missing: give both {names[0]} and {names[1]}, or neither", lacking)
