"""Which options a student picked, by their text: the letters differ from one variant to the next."""

from collections.abc import Mapping
from typing import Any

from quizgen.answers.discrete import Choice, Subset
from quizgen.grading.marker import MarkedQuestion
from quizgen.grading.results import Option
from quizgen.marking.transcript import transcribe


def options_of(marked: MarkedQuestion, digits: int) -> dict[str, list[Option]]:
    """For each part that is one choice, or one "all that apply"."""
    found = {}
    for part in marked.question.parts:
        kind, name = part.kind.member if isinstance(part.kind, Subset) else part.kind, part.name
        if isinstance(kind, Choice) and not part.axes:
            right = _letters(marked, {name: marked.question.key[name]}, digits)
            written = {name: marked.entered.answers[name]} if name in marked.entered.answers else {}
            picked = right if marked.entered.parts[name].is_ticked else _letters(marked, written, digits)
            is_accepted = bool(marked.marks and marked.marks.parts[name].worst == "correct")
            found[name] = [
                Option(text.markdown(), letter in picked, letter in right, is_accepted and letter in picked - right)
                for letter, text in kind.options.items()
            ]
    return found


def _letters(marked: MarkedQuestion, answer: Mapping[str, Any], digits: int) -> set[str]:
    values = [entry.value for entry in transcribe(marked.question.problem, answer, digits).transcript.entries.values()]
    return {letter for value in values for letter in ([value] if isinstance(value, str) else value)}
