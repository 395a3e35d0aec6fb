from quizgen.core import Message

TITLE = Message("Support vector machines")
