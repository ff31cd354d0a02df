"""Steps and results: immutable records of facts, which word and draw themselves only when they are shown."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, TypeAlias, TypeVar, dataclass_transform

from pydantic import Field, GetPydanticSchema, TypeAdapter
from pydantic_core import core_schema

from steptrace.maths.calculation import Calculation
from steptrace.trace.views.picture import Frame, Json

T = TypeVar("T")
Context: TypeAlias = Annotated[T, GetPydanticSchema(lambda *_: core_schema.any_schema()), Field(exclude=True)]
"""A field that is there for wording and drawing, and stays out of the JSON."""
Working: TypeAlias = Iterable[Calculation]
Frames: TypeAlias = Iterable[Frame]


@dataclass_transform(frozen_default=True, eq_default=False)
class Record:
    """A frozen dataclass, typed for JSON by pydantic. Building one checks nothing, and so costs next to nothing."""

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or " "
        dataclass(frozen=True, eq=False)(cls)

    def facts(self) -> Json:
        kind: type = type(self)
        facts: Json = adapter(kind).serializer.to_python(self, mode="json", warnings="error")
        return facts


@cache
def adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


class Step(Record):
    kind: ClassVar[str]

    def title(self) -> str:
        raise NotImplementedError

    def text(self) -> str:
        """What is done, why, and what came of it for this data. Complete without the picture."""
        raise NotImplementedError

    def working(self) -> Working:
        return ()

    def frames(self) -> Frames:
        """Called after the generator has ended, so a scene may by now hold all that will ever be drawn."""
        return ()

    def notable(self) -> bool:
        """Whether a `fold` should keep this repeat."""
        return False
