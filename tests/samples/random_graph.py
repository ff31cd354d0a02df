def sample(random, size, words):
    return {"nodes": size, "k": 4, "p": 0.2, "seed": random.randrange(1000)}


def peer(input):
    import networkx as nx

    graph = nx.watts_strogatz_graph(input["nodes"], input["k"], input["p"], input["seed"])
    return [nx.average_clustering(graph), nx.average_shortest_path_length(graph) if nx.is_connected(graph) else None]
