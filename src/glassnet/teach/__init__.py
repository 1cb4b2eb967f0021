"""Tools that show a learner the arithmetic, and say what went wrong."""
