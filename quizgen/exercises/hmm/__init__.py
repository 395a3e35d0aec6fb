from quizgen.core import Message

TITLE = Message("Hidden Markov models")
