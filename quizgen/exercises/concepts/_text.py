"""What the questions that are only text have in common."""

from quizgen.core import InputError, Message

QUESTION = Message("The text of the question")


def require_text(given: object, *names: str) -> None:
    """Raise `InputError` for the first blank among the texts and lists of texts with these `names`."""
    for name in names:
        value = getattr(given, name)
        is_list = isinstance(value, tuple) and len(value) > 1
        for number, item in enumerate(value if isinstance(value, tuple) else [value], 1):
            if not item.strip():
                raise InputError(Message("this text is blank"), name, *([f"[{number}]"] if is_list else []))
