from tests.samples import IRIS, TEXTBOOK
from tests.samples._logic import chain


def sample(random, size, words):
    names = chain(words, 5 if size <= TEXTBOOK else 20 if size <= IRIS else 60)
    premises = [
        f"{names[place - 1]} & {random.choice(names[:place])} -> {names[place]}" for place in range(1, len(names))
    ]
    random.shuffle(premises)
    return {"premises": [names[0], *premises], "goal": names[-1]}
