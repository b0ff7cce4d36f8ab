"""For a course: exercises, homework and its marks, and a site that needs no server."""
