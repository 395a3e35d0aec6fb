"""Grades, as a function of the frozen exam, its record, its marking scheme and its overrides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from quizgen.exams.entries import Decision, Entries
from quizgen.exams.exam import Exam, Variant
from quizgen.exams.overrides import Override
from quizgen.exams.review import Note
from quizgen.exams.rubrics import Rubrics
from quizgen.exams.scheme import Scheme
from quizgen.grading.disputes import Dispute, disputes_of
from quizgen.grading.dossiers import Dossier
from quizgen.grading.key_index import KeyIndex
from quizgen.grading.lateness import late_penalty
from quizgen.grading.lookalikes import better_fit
from quizgen.grading.marker import MarkedQuestion, QuestionMarker
from quizgen.grading.overlay import overlaid
from quizgen.grading.picks import options_of
from quizgen.grading.registry import Registry
from quizgen.grading.results import BoxResult, Results, StudentResult
from quizgen.grading.scan_results import box_results, page_results
from quizgen.marking.marks import Marks
from quizgen.papers.question import Question


@dataclass
class Grading:
    """The results, the frozen keys that today's solver disputes, and the decisions that would settle every grade."""

    results: Results
    disputes: list[Dispute]
    settlements: list[Decision]


@dataclass
class Outcome:
    """One student's part of a grading. Each of the `settlements` would accept one of the `notes` that wait, in order."""

    result: StudentResult | None = None
    notes: list[Note] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)
    settlements: list[Decision] = field(default_factory=list)
    boxes: list[BoxResult] = field(default_factory=list)
    marked: list[MarkedQuestion] = field(default_factory=list)
    """They hold the solved questions, which do not leave the process that marked them."""


@dataclass
class Worked:
    """The slow part of grading one paper, kept to grade it again: its solved questions, and the marks of answers to each."""

    printed: list[Question]
    marks: dict[int, dict[str, Marks]] = field(default_factory=dict)


def afresh(grader: "Grader", dossiers: Sequence[Dossier]) -> list[Outcome]:
    return [replace(grader.outcome(dossier, {}), marked=[]) for dossier in dossiers]


def grade(
    exam: Exam,
    entries: Entries,
    scheme: Scheme,
    overrides: Sequence[Override],
    outcomes_of: Callable[["Grader", Sequence[Dossier]], list[Outcome]] = afresh,
) -> Grading:
    registry = Registry(exam, entries, scheme, overrides)
    grader = Grader(exam, scheme, registry.index, Rubrics(exam.paper, registry.entries.decisions))
    outcomes = outcomes_of(grader, list(registry.dossiers.values()))
    review = [*registry.notes, *(note for outcome in outcomes for note in outcome.notes)]
    results = Results([outcome.result for outcome in outcomes if outcome.result], review)
    pages = page_results(registry.entries, list(registry.dossiers.values()), set(results.waiting))
    return Grading(
        replace(results, pages=pages, boxes=[box for outcome in outcomes for box in outcome.boxes]),
        [dispute for outcome in outcomes for dispute in outcome.disputes],
        [decision for outcome in outcomes for decision in outcome.settlements],
    )


@dataclass(frozen=True)
class Grader:
    """An outcome must depend on nothing but these attributes and the dossier: it is kept for as long as they are the same."""

    exam: Exam
    scheme: Scheme
    index: KeyIndex
    rubrics: Rubrics

    def outcome(self, dossier: Dossier, papers: dict[str, Worked]) -> Outcome:
        """`papers` are those that have been worked for this exam and scheme, by code. This student's is added."""
        outcome, variant = Outcome(), dossier.variant
        if variant is None:
            _settle(outcome, dossier, dossier.notes)
            return outcome
        if variant.code not in papers:
            papers[variant.code] = Worked(self.exam.questions(variant))
        worked = papers[variant.code]
        outcome.disputes = disputes_of(variant, worked.printed)
        outcome.marked = marked = self._marked(dossier, variant, worked)
        doubts = list(dossier.notes)
        if dossier.rivalry and not self._are_alike(dossier, variant, worked, marked):
            doubts.append(dossier.rivalry)
        if not dossier.is_chosen:
            doubts += better_fit(self.index, self.scheme, dossier.student.id, variant, marked)
        is_theirs = _settle(outcome, dossier, doubts)
        questions = [
            replace(
                each.result,
                settled=_settle(outcome, dossier, each.waits) and is_theirs,
                slip=each.marks.first_slip if each.marks else None,
                options=options_of(each, self.scheme.policy.digits),
            )
            for each in marked
        ]
        outcome.notes += [note for each in marked for note in each.entered.notes]
        waits = {note.where for note in outcome.notes if note.status == "waiting"}
        outcome.boxes = list(box_results(self.exam, dossier, marked, waits))
        penalty, lateness = late_penalty(dossier, questions)
        _settle(outcome, dossier, lateness)
        is_settled = not outcome.settlements
        outcome.result = StudentResult(
            dossier.student,
            variant.code,
            dossier.is_enrolled,
            questions,
            is_settled,
            pages=[page.number for page in dossier.pages],
            handed_in=dossier.handed_in,
            penalty=penalty,
        )
        return outcome

    def _marked(self, dossier: Dossier, variant: Variant, worked: Worked) -> list[MarkedQuestion]:
        scheme, script = self.scheme, dossier.rivals[0] if dossier.rivals else None
        return [
            QuestionMarker(
                n,
                scheme.applied(variant.code, n, entered.printed),
                entered,
                scheme.policy,
                scheme.correction(variant.code, n),
                dossier.overrides.get(n),
                "missing script" if not script else "missing column" if script.answers else "blank script",
                worked.marks.setdefault(n, {}),
            ).marked()
            for n, entered in enumerate(overlaid(self.exam, dossier, worked.printed, self.rubrics), 1)
        ]

    def _are_alike(self, dossier: Dossier, variant: Variant, worked: Worked, marked: Sequence[MarkedQuestion]) -> bool:
        """Whether it makes no difference which script counts, as when one table came both as CSV and as a workbook."""

        def gist(questions: Sequence[MarkedQuestion]) -> list[object]:
            return [(q.result.marks, [q.entered.typed.get(name) for name in q.question.written]) for q in questions]

        return not any(rival.paper for rival in dossier.rivals) and all(
            variant.is_called(rival.script.variant)
            and gist(self._marked(replace(dossier, rivals=[rival]), variant, worked)) == gist(marked)
            for rival in dossier.rivals[1:]
        )


def _settle(outcome: Outcome, dossier: Dossier, waits: Sequence[Note]) -> bool:
    """Add the notes to `outcome`, and say whether a person has accepted them all.

    An acceptance holds for one matter in one script, so whatever comes in later waits again. The matter is known by
    its note's words: to reword a note that waits is to undo its stored acceptances.
    """
    accepted = {decision.field for decision in dossier.decided("acceptance")}
    scripts, before = sorted(rival.fingerprint for rival in dossier.rivals), len(outcome.settlements)
    outcome.notes += [note for note in waits if note.status == "note"]
    for note in (note for note in waits if note.status == "waiting"):
        matter = sha256(repr((note.kind, note.where, note.message, scripts)).encode()).hexdigest()[:16]
        is_accepted = matter in accepted and note.kind != "unnamed paper"  # Accepted, it would be nobody's grade.
        outcome.notes.append(replace(note, status="accepted") if is_accepted else note)
        if not is_accepted:
            why = ": ".join(filter(None, [note.kind, note.where, note.message]))
            outcome.settlements.append(Decision("acceptance", dossier.student.id, matter, why=why))
    return len(outcome.settlements) == before
