from quizgen.core import Message

TITLE = Message("Dimensionality reduction")
