"""Lists of classes, one for each row."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from steptrace import limits
from steptrace.inputs.fields import Label
from steptrace.inputs.labels import key_of

_TRUTHS = {"false": "0", "true": "1"}


def _filled(label: str) -> str:
    if not label:
        raise ValueError("the class is empty")
    return label


Labels = Annotated[list[Annotated[Label, AfterValidator(_filled)]], Field(min_length=1, max_length=limits.ROWS)]


def spelt_alike(labels: Sequence[str]) -> list[str]:
    """Each label in its first spelling. Among 0s and 1s, false and true are 0 and 1."""
    keys = [key_of(label) for label in labels]
    if set(keys) <= {*_TRUTHS, *_TRUTHS.values()}:
        keys = [_TRUTHS.get(key, key) for key in keys]
    first: dict[str, str] = {}
    return [first.setdefault(key, label) for key, label in zip(keys, labels, strict=True)]
