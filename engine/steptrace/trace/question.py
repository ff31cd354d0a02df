"""The JSON form of a checkpoint. Its key holds all that is needed to mark an answer with no server."""

from typing import Literal, NotRequired, TypedDict

Kind = Literal["number", "choice", "choices", "sequence"]
Answer = int | float | str | list[int | float | str]
"""A `number` is a number, or "undefined", "infinity" or "-infinity". A `choice` is one label ("tie", "true" and "none"
are labels), and `choices` a list of labels in any order. A `sequence` is a list of labels, or of numbers: a vector, or
a matrix row by row."""
Range = list[float]
"""The lowest and the highest value that count."""


class KnownMistake(TypedDict):
    """The answer that a usual slip gives."""

    name: str
    answer: Answer
    text: str
    range: NotRequired[Range]
    ranges: NotRequired[list[Range | None]]
    step: NotRequired[str]
    """The id of the step where the slip happens."""


class AnswerKey(TypedDict):
    answer: Answer
    range: Range | None
    """For a finite number; otherwise null."""
    ranges: NotRequired[list[Range | None]]
    """For a sequence that holds numbers: the range of each entry."""
    text: NotRequired[str]
    """The answer as a person would write it: "10/19 ≈ 0.526"."""
    explanation: str
    mistakes: list[KnownMistake]


class Question(TypedDict):
    id: str
    """A calculation's id, or a path such as result/posteriors/crowded."""
    before_step: str | None
    """The id of the step that gives the answer away, which may be a substep. With null, ask after the last step."""
    kind: Kind
    prompt: str
    options: list[str]
    """What to choose from, or to put in order. If there are none, the answer is typed."""
    hint: str
    key: AnswerKey
