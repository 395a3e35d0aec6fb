"""From a paper's slots to questions: one variant, or many that differ and are equally hard."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from statistics import mode

from quizgen.core.options import read_options
from quizgen.errors import at, unknown
from quizgen.papers.bank import Source
from quizgen.papers.catalogue import Catalogue, blaming
from quizgen.papers.drawing import draw_problem
from quizgen.papers.effort import effort, outline
from quizgen.papers.paper import Paper, Slot
from quizgen.papers.question import Question, Stored, pose
from quizgen.papers.verification import require_markable, require_whole_key, verify
from quizgen.parallel import Workers

PILOT_DRAWS = 9
MOST_TRIES = 30
LIKE_EFFORT = 0.2
MOST_REDRAWS = 25


@dataclass(frozen=True)
class Difficulty:
    """What the variants of a question share: the steps of each part, and about this much arithmetic."""

    outline: tuple[int, ...]
    effort: int

    def distance(self, question: Question) -> tuple[bool, float]:
        gap = abs(effort(question.problem) - self.effort) - max(LIKE_EFFORT * self.effort, 3)
        return outline(question) != self.outline, max(gap, 0)


def make_question(slot: Slot, source: Source, catalogue: Catalogue, rng: Random) -> Question:
    """One question from `source`. Its key is not yet verified."""
    exercise = catalogue.exercise(source.exercise)
    with at(*slot.place, *source.place), blaming(exercise.source):
        with at("options"):
            options: object = read_options(exercise.options, source.options)
        if source.given is None and exercise.draw:
            problem = draw_problem(exercise, options, rng)
        else:
            with at("given"):
                problem = exercise.problem(source.given or {}, options)
                if exercise.shuffle and source.id:
                    problem = exercise.problem(exercise.shuffle(rng, source.given or {}), options)
                _ = problem.trace
        for key, names in (("weights", slot.weights), ("answers", slot.answers or {})):
            for name in names:
                if name not in problem.parts and (key == "answers" or len(slot.sources) == 1):
                    with at(key):
                        raise unknown("part", name, problem.parts)
        return replace(pose(problem, source.ask, slot.weights, slot.points, source.id), framing=slot.framing)


def with_answered_parts(question: Question, slot: Slot) -> Question:
    """The question, asking also for any part that the slot answers, unless the paper says what to ask."""
    if slot.sources[0].ask or set(slot.answers or {}) <= set(question.weights):
        return question
    asked = [*question.weights, *(slot.answers or {})]
    return replace(question, weights=pose(question.problem, asked, slot.weights, slot.points).weights)


class Dealer:
    """Draws a paper's questions. Each has its own random stream, named after what it is, not where it stands."""

    def __init__(self, paper: Paper, seed: str, *, alike: bool = False) -> None:
        self.paper, self.seed = paper, seed
        names = [repr([(s.id or s.exercise, sorted(s.options.items())) for s in slot.sources]) for slot in paper.slots]
        self.streams = [f"{name}/{names[:n].count(name)}" for n, name in enumerate(names)]
        self.difficulties = {
            (n, k): self._pilot(n, source)
            for n, slot in enumerate(paper.slots)
            for k, source in enumerate(slot.sources)
            if source.given is None and (alike or not paper.calculator)
        }

    def _pilot(self, n: int, source: Source) -> Difficulty:
        """The usual difficulty of a few draws, or without a calculator a low one."""
        rng = Random(f"{self.seed}/{self.streams[n]}/pilot")
        drawn = [make_question(self.paper.slots[n], source, self.paper.catalogue, rng) for _ in range(PILOT_DRAWS)]
        usual = mode(map(outline, drawn))
        efforts = sorted(effort(question.problem) for question in drawn if outline(question) == usual)
        return Difficulty(usual, efforts[len(efforts) // 2 if self.paper.calculator else 0])

    def unverified(self, n: int, variant: int, redraw: int = 0, taken: Collection[str] = ()) -> tuple[Source, Question]:
        """What `question` draws, and from which source. It is for looking at the numbers: its key must not be issued."""
        slot, rng = self.paper.slots[n], Random(f"{self.seed}/{self.streams[n]}/{variant}/{redraw}")
        order = rng.sample(range(len(slot.sources)), len(slot.sources))
        k = next((k for k in order if slot.sources[k].id not in taken), order[0])
        difficulty, tried = self.difficulties.get((n, k)), []
        for _ in range(MOST_TRIES):
            question = make_question(slot, slot.sources[k], self.paper.catalogue, rng)
            tried.append((difficulty.distance(question) if difficulty else (False, 0), question))
            if not any(tried[-1][0]):
                break
        return slot.sources[k], min(tried, key=lambda pair: pair[0])[1]

    def question(self, n: int, variant: int, redraw: int = 0, taken: Collection[str] = ()) -> Question:
        """Question `n` of a variant, verified; if it can be helped, not one of the bank problems already `taken`."""
        source, question = self.unverified(n, variant, redraw, taken)
        with at(*self.paper.slots[n].place), blaming(question.problem.exercise.source):
            require_whole_key(question.problem)
            verify(question.problem)
            if source.given is not None:
                require_markable(question)
            _ = question.key
        return question

    def variant(self, number: int = 0) -> list[Question]:
        questions: list[Question] = []
        for n in range(len(self.paper.slots)):
            questions.append(self.question(n, number, taken={question.bank_id for question in questions} - {""}))
        return questions


def deal(
    dealer: Dealer,
    earlier: Sequence[Sequence[Stored]],
    neighbours: Sequence[Collection[int]],
    workers: Workers,
    unlike: Sequence[Stored] = (),
) -> list[list[Stored]]:
    """A variant after the `earlier` ones for each entry of `neighbours`, which lists the variants that sit near it.

    No two have the same key to a question; where a question has too few keys, no two neighbours have.
    The questions that they are to be `unlike` come last of all.
    """
    numbers = range(len(earlier), len(earlier) + len(neighbours))
    draw = partial(_stored_variant, dealer)
    # The first is drawn here, so that every later worker inherits what solving has to import.
    variants = [*map(list, earlier), *map(draw, numbers[:1]), *workers.map(draw, numbers[1:], "Drawing")]
    for n, slot in enumerate(dealer.paper.slots):
        keys = [identity(variant[n]) for variant in variants]
        pool = {keys[v]: variants[v][n] for v in range(len(earlier))}
        uses, is_exhausted = Counter(keys[: len(earlier)]), False
        for v, near in zip(numbers, neighbours, strict=True):
            taken = {stored.get("problem", "") for m, stored in enumerate(variants[v]) if m != n} - {""}
            for redraw in range(1, 1 if is_exhausted else MOST_REDRAWS):
                if keys[v] not in pool:
                    break
                variants[v][n] = dealer.question(n, v, redraw, taken).frozen()
                keys[v] = identity(variants[v][n])
            if keys[v] in pool:
                is_exhausted, nearby = True, {keys[other] for other in near if other < v}
                repeats = taken if len(slot.sources) > 1 else set()
                former = identity(unlike[n]) if unlike else ""
                rank = {
                    key: (key == former, pool[key].get("problem") in repeats, key in nearby, uses[key]) for key in pool
                }
                least = min(rank.values())
                keys[v] = Random(f"{dealer.seed}/{n}/{v}").choice([key for key in pool if rank[key] == least])
                variants[v][n] = pool[keys[v]]
            pool[keys[v]] = variants[v][n]
            uses[keys[v]] += 1
    return variants[len(earlier) :]


def _stored_variant(dealer: Dealer, number: int) -> list[Stored]:
    return [question.frozen() for question in dealer.variant(number)]


def identity(stored: Stored) -> str:
    """Equal for two questions of which one's answers would do for the other."""
    return json.dumps([stored["exercise"], stored.get("problem"), stored["key"]])
