"""The `quizgen` command."""
