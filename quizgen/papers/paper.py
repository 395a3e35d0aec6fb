"""A paper file: its settings, and what each question is to be made from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from quizgen import translation
from quizgen.core.options import read_options
from quizgen.errors import InputError, at, unknown
from quizgen.files import read_toml
from quizgen.marking.policy import Policy
from quizgen.papers import bank, pictures
from quizgen.papers.bank import Source
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.framing import Cover, Framing, OptionalCover, Space, Story, Title
from quizgen.papers.schema import Flag, Names, Points, Schema, Share, Text, chosen, one_of, validated, whole
from quizgen.papers.terms import Terms, TermsTable

MOST_QUESTIONS = 100
DEFAULT_POINTS = Fraction(10)
LAYOUTS = ("default", "compact")


class Credits(Schema):
    carried: Share = Policy.carried
    imprecise: Share = Policy.imprecise


class MarkingSettings(TermsTable):
    """What a paper says about marking, and an exam's marking.toml may change."""

    digits: Annotated[int, whole(2, 6)] = Policy.digits
    credits: Credits = Field(default_factory=Credits)
    submissions: Annotated[str, one_of("first", "last")] = "last"

    def policy(self, default: Policy = Policy()) -> Policy:
        """`default`, with what these settings change."""
        changes = {name: getattr(self.credits, name) for name in self.credits.model_fields_set}
        return replace(default, digits=self.digits if "digits" in self.model_fields_set else default.digits, **changes)


class Heading(MarkingSettings):
    """The keys of a paper that hold for all its questions."""

    title: Text = ""
    institution: Text = ""
    logo: Text = ""
    cover: OptionalCover = None
    course: Text = ""
    date: Text = ""
    duration: Annotated[int, whole(0, 1440)] = 0
    instructions: Text = ""
    language: Text = "en"
    page: Annotated[str, one_of("a4", "letter")] = "a4"
    layout: Annotated[str, one_of(*LAYOUTS)] = "default"
    calculator: Flag = True


class _PaperFile(Heading):
    seed: Text = ""
    folders: Names = ()
    question: list[Any] = Field(default_factory=list)


class _QuestionTable(Schema):
    exercise: Names = ()
    problem: Names = ()
    topic: Text = ""
    level: bank.Level = ""
    points: Points | None = None
    options: dict[str, Any] = Field(default_factory=dict)
    given: dict[str, Any] | None = None
    ask: Names = ()
    weights: dict[str, Points] = Field(default_factory=dict)
    answers: dict[str, Any] | None = None
    section: Title = ""
    title: Title = ""
    text: Story = ""
    space: Space | None = None


@dataclass(frozen=True)
class Slot:
    """One question of a paper, before its numbers are drawn. Each variant takes one of the `sources`."""

    sources: tuple[Source, ...]
    points: Fraction = DEFAULT_POINTS
    weights: Mapping[str, Fraction] = field(default_factory=dict)
    answers: Mapping[str, Any] | None = None
    place: tuple[str, ...] = ()
    framing: Framing = Framing()

    def is_drawn(self, catalogue: Catalogue) -> bool:
        """Whether the question depends on the seed."""
        first, *others = self.sources
        exercise = catalogue.exercise(first.exercise)
        return bool(others or (first.given is None and fields(exercise.given)) or (first.id and exercise.shuffle))


@dataclass(frozen=True)
class Paper:
    slots: tuple[Slot, ...] = ()
    title: str = ""
    institution: str = ""
    logo: str = ""
    cover: Cover | None = None
    course: str = ""
    date: str = ""
    duration: int = 0
    instructions: str = ""
    language: str = "en"
    page: str = "a4"
    layout: str = "default"
    seed: str = ""
    calculator: bool = True
    policy: Policy = Policy()
    submissions: str = "last"
    terms: Terms = Terms()
    catalogue: Catalogue = Catalogue()
    pictures: Mapping[str, Path] = field(default_factory=dict)
    """The files of the logo and of the pictures on the cover."""


