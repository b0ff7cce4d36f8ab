"""Lessons: text files, and how they become slides on the live tree."""
