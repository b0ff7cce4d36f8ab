# Follow the likeliest edges down to a leaf.
# Is that ever too low? Press Audit.
def heuristic(tree, prefix):
    product = 1
    while len(prefix) < tree.depth:
        edges = tree.probabilities(prefix)
        best = max(edges)
        product *= best
        prefix = (*prefix, edges.index(best))
    return product
