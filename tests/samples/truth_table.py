from tests.samples import IRIS, TEXTBOOK
from tests.samples._logic import chain, formula, typed


def sample(random, size, words):
    names = chain(words, 3 if size <= TEXTBOOK else 7 if size <= IRIS else 11)
    depth = 2 if size <= TEXTBOOK else 4
    claim, premise = (typed(random, formula(random, lambda _: random.choice(names), depth)) for _ in range(2))
    return {"formula": claim, "premises": [premise, " | ".join(names)]}
