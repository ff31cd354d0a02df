"""Lists of numbers with ties, and the words of a trace."""

from random import Random

from tests.conformance.checks import assert_sound, every_step


def tied_lists(count=25):
    """One value, a constant list, and then short and long lists of tenths that often repeat."""
    random = Random(7)
    yield [4]
    yield [2.5] * 5
    for _ in range(count):
        size = random.choice((2, 3, 4, 5, 6, 7, 8, 9, 13, 40))
        yield [random.choice((1, 1, 1, 8)) * random.randint(-6, 12) / 10 for _ in range(size)]


def said(id, **input):
    """Everything that a sound trace says in words."""
    trace = assert_sound(id, input)
    steps = every_step(trace["steps"])
    lines = [each["text"] for step in steps for each in step["calculations"]]
    return " ".join([*(each["text"] for each in (*steps, *trace["conventions"])), *lines, trace["summary"]])
