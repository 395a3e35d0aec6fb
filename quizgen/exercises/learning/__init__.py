from quizgen.core import Message

TITLE = Message("Learning and generalisation")
