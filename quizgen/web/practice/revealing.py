"""Find out whether a mistake would show in a problem: whether making it there would change an asked answer.

That takes drawing the problem and solving it with each mistake, so for the bank's problems the finding is kept with the
progress. It is worked out again when quizgen or a folder of exercises has changed.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from importlib.metadata import version
from itertools import product

from quizgen.core.options import choices
from quizgen.errors import InputError
from quizgen.files import remembered
from quizgen.marking.slips import SLIPS
from quizgen.papers import bank
from quizgen.papers.bank import Source
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.drawing import hidden_mistakes, wrong_steps
from quizgen.papers.paper import Paper, Slot
from quizgen.papers.question import Question
from quizgen.papers.variants import Dealer
from quizgen.web.practice.progress import Progress


def shows(progress: Progress, catalogue: Catalogue, mistake: str, source: Source, seed: int) -> bool:
    """Whether it would show in this bank problem with this seed. A slip that any exercise can have always does."""
    if mistake in SLIPS:
        return True
    key = _edition(catalogue), f"{source.id}/{seed}", mistake
    if (found := progress.showing(*key)) is None:
        found = _shows_in(_drawn_from_bank(catalogue, source.id, seed), mistake)
        progress.keep_showing(*key, found)
    return found


def in_the_bank(
    progress: Progress, catalogue: Catalogue, mistake: str, sources: Iterable[Source], seeds: Sequence[int]
) -> tuple[Source, int] | None:
    """The first of these bank problems, with one of these seeds, in which the mistake would show."""
    return next((pair for pair in product(sources, seeds) if shows(progress, catalogue, mistake, *pair)), None)


def beyond_the_bank(catalogue: Catalogue, exercise: str, mistake: str, seed: int) -> Question | None:
    """A question that shows a mistake from homework, whose course may have a convention that no bank problem has."""
    declared = catalogue.exercise(exercise)
    if not declared.draw or mistake not in (listed.name for listed in declared.mistakes):
        return None
    bases = [source.options for source in bank.select(catalogue, exercise) if source.given is None]
    changes = [{name: value} for name, values in choices(declared.options).items() for value in values[1:]]
    for base, change in product([{}, *bases], changes):
        with suppress(InputError):
            question = _drawn(catalogue, Source(exercise, {**base, **change}), seed)
            if _shows_in(question, mistake):
                return question
    return None


@remembered
def _edition(catalogue: Catalogue) -> str:
    """A digest of all that decides which numbers a seed draws."""
    patterns = product(catalogue.folders, ("exercises/*.py", "exercises/*.toml", "problems/*.toml"))
    own = [
        (path.name, path.read_bytes())
        for folder, pattern in patterns
        for path in sorted(folder.glob(pattern))
        if path.is_file()
    ]
    return sha256(repr([version("quizgen"), own]).encode()).hexdigest()[:16]


def _drawn(catalogue: Catalogue, source: Source, seed: int) -> Question:
    _, question = Dealer(Paper((Slot((source,)),), catalogue=catalogue), str(seed)).unverified(0, 0)
    return question


@lru_cache(maxsize=128)
def _drawn_from_bank(catalogue: Catalogue, name: str, seed: int) -> Question:
    return _drawn(catalogue, bank.problems(catalogue)[name], seed)


def _shows_in(question: Question, name: str) -> bool:
    """Whether the listed mistake of this name changes an asked step, in a way of its own."""
    problem = question.problem
    return any(
        wrong_steps(problem, mistake, question.weights) and mistake not in hidden_mistakes(problem)
        for mistake in problem.mistakes
        if mistake.name == name
    )
