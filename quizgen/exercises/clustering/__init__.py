from quizgen.core import Message

TITLE = Message("Clustering and mixtures")
