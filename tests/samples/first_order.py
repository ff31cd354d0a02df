from itertools import pairwise

from tests.samples import IRIS, TEXTBOOK
from tests.samples._logic import chain


def sample(random, size, words):
    relation, constant, *kinds = chain(words, 4 if size <= TEXTBOOK else 8 if size <= IRIS else 20)
    premises = [f"forall x. {a}(x) -> exists y. {b}(y) & {relation}(x, y) & x != y" for a, b in pairwise(kinds)]
    claim = f"{random.choice(['forall', 'exists'])} x. {kinds[-1]}(x)"
    return {"premises": [*premises, f"{kinds[0]}({constant})"], "formula": claim}
