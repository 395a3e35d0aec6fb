"""Sitting a paper in the browser: what the mock exam and hosted exams share, and the site of `quizgen host`."""
