from tests.algorithms.clustering.tables import pairwise_size, points


def sample(random, size, words):
    linkage = random.choice(("single", "complete", "average", "ward"))
    return {"data": points(random, pairwise_size(size), words), "linkage": linkage, "k": 3}


def peer(input):
    from scipy.cluster.hierarchy import fcluster, linkage

    tree = linkage(input["data"]["rows"], input["linkage"])
    return [tree.tolist(), fcluster(tree, input["k"], "maxclust").tolist()]
