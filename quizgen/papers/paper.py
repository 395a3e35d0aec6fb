"""A paper file: its settings, and what each question is to be made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from quizgen import translation
from quizgen.core.options import read_options
from quizgen.errors import InputError, at, unknown
from quizgen.files import read_toml
from quizgen.marking.policy import Policy
from quizgen.papers import bank
from quizgen.papers.bank import Source
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.settings import Settings

MOST_QUESTIONS = 100
DEFAULT_POINTS = Fraction(10)
PAPER_KEYS = [
    "title", "course", "date", "duration", "instructions", "language", "page", "seed", "calculator", "digits",
    "credits", "submissions", "folders", "question",
]  # fmt: skip
QUESTION_KEYS = ["exercise", "problem", "topic", "level", "points", "options", "given", "ask", "weights", "answers"]


@dataclass(frozen=True)
class Slot:
    """One question of a paper, before its numbers are drawn. Each variant takes one of the `sources`."""

    sources: tuple[Source, ...]
    points: Fraction = DEFAULT_POINTS
    weights: Mapping[str, Fraction] = field(default_factory=dict)
    answers: Mapping[str, Any] | None = None
    place: tuple[str, ...] = ()

    def is_drawn(self, catalogue: Catalogue) -> bool:
        """Whether the question depends on the seed."""
        first, *others = self.sources
        return bool(others or first.given is None or (first.id and catalogue.exercise(first.exercise).shuffle))


@dataclass(frozen=True)
class Paper:
    slots: tuple[Slot, ...] = ()
    title: str = ""
    course: str = ""
    date: str = ""
    duration: int = 0
    instructions: str = ""
    language: str = "en"
    page: str = "a4"
    seed: str = ""
    calculator: bool = True
    policy: Policy = Policy()
    submissions: str = "last"
    catalogue: Catalogue = Catalogue()


def open_paper(name: str | Path, catalogue: Catalogue = Catalogue()) -> Paper:
    """The paper in a file, or the ready paper of that name."""
    path = Path(name) if Path(name).is_file() else bank.ready_papers(catalogue).get(str(name), Path(name))
    document = read_toml(path)
    with at(path):
        settings = Settings(document, PAPER_KEYS)
        with at("folders"):
            own = [(path.parent / folder).resolve() for folder in settings.names("folders")]
            catalogue = Catalogue(tuple(dict.fromkeys([*own, *catalogue.folders])))
        tables = settings.tables("question")
        if not 1 <= len(tables) <= MOST_QUESTIONS:
            raise InputError(f"a paper needs from 1 to {MOST_QUESTIONS} questions, each under [[question]]")
        slots = []
        for table, place in zip(tables, bank.places(path, "question", len(tables)), strict=True):
            with at(place):
                slots.append(replace(read_slot(table, catalogue), place=(str(path), place)))
        return replace(read_heading(settings, catalogue), slots=tuple(slots))


def read_heading(settings: Settings, catalogue: Catalogue) -> Paper:
    """A paper with its settings, but no questions."""
    return Paper(
        title=settings.text("title"),
        course=settings.text("course"),
        date=settings.text("date"),
        duration=settings.whole("duration", 0, 0, 1440),
        instructions=settings.text("instructions"),
        language=settings.choice("language", translation.languages(catalogue.folders), "en"),
        page=settings.choice("page", ["a4", "letter"], "a4"),
        seed=settings.text("seed"),
        calculator=settings.flag("calculator", default=True),
        policy=read_policy(settings),
        submissions=settings.choice("submissions", ["first", "last"], "last"),
        catalogue=catalogue,
    )


def read_policy(settings: Settings, default: Policy = Policy()) -> Policy:
    table = settings.table("credits")
    with at("credits"):
        credits = Settings(table, ["carried", "imprecise"])
        carried = credits.number("carried", default.carried, 0, 1)
        imprecise = credits.number("imprecise", default.imprecise, 0, 1)
    return Policy(settings.whole("digits", default.digits, 2, 6), carried, imprecise)


def read_weights(settings: Settings) -> dict[str, Fraction]:
    table = settings.table("weights")
    with at("weights"):
        return {name: Settings(table, table).number(name, 1, 0, 1000) for name in table}


def read_slot(table: Any, catalogue: Catalogue) -> Slot:
    settings = Settings(table, QUESTION_KEYS)
    sources = []
    for source in _sources(settings, catalogue):
        options = {**source.options, **settings.table("options")}
        declared = catalogue.exercise(source.exercise).options
        with at("options"):
            read_options(declared, options)
        given = {**(source.given or {}), **settings.table("given")} if "given" in settings else source.given
        sources.append(replace(source, options=options, given=given, ask=settings.names("ask") or source.ask))
    answers = settings.table("answers") if "answers" in settings else None
    return Slot(tuple(sources), settings.number("points", DEFAULT_POINTS, 0, 1000), read_weights(settings), answers)


def _sources(settings: Settings, catalogue: Catalogue) -> Sequence[Source]:
    if "problem" in settings:
        if any(key in settings for key in ("exercise", "topic", "level")):
            raise InputError("a question that names a problem cannot also name an exercise, a topic or a level")
        known = bank.problems(catalogue)
        for name in settings.names("problem"):
            if name not in known:
                raise unknown("problem", name, known)
        return [known[name] for name in settings.names("problem")]
    if "exercise" not in settings:
        raise InputError('a question needs exercise = "..." or problem = "..."; `quizgen list` shows the names')
    level = settings.choice("level", bank.LEVELS, "")
    topic = settings.choice("topic", bank.topics(catalogue), "") if "topic" in settings else ""
    sources: list[Source] = []
    for name in settings.names("exercise"):
        is_fixed = catalogue.exercise(name).draw is None and "given" not in settings
        sources += bank.select(catalogue, name, topic, level) if topic or level or is_fixed else [Source(name)]
    if not sources:
        raise InputError("the bank has no such problem; `quizgen list` shows what it has")
    return sources
