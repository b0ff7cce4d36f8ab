# h estimates the best product of edges from
# a node down to a leaf. A prefix such as
# (1, 0) names the node.
def heuristic(tree, prefix):
    edges = tree.probabilities(prefix)
    return max(edges)
