"""The options of every way in."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from steptrace.inputs.fields import Fields, between
from steptrace.inputs.problem import Wording
from steptrace.maths.style import Style

ALL_MATH = ("latex", "mathml", "expression")


def _listed(value: Any) -> Any:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


class Options(Fields):
    detail: Literal["full", "outline", "answer"] = Field(
        "full", description="outline leaves out substeps, and answer all steps."
    )
    decimals: Annotated[int, between(0, 12)] = Field(3, description="Decimal places of rounded numbers.")
    math: Annotated[tuple[Literal["latex", "mathml", "expression"], ...], BeforeValidator(_listed)] = Field(
        ("latex",), description="What each calculation holds beside its text."
    )

    def style(self, wording: Wording | None) -> Style:
        notations = ("latex" in self.math, "mathml" in self.math, "expression" in self.math)
        if wording is None:
            return Style(self.decimals, *notations)
        return Style(self.decimals, *notations, wording.row, wording.names, wording.symbols)
