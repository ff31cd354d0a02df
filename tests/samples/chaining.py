from tests.samples import resolution


def sample(random, size, words):
    argument = resolution.sample(random, size, words)
    fact, *rules = argument["premises"]
    return {
        "facts": [fact],
        "rules": rules,
        "goal": argument["goal"],
        "direction": random.choice(["forward", "backward"]),
    }
