"""Homework: a tree, a sheet and a link for each student, and the marks for what comes back."""

NOT_FOR_EXAMS = "A student can run the solver, so this is for practice and homework, not for exams."
