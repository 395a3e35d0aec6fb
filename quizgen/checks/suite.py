"""The checks that every exercise must pass, on each of many seeds."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from random import Random

from quizgen.answers import numbers
from quizgen.answers.tables import as_text
from quizgen.checks.hinting import hint_faults, hinted_steps
from quizgen.checks.printing import printing_faults
from quizgen.checks.students import is_alternative, scored_steps, typed_answers
from quizgen.core.givens import given_numbers, plain_given
from quizgen.core.options import choices
from quizgen.errors import InputError, KeyMismatchError
from quizgen.marking.policy import Policy
from quizgen.papers import bank
from quizgen.papers.bank import Source
from quizgen.papers.catalogue import Catalogue, blaming
from quizgen.papers.drawing import hidden_mistakes
from quizgen.papers.paper import Paper, Slot
from quizgen.papers.question import Question, restore
from quizgen.papers.variants import make_question
from quizgen.papers.verification import require_whole_key, verify
from quizgen.parallel import Workers
from quizgen.render.documents import views

MOST_STEPS = 60
LARGEST_DRAWN = 10_000
LARGEST_DRAWN_DENOMINATOR = 1000
PLAIN_CHANGE = 0.25
"""Where terms cancel, honest rounding can reach a smaller one. The fairness benchmark counts how often."""
TYPESET_SEEDS = (0, 1, 2)
"""These seeds, and each bank problem's, go all the way to PDF, figures included."""


@dataclass(frozen=True)
class Report:
    exercise: str
    problems: int
    keys: int
    """How many different keys the problems had."""
    has_twin: bool
    faults: tuple[str, ...]


@dataclass
class _Trial:
    faults: list[str] = field(default_factory=list)
    key: str = ""
    hidden: list[str] = field(default_factory=list)


def check_exercise(name: str, seeds: int, catalogue: Catalogue = Catalogue(), workers: Workers = Workers()) -> Report:
    """Check each of the exercise's bank problems, then `seeds` drawn ones: half with its defaults, half without."""
    exercise, banked = catalogue.exercise(name), bank.select(catalogue, name)
    cases = [(source, 0, True) for source in banked]
    for seed in range(seeds if exercise.draw or banked else 0):
        source = Source(name, _options(catalogue, name, seed)) if exercise.draw else banked[seed % len(banked)]
        cases.append((source, seed, seed in TYPESET_SEEDS))
    trials = list(workers.map(partial(_trial, catalogue), cases, name))
    faults = [fault for trial in trials for fault in trial.faults]
    drawn = [trial for trial, (source, _, _) in zip(trials, cases, strict=True) if source.given is None and trial.key]
    faults += [] if exercise.passages else _variety_faults(drawn)
    faults += _hiding_faults(drawn)
    if not cases:
        faults.append("there is nothing to check: the exercise has no `draw` and no bank problem")
    keys = len({trial.key for trial in trials} - {""})
    return Report(name, len(cases), keys, exercise.twin is not None, tuple(faults))


def _options(catalogue: Catalogue, name: str, seed: int) -> dict[str, object]:
    rng = Random(f"options/{seed}")
    return {
        option: rng.choice(values) for option, values in choices(catalogue.exercise(name).options).items() if seed % 2
    }


def _variety_faults(drawn: Sequence[_Trial]) -> Iterator[str]:
    keys = Counter(trial.key for trial in drawn)
    if len(drawn) >= 10 and (max(keys.values()) > len(drawn) / 2 or len(keys) < min(len(drawn) / 4, 8)):
        yield f"variants do not differ: {len(drawn)} draws have {len(keys)} keys"


def _hiding_faults(drawn: Sequence[_Trial]) -> Iterator[str]:
    for name, count in Counter(name for trial in drawn for name in trial.hidden).items():
        if count > 1 + len(drawn) / 20:
            yield f"the mistake {name} gives the key, or the same as another mistake, in {count} of {len(drawn)} draws"


