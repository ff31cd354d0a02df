"""Random formulas, as nested tuples and as text, and their truth by the definitions."""

from itertools import product
from operator import and_, eq, le, ne, not_, or_

OPERATORS = {"not": not_, "and": and_, "or": or_, "xor": ne, "implies": le, "iff": eq, "=": eq}
SPELLINGS = {
    "not": ["~", "!", "not ", "¬", "NOT "],
    "and": ["&", "and", "∧", "&&", "^", "/\\"],
    "or": ["|", "or", "∨", "||", "\\/", "v"],
    "xor": ["xor", "⊕"],
    "implies": ["->", "=>", "→", "implies", "==>"],
    "iff": ["<->", "↔", "<=>", "iff"],
    "forall": ["forall ", "∀"],
    "exists": ["exists ", "∃"],
}


def name(word):
    return word.capitalize() if word.isalpha() else '"{}"'.format(word.replace('"', "'"))


def formula(random, atom, depth, scope=(), variables=""):
    """`atom(scope)` gives a leaf. Quantifiers bind the letters of `variables`."""
    if depth == 0 or random.random() < 0.15:
        return atom(scope)
    op = random.choice(
        ["not", "and", "or", "xor", "implies", "implies", "iff", *["forall", "exists"] * 3 * bool(variables)]
    )
    if op in ("forall", "exists"):
        variable = random.choice(variables)
        return op, variable, formula(random, atom, depth - 1, (*scope, variable), variables)
    return op, *(formula(random, atom, depth - 1, scope, variables) for _ in range(1 if op == "not" else 2))


def typed(random, tree):
    if isinstance(tree, str):
        return tree
    op, *parts = tree
    if op not in SPELLINGS:
        parts = [typed(random, part) for part in parts]
        return f"({' = '.join(parts)})" if op == "=" else f"{op}({', '.join(parts)})"
    sign = random.choice(SPELLINGS[op])
    if op in ("forall", "exists"):
        return f"({sign}{parts[0]}{random.choice(['', '.'])} {typed(random, parts[1])})"
    return (
        sign + typed(random, parts[0])
        if op == "not"
        else f"({f' {sign} '.join(typed(random, part) for part in parts)})"
    )


def chain(words, length):
    """Distinct names, as many as are asked for."""
    return [name(words[place % len(words)] + str(place // len(words) or "")) for place in range(length)]


def first_order_formula(random, depth):
    """Over P(·), R(·, ·), a constant A, a function f and equality."""

    def atom(scope):
        a, b = (random.choice([*scope, *scope, "A", ("f", random.choice([*scope, "A"]))]) for _ in range(2))
        return random.choice([("P", a), ("P", b), ("R", a, b), ("R", a, b), ("=", a, b)])

    return formula(random, atom, depth, variables="xy")


def value(tree, meaning, domain=()):
    """By the definitions. `meaning` has a value for each name, and a table for each one that takes arguments."""
    if isinstance(tree, str):
        return meaning[tree]
    op, *parts = tree
    if op in ("forall", "exists"):
        cases = (value(parts[1], {**meaning, parts[0]: each}, domain) for each in domain)
        return all(cases) if op == "forall" else any(cases)
    values = tuple(value(part, meaning, domain) for part in parts)
    return OPERATORS[op](*values) if op in OPERATORS else meaning[op][values]


def assignments(names):
    return [dict(zip(names, values, strict=True)) for values in product([True, False], repeat=len(names))]
