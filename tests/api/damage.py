"""Seeded damage to sound inputs. FUZZ_ROUNDS=100 makes every test that uses it a hundred times as long."""

import os
from copy import deepcopy

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
_NUMBERS = [0, 1, -1, 2, 0.5, -0.5, 1e-100, 1e100, -1e100, 1e15, 10**9, 10**39, 0.1 + 0.2, "1/3", "sqrt(2)"]
_TEXTS = ["", " ", "0", "x", "1/0", "9^9^9^9", "9**9**9**9", "1e-999999999", "<b>&{}%s\\", "\0", "²", "٣", "(" * 150]
_OTHERS = [None, True, [], {}, [[]], [None], {"": 0}]
_PIECES = [*"()[]{}^*/+-~&|,:;.=<>'\"\\ \n\t019e", "**", "->", "::", "999999999", "\0", "√", "é"]


def places(value):
    """Every (container, key) inside a JSON value."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def garbled(text, random):
    for _ in range(random.randint(1, 3)):
        at = random.randint(0, len(text))
        text = text[:at] + random.choice([*_PIECES, "", text[at : at + 5] * 3]) + text[at + random.randint(0, 2) :]
    return text


def _changed(value, random):
    if random.random() < 0.15:
        return deepcopy(random.choice(_NUMBERS + _TEXTS + _OTHERS))
    if isinstance(value, str):
        return random.choice([garbled(value, random), garbled(value, random), random.choice(_TEXTS)])
    if isinstance(value, list) and value:
        return random.choice([value[:1], value[1:], value[::-1], value * 2, value[:1] * len(value)])
    if isinstance(value, dict) and value:
        return dict(random.sample(list(value.items()), len(value) - 1))
    return not value if isinstance(value, bool) else random.choice(_NUMBERS)


def damaged(document, random):
    """A copy with one or two changes. Each top-level field is as likely as another, however much it holds."""
    document = deepcopy(document)
    for _ in range(random.choice([1, 1, 2])):
        name = random.choice(list(document))
        container, key = random.choice([(document, name)] * 2 + list(places(document[name])))
        container[key] = _changed(container[key], random)
    return document
