from quizgen.core import Message

TITLE = Message("Discriminant functions")