def _trial(catalogue: Catalogue, case: tuple[Source, int, bool]) -> _Trial:
    source, seed, is_typeset = case
    trial, rng, where = _Trial(), Random(f"check/{seed}"), source.id or f"seed {seed}, options {dict(source.options)}"
    try:
        question = make_question(Slot((source,)), source, catalogue, rng)
        problem = question.problem
        where += "" if source.given else f", given {plain_given(problem.given)}"
        with blaming(problem.exercise.source):
            require_whole_key(problem)
            verify(problem)
            trial.key = json.dumps(question.key)
            trial.faults += _marking_faults(question, rng)
            trial.faults += _storage_faults(question, catalogue)
            if source.given is None:
                trial.faults += _number_faults(question)
                trial.hidden = [mistake.name for mistake in hidden_mistakes(problem)]
            trial.faults += printing_faults(question, catalogue, typeset=is_typeset)
            trial.faults += _hint_faults(question, catalogue, rng)
    except (InputError, KeyMismatchError) as error:
        trial.faults.append(str(error))
    trial.faults = [f"{fault} ({where})" for fault in trial.faults]
    return trial


def _marking_faults(question: Question, rng: Random) -> Iterator[str]:
    if question.is_marked_by_hand:
        return
    problem, policy = question.problem, Policy()
    everything = Question(problem, dict.fromkeys(problem.parts, Fraction(1)), Fraction(1))
    for form, answers in (("cells", everything.key), ("text", {n: as_text(a) for n, a in everything.key.items()})):
        marks = everything.mark(answers, policy.digits)
        if lost := [name for name, part in marks.parts.items() if part.worst != "correct"]:
            yield f"the key, typed as {form}, is not marked correct: {lost[0]} = {answers[lost[0]]}"
    for name, answer in everything.key.items():
        if (
            name in everything.calculated
            and rng.random() < 0.3
            and everything.mark({name: answer}, policy.digits).parts[name].worst != "correct"
        ):
            yield f"the key of {name} is not marked correct when it is the only answer"
    steps = dict(problem.sketch.steps)
    place = rng.choice(scored_steps(problem, question.calculated))
    steps[place] = problem.parts[place[0]].kind.changed(steps[place], rng, PLAIN_CHANGE)
    if not is_alternative(problem, place, steps[place]):
        answers = typed_answers(problem, steps, question.calculated)
        if question.mark(answers, policy.digits).score(question.calculated, policy) == sum(
            question.calculated.values()
        ):
            yield f"a changed entry at {place} loses no marks: {answers[place[0]]}"


def _hint_faults(question: Question, catalogue: Catalogue, rng: Random) -> Iterator[str]:
    if not question.problem.exercise.passages:  # A TOML file's hints are quizgen's work, not its author's.
        (view,) = views(Paper(catalogue=catalogue), [question])
        yield from hint_faults(view, [rng.choice(hinted_steps(question.problem))], rng)


def _storage_faults(question: Question, catalogue: Catalogue) -> Iterator[str]:
    stored = json.loads(json.dumps(question.stored()))
    if restore(stored, catalogue, question.points).stored() != stored:
        yield "the stored givens and conventions give another key; the solver must not read a `drawn` option"


def _number_faults(question: Question) -> Iterator[str]:
    problem = question.problem
    if len(scored_steps(problem, question.calculated)) > MOST_STEPS:
        yield f"more than {MOST_STEPS} steps are asked"
    if problem.exercise.passages:  # A TOML file states the numbers that it wants, and cannot divide two `int`s.
        return
    for name, _, value in given_numbers(problem.given):
        if abs(value) > LARGEST_DRAWN or value.denominator > LARGEST_DRAWN_DENOMINATOR:
            yield f"the drawn {name} has {numbers.text(value)}, which is not workable by hand"
    floats = [name for (name, _), value in problem.trace.steps.items() if isinstance(value, float)]
    if floats and not problem.trace.lookups:
        yield f"{floats[0]} is a float though nothing irrational was computed; divide by a Fraction, not an int"
