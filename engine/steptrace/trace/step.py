"""Steps and results: immutable records of facts, which word and draw themselves only when they are shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, dataclass_transform

from pydantic import Field, TypeAdapter

from steptrace.maths.calculation import Calculation
from steptrace.trace.views.picture import Frame, Json

_UNWRITTEN = Annotated[Any, Field(exclude=True)]
if TYPE_CHECKING:
    type Context[T] = T
else:

    class Context:
        """A field that is there for wording and drawing, and stays out of the JSON. Pydantic never sees its type."""

        def __class_getitem__(cls, _: object) -> object:
            return _UNWRITTEN


type Working = Iterable[Calculation]
type Frames = Iterable[Frame]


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
