"""Lists of numbers with ties, and the words of a trace."""

from random import Random

from tests.conformance.checks import words_of


def tied_lists(count=25):
    """One value, a constant list, and then short and long lists of tenths that often repeat."""
    random = Random(7)
    yield [4]
    yield [2.5] * 5
    for _ in range(count):
        size = random.choice((2, 3, 4, 5, 6, 7, 8, 9, 13, 40))
        yield [random.choice((1, 1, 1, 8)) * random.randint(-6, 12) / 10 for _ in range(size)]


def said(id, **input):
    return words_of(id, input)
