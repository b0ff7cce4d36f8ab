"""The built-in methods. Each file has a method and its `KIND`, which `core.catalogue` lists."""
