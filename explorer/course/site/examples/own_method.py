from core import Method


# A* itself, for you to change.
class Mine(Method):
    name = "my search"
    heuristic = "h_nl:2"

    def solve(self, run):
        queue = run.queue()
        node = run.root
        run.visit(node)
        while not run.is_leaf(node):
            queue.add_children(node)
            node = queue.pop()
            run.visit(node)
        return run.finish(node)
