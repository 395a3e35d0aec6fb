"""Exam practice and automatic marking for pattern recognition courses. The Python interface is `quizgen.api`."""
