from tests.samples import IRIS, TEXTBOOK
from tests.samples.graph_search import names


def sample(random, size, words):
    variables, nodes = names(5 if size <= TEXTBOOK else 20 if size <= IRIS else 100, words[2:]), []
    for place, name in enumerate(variables):
        parents = random.sample(variables[max(0, place - 3) : place], min(place, random.randint(1, 2)))
        tenths = [random.randint(1, 9) for _ in range(2 ** len(parents))]
        table = [[n / 10, (10 - n) / 10] for n in tenths]
        nodes.append({"name": name, "parents": parents, "values": words[:2], "table": table})
    return {"nodes": nodes, "query": variables[0], "evidence": {variables[-1]: words[0], variables[-2]: words[1]}}
