"""Exam practice and automatic marking for pattern recognition courses. The Python interface is `quizgen.api`."""

import time

LOADED = time.time_ns()
"""Code that has changed on the disk since this moment may differ from the code that is running."""
