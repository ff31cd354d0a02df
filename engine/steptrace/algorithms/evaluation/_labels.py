"""Lists of classes, one for each row."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

from pydantic import AfterValidator, Field

from steptrace import limits
from steptrace.inputs.fields import Label
from steptrace.inputs.labels import key_of


def _filled(label: str) -> str:
    if not label:
        raise ValueError("the class is empty")
    return label


Labels: TypeAlias = Annotated[
    list[Annotated[Label, AfterValidator(_filled)]], Field(min_length=1, max_length=limits.ROWS)
]


def spelt_alike(labels: Sequence[str]) -> list[str]:
    """Each label in its first spelling."""
    first: dict[str, str] = {}
    return [first.setdefault(key_of(label), label) for label in labels]
