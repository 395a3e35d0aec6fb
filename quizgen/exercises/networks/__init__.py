from quizgen.core import Message

TITLE = Message("Neural networks")
