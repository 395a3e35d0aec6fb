"""Marking leaves out the replays that could tell it nothing, and gives the marks that running them all would."""

from random import Random

import pytest
from support import THREE_BOXES, posed

from quizgen.checks.students import SimulatedStudent, scored_steps, significant
from quizgen.marking import attempt
from quizgen.marking.replay import Replay
from quizgen.marking.transcript import transcribe


def scripts(question):
    """Two or three digits, with up to two slips; then each with its first part left out."""
    problem, rng = question.problem, Random(0)
    for digits, count in [(3, 0), (2, 0), (3, 1), (3, 2)]:
        places = rng.sample(scored_steps(problem, question.weights), count)
        slips = {p: lambda value, kind=problem.parts[p[0]].kind: kind.changed(value, rng) for p in places}
        answers = SimulatedStudent(problem, rng, significant(digits), 0, slips).answers(question.weights)
        yield from (answers, dict(list(answers.items())[1:]))


def gist(marks):
    return [part.cells for part in marks.parts.values()], [line.plain() for line in marks.feedback], marks.mistake


@pytest.mark.parametrize("exercise", ["bayes-risk", "perceptron", "kmeans", "gaussian-boundary"])
def test_fewer_replays_give_the_same_marks(exercise, monkeypatch):
    question, played, play = posed(exercise), [], Replay.play
    monkeypatch.setattr(Replay, "play", lambda *given, **named: played.append(1) or play(*given, **named))
    sparing, few = [gist(question.mark(answers, 3)) for answers in scripts(question)], len(played)

    played.clear()
    monkeypatch.setattr(Replay, "is_repeated_by", lambda *_: False)
    monkeypatch.setattr(attempt, "LOOKS", ())
    assert sparing == [gist(question.mark(answers, 3)) for answers in scripts(question)]
    assert few < len(played)


@pytest.mark.parametrize(("typed", "is_shared"), [("0.1104", True), ("0.110", False)])
def test_the_replay_in_full_is_its_own_once_an_entry_is_rounded(typed, is_shared):
    problem = posed("hmm-forward", THREE_BOXES).problem
    answers = {"alpha": f"0.1 0.16 0.28; 0.087 {typed} 0.0606; _ _ _"}
    script = attempt.Attempt(problem, transcribe(problem, answers, 3).transcript, 3)
    assert (script.written is script.in_full) == is_shared
    # (0.087·0.5 + 0.1104·0.3 + 0.0606·0.2)·0.5
    assert float(script.in_full.trace["alpha"][2][0]) == pytest.approx(0.04437)
