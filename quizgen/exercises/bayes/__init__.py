from quizgen.core import Message

TITLE = Message("Bayesian decisions")
