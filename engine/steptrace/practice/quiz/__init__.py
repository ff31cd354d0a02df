"""Quiz files of fresh problems, for Moodle, Canvas and Anki."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from steptrace.practice.quiz.anki import anki
from steptrace.practice.quiz.items import Card
from steptrace.practice.quiz.moodle import moodle
from steptrace.practice.quiz.qti import qti


class Format(NamedTuple):
    suffix: str
    write: Callable[[str, Sequence[Card]], bytes]
    """From the quiz's title and its questions."""


FORMATS = {"moodle": Format(".xml", moodle), "qti": Format(".zip", qti), "anki": Format(".apkg", anki)}
