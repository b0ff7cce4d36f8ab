"""What runs in the site's Web Worker. It executes students' code, so nothing else may import it."""
