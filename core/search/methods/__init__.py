"""The search methods, one to a file, and the heuristics. `core.catalogue` names them."""
