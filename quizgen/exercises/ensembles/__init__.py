from quizgen.core import Message

TITLE = Message("Trees and boosting")
