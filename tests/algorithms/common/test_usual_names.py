"""The playground searches summaries and terms, so they hold the names that people know."""

import pytest

from steptrace.trace.registry import algorithm

NAMES = {
    "backpropagation": ["MLP", "multilayer perceptron"],
    "bayes-net": ["variable elimination"],
    "bayes-rule": ["Bayes' theorem"],
    "chaining": ["modus ponens"],
    "cluster-quality": ["silhouette"],
    "cnn-shapes": ["CNN"],
    "convolution": ["CNN"],
    "cross-validation": ["LOOCV"],
    "data-split": ["SMOTE", "oversampling"],
    "decision-tree": ["ID3", "C4.5", "CART"],
    "encode": ["one-hot"],
    "forward-pass": ["MLP", "multilayer perceptron"],
    "game-tree": ["minimax"],
    "gaussian-mixture": ["EM", "GMM"],
    "gradient-descent": ["SGD"],
    "graph-search": ["Dijkstra", "BFS", "DFS", "A*"],
    "hierarchical": ["dendrogram"],
    "k-means": ["elbow"],
    "k-medoids": ["PAM"],
    "knn": ["k-NN", "KNN"],
    "lasso": ["elastic net"],
    "linear-regression": ["OLS", "least squares"],
    "resolution": ["CNF"],
    "roc": ["AUC"],
    "scale": ["normalisation", "standardisation"],
    "svm": ["SVM"],
    "tf-idf": ["bag of words"],
    "tokenise": ["stemming", "lemmatisation"],
    "topic-model": ["latent Dirichlet allocation"],
    "unification": ["MGU"],
}


@pytest.mark.parametrize("id", NAMES)
def test_an_algorithm_says_its_usual_names(id):
    found = algorithm(id)
    said = " ".join([found.summary, *found.terms, *found.terms.values()])
    assert [name for name in NAMES[id] if name not in said] == []