def open_paper(name: str | Path, catalogue: Catalogue = Catalogue()) -> Paper:
    """The paper in a file, or the ready paper of that name."""
    path = Path(name) if Path(name).is_file() else bank.ready_papers(catalogue).get(str(name), Path(name))
    document = read_toml(path)
    with at(path):
        written = validated(_PaperFile, document)
        with at("folders"):
            own = [(path.parent / folder).resolve() for folder in written.folders]
            catalogue = Catalogue(tuple(dict.fromkeys([*own, *catalogue.folders])))
        if not 1 <= len(written.question) <= MOST_QUESTIONS:
            raise InputError(f"a paper needs from 1 to {MOST_QUESTIONS} questions, each under [[question]]")
        slots, homes = [], (path.parent, *reversed(catalogue.folders))
        for table, place in zip(written.question, bank.places(path, "question", len(written.question)), strict=True):
            with at(place):
                slot = read_slot(table, catalogue)
                framing = replace(slot.framing, pictures=_located(pictures.mentioned(table), homes))
                slots.append(replace(slot, place=(str(path), place), framing=framing))
        with at("logo"):
            logo = _located(filter(None, [written.logo]), homes)
        with at("cover"):
            on_cover = _located(pictures.mentioned(written.cover.rules if written.cover else ""), homes)
        return replace(headed(written, catalogue), seed=written.seed, slots=tuple(slots), pictures=logo | on_cover)


def _located(names: Iterable[str], homes: Sequence[Path]) -> dict[str, Path]:
    return {name: pictures.locate(name, homes, homes) for name in names}


def headed(heading: Heading, catalogue: Catalogue) -> Paper:
    """A paper with these settings, but no questions."""
    with at("language"):
        language = chosen(heading.language, translation.languages(catalogue.folders))
    settings = {key: getattr(heading, key) for key in Heading.model_fields if hasattr(Paper, key)}
    paper = Paper(**settings, policy=heading.policy(), terms=heading.terms(), catalogue=catalogue)
    return replace(paper, language=language)


def with_options(paper: Paper, language: str | None = None, layout: str | None = None) -> Paper:
    """The paper, with what a command sets in place of its own keys."""
    if language and language not in translation.languages(paper.catalogue.folders):
        raise unknown("language", language, translation.languages(paper.catalogue.folders))
    if layout and layout not in LAYOUTS:
        raise unknown("layout", layout, LAYOUTS)
    return replace(paper, language=language or paper.language, layout=layout or paper.layout)


def read_slot(table: Any, catalogue: Catalogue) -> Slot:
    question, sources = validated(_QuestionTable, table), []
    for source in _sources(question, catalogue):
        options = {**source.options, **question.options}
        declared = catalogue.exercise(source.exercise).options
        with at("options"):
            read_options(declared, options)
        given = source.given if question.given is None else {**(source.given or {}), **question.given}
        sources.append(replace(source, options=options, given=given, ask=question.ask or source.ask))
    framing = Framing(question.section.strip(), question.title.strip(), question.text, question.space)
    points = _own_points(sources, catalogue) if question.points is None else question.points
    return Slot(tuple(sources), points, question.weights, question.answers, framing=framing)


def _own_points(sources: Sequence[Source], catalogue: Catalogue) -> Fraction:
    """What a TOML question says that its parts are worth, where a paper asks them all and does not say."""
    stated = {None if source.ask else catalogue.exercise(source.exercise).points for source in sources}
    return (stated.pop() if len(stated) == 1 else None) or DEFAULT_POINTS


def _sources(question: _QuestionTable, catalogue: Catalogue) -> Sequence[Source]:
    if question.problem:
        if question.exercise or question.topic or question.level:
            raise InputError("a question that names a problem cannot also name an exercise, a topic or a level")
        known = bank.problems(catalogue)
        for name in question.problem:
            if name not in known:
                raise unknown("problem", name, known)
        return [known[name] for name in question.problem]
    if not question.exercise:
        raise InputError('a question needs exercise = "..." or problem = "..."; `quizgen list` shows the names')
    with at("topic"):
        topic, level = question.topic and chosen(question.topic, bank.topics(catalogue)), question.level
    sources: list[Source] = []
    for name in question.exercise:
        if name not in catalogue.names:
            own = f"a question of your own is the file exercises/{name[:80]}.toml in one of the paper's `folders`"
            raise InputError(f"{unknown('exercise', name, catalogue.names)} ({own})")
        is_fixed = catalogue.exercise(name).draw is None and question.given is None
        sources += bank.select(catalogue, name, topic, level) if topic or level or is_fixed else [Source(name)]
    if not sources:
        raise InputError("the bank has no such problem; `quizgen list` shows what it has")
    return sources
