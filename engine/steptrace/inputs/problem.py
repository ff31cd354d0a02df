"""What every algorithm's input is built on."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Self

from pydantic import Field

from steptrace.inputs.fields import Fields, Text

type Conventions = Iterator[tuple[str, str]]
"""Each choice that was made: its name, and a sentence."""


class StepWording(Fields):
    title: Text | None = Field(None, description="Replaces the step's title.")
    note: Annotated[str, Field(max_length=2000)] | None = Field(None, description="Follows the step's text.")


class Wording(Fields):
    """Your own words for the trace. They never change a number."""

    title: Text | None = Field(None, description="The title of the trace.")
    row: tuple[Text, Text] = Field(("row", "rows"), description='What a row is, as in ["day", "days"].')
    names: dict[str, Text] = Field(default_factory=dict, description="What to call each column.")
    symbols: dict[str, Annotated[str, Field(min_length=1, max_length=20)]] = Field(
        default_factory=dict, description='The symbol for an input, as in {"learning_rate": "α"}.'
    )
    steps: dict[str, StepWording] = Field(default_factory=dict, description="Words for each kind of step.")


class Problem(Fields):
    wording: Wording | None = Field(None, exclude_if=lambda wording: wording is None)

    def but(self, **changes: Any) -> Self:
        """This problem with some fields replaced by values that are already valid."""
        return self.model_construct(**{name: getattr(self, name) for name in type(self).model_fields} | changes)

    def changed(self, names: Iterable[str]) -> list[str]:
        """Those of the fields that are not at their defaults."""
        return [name for name in names if getattr(self, name) != type(self).model_fields[name].default]

    def reading(self) -> Conventions:
        """How the input was read."""
        yield from ()
