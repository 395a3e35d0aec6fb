from quizgen.core import Message

TITLE = Message("Concepts")
