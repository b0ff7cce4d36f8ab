"""The built-in search methods, one to a file. `core.catalogue` names them."""
