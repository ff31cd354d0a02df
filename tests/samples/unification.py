from tests.samples import IRIS, TEXTBOOK
from tests.samples._logic import chain


def sample(random, size, words):
    head, function, *constants = chain(words, 6)
    count = 3 if size <= TEXTBOOK else 15 if size <= IRIS else 60
    values = [random.choice([random.choice(constants), f"{function}(x{place + 1})"]) for place in range(count)]
    return {
        "left": f"{head}({', '.join(f'x{place}' for place in range(count))})",
        "right": f"{head}({', '.join(values)})",
    }
